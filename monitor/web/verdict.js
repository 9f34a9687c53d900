import { byId, el, fill } from './dom.js';
import { count, duration, minuteOf, percent, t } from './text.js';

const marks = { ok: '✓', caution: '▲', stop: '✕' };

export function banner(level, headline, ...rest) {
  byId('verdict').className = level;
  fill('verdict', el('h1', `${marks[level]} ${headline}`), ...rest);
  document.title = `${marks[level]} ${headline} · dailyalpha`;
}

// Problems that read the same are one line, with the particulars of each.
function lines(problems, models, simulated) {
  const alike = new Map();
  for (const { code, level, subject = '', value = 0, detail } of problems) {
    const all = models.length > 2 && subject === models.map(m => m.name).join(', ');
    const key = simulated && code === 'drifted' ? 'simulatedDrift' : `problem.${code}`;
    const text = t(key, { subject: all ? t('allModels') : subject, value, reason: t(subject), time: duration(value), share: percent(value) });
    if (!alike.has(text)) alike.set(text, { level, details: [] });
    if (detail) alike.get(text).details.push(detail);
  }
  return [...alike].map(([text, { level, details }]) => el(`li.${level}`,
    el('span', level === 'ok' ? '•' : marks[level]), el('span', text, details.length ? el('small', details.join('; ')) : null)));
}

export function showVerdict({ name, verdict, problems, run, stocks, models }, simulated) {
  const what = run ? t('runLine', { signal: name, kind: t(`kind.${run.kind}`), time: minuteOf(run.as_of), stocks: count(stocks) }) : name;
  banner(verdict, t(`verdict.${verdict}`), el('p', what), el('ul', lines(problems, models, simulated)));
}

export function showSignals(signals, chosen) {
  fill('signals', signals.map(({ name, verdict }) => {
    const button = el(`button.${verdict}`, el('span', marks[verdict]), ` ${name}`);
    button.dataset.signal = name;
    button.title = t(`verdict.${verdict}`);
    button.setAttribute('aria-pressed', name === chosen.name);
    return button;
  }));
}
