import { chart, erase, palette } from './chart.js';
import { bar, byId, el, fill, hint, signed, table } from './dom.js';
import { count, fixed, percent, t, unknown } from './text.js';

function drift({ date }, distance, notable) {
  if (distance == null) return el('span.hint', t(date ? 'noReference' : 'awaitsFinal'));
  return el(notable ? 'span.warn' : 'span', fixed(distance, 1));
}

export function showModels({ models, problems }) {
  const named = (code, model) => problems.some(p => p.code === code && p.subject.split(', ').includes(model.name));
  fill('models', table(
    [t('model'), t('weight'), 'IC', 'ICIR', t('inputDrift'), t('scoreDrift'), t('age'), t('version')],
    models.map(m => [
      m.name, [percent(m.weight, 0), bar(m.weight)], signed(m.ic, percent), m.ics ? fixed(m.icir) : unknown,
      drift(m.drift, m.drift.inputs, named('drifted', m) && m.drift.inputs >= m.drift.scores),
      drift(m.drift, m.drift.scores, named('drifted', m) && m.drift.scores > m.drift.inputs),
      el(named('model_old', m) ? 'span.warn' : 'span', t('days', { count: count(m.age_days) })), m.version,
    ])));

  // Columns go by number, since names would not fit.
  const matrix = table(['', ...models.map((_, i) => i + 1)], models.map((m, i) => [[el('span.hint', `${i + 1} `), m.name], ...m.correlations.map(c => fixed(c))]));
  matrix.querySelectorAll('td:not(.left)').forEach(cell => {
    cell.style.background = `color-mix(in srgb, var(--accent) ${Math.round(35 * Math.abs(cell.textContent))}%, transparent)`;
  });
  fill('correlation', matrix);

  const lines = models.map((m, i) => ({ label: m.name, stroke: palette[i % palette.length], ...m.rolling_ic })).filter(line => line.dates.length);
  if (lines.length) {
    chart(byId('ic'), lines, 220, percent);
  } else {
    erase(byId('ic'));
    fill('ic', hint(t('noICs')));
  }
}
