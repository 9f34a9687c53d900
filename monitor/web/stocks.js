import { chart, erase, palette } from './chart.js';
import { byId, el, fill, hint, signed, table } from './dom.js';
import { count, fixed, percent, t } from './text.js';

export function showStocks({ top, bottom }) {
  for (const [id, rows] of Object.entries({ top, bottom })) {
    const forecast = rows.some(row => row.deviation != null);
    fill(id, table([t('rank'), t('symbol'), t('name'), t('score'), ...(forecast ? [t('deviationShort')] : [])], rows.map(row => {
      const link = el('button.link', row.symbol);
      link.dataset.symbol = row.symbol;
      return [row.rank, link, row.name, signed(row.score), ...(forecast ? [fixed(row.deviation, 3)] : [])];
    }), 3));
  }
}

// showStock shows one stock, or else a message.
export function showStock(stock, message) {
  const history = byId('history');
  if (!stock?.history.length) {
    erase(history);
    fill('history', stock && hint(t('noFinals')));
  } else {
    const dates = stock.history.map(day => day.date), values = stock.history.map(day => day.score);
    chart(history, [{ label: t('kind.final'), stroke: palette[0], dates, values }], 104, fixed);
  }
  if (!stock) return fill('stock', hint(message));
  const { symbol, name, latest } = stock, title = el('h2', `${symbol} ${name} `);
  if (!latest) return fill('stock', title, hint(t('notScored')));
  title.append(signed(latest.score), ' ', el('span.hint', t('place', { rank: count(latest.rank), of: count(latest.of) }),
    latest.deviation == null ? null : ` · ${t('deviation')} ${fixed(latest.deviation, 3)}`));
  const rows = latest.parts.map(p => [p.name, fixed(p.score), percent(p.weight, 0), signed(p.part)]);
  if (latest.neutralising) rows.push([t('neutralising'), '', '', signed(latest.neutralising)]);
  fill('stock', title, table([t('model'), t('score'), t('weight'), t('part')], rows));
}
