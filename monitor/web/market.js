import { chart, colour, erase } from './chart.js';
import { byId, el, hint, signed } from './dom.js';
import { percent, t } from './text.js';

// The series come as the five indices, whose moves are returns, and then the indicators, whose moves are differences.
const indices = 5;

export function showMarket(all, failure) {
  const target = byId('market');
  target.querySelectorAll('.spark').forEach(erase);
  target.replaceChildren(...(failure ? [hint(failure)] : []));
  all.forEach(({ key, name, dates, values }, i) => {
    const tile = el('div', el('div.hint', [t(key), ...dates.slice(-1).map(date => date.slice(5))].join(' · ')));
    tile.title = name;
    target.append(tile);
    if (!values.length) return tile.append(el('div', t(name ? 'noData' : 'leftOut')));
    const last = values.at(-1), before = values.at(-2) ?? last, spark = el('div.spark');
    const level = x => x.toFixed(Math.abs(last) < 1 ? 4 : 2);
    tile.append(el('b', level(last)), i < indices ? signed(last / before - 1, x => percent(x, 2)) : signed(last - before, level), spark);
    chart(spark, [{ stroke: colour('accent'), dates, values }], 44);
  });
}
