import { bar, el, fill, hint, table } from './dom.js';
import { count, duration, minuteOf, percent, t, unknown } from './text.js';

const sum = values => values.reduce((a, b) => a + b, 0);

export function showFigures({ feed, stages, sinks }, { name, run, ic }) {
  const figure = (title, value, note) => el('div.figure', el('span', t(title)), el('b', value), el('span', note));
  const scoring = stages.find(({ stage, of }) => stage === 'score' && of === name);
  fill('figures',
    figure('lag', duration(feed.lag_seconds), feed.newest_minute ? t('newestMinute', { time: feed.newest_minute.slice(11, 16) }) : t('noMinutes')),
    figure('coverage', percent(run?.coverage), run ? t('missing', { count: count(run.missing.length) }) : unknown),
    figure('meanIC', percent(ic), t('byWeight')),
    figure('scoringTime', duration(scoring?.seconds), t('lastRun')),
    figure('backlog', count(sum(sinks.map(sink => sink.backlog))), t('runsOwed')),
    figure('refusals', count(sum(Object.values(feed.refused))),
      feed.silence_seconds == null ? t('noRecords') : t('silence', { time: duration(Math.round(feed.silence_seconds)) })));
}

function counts(byName, label) {
  const rows = Object.entries(byName).sort((a, b) => b[1] - a[1]).map(([name, n]) => [label(name), count(n)]);
  return rows.length ? table(null, rows) : hint(t('none'));
}

export function showEngine({ now, phase, simulated, feed, stages, sinks }, signal) {
  fill('clock', [simulated && t('simulated'), `${minuteOf(now)} ${t('shanghai')}`, t(`phase.${phase}`)].filter(Boolean).join(' · '));
  const own = stages.filter(({ stage, of }) => (stage === 'predict' ? signal.models.some(model => model.name === of) : stage !== 'score' || of === signal.name));
  const longest = Math.max(...own.map(stage => stage.seconds));
  fill('stages', own.length
    ? table(null, own.map(({ stage, of, seconds }) => [`${t(`stage.${stage}`)} ${of}`, [duration(seconds), bar(seconds / longest)]]))
    : hint(t('none')));
  fill('sinks', sinks.length
    ? table(['', t('owed'), t('oldest'), t('refused')], sinks.map(s => [s.name, count(s.backlog), s.backlog ? duration(s.oldest_seconds) : unknown, count(s.refused)]))
    : hint(t('noSinks')));
  fill('refusals', counts(feed.refused, t));
  fill('records', counts(feed.records, name => name));
}
