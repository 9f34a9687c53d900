import { language, t, unknown } from './text.js';

export const palette = ['#2f74d0', '#e08a00', '#8a56c9', '#0f9bab', '#c9569b', '#7a8699', '#8c6d31', '#54579e'];
export const colour = name => getComputedStyle(document.body).getPropertyValue(`--${name}`);

const drawn = new Map();
const resizing = new ResizeObserver(entries => {
  for (const { target } of entries) {
    const plot = drawn.get(target)?.plot;
    plot?.setSize({ width: target.clientWidth, height: plot.height });
  }
});

export function erase(target) {
  drawn.get(target)?.plot.destroy();
  drawn.delete(target);
  resizing.unobserve(target);
}

// chart draws lines of {label, stroke, dates, values} over trading days. Without a format it is a bare sparkline.
export function chart(target, lines, height, format) {
  const key = JSON.stringify([lines, language]);
  if (drawn.get(target)?.key === key) return;
  erase(target);
  target.replaceChildren();
  const dates = [...new Set(lines.flatMap(line => line.dates))].sort();
  const columns = lines.map(line => dates.map(date => line.values[line.dates.indexOf(date)] ?? null));
  const bare = !format;
  const axis = { show: !bare, stroke: colour('faint'), grid: { stroke: colour('line'), width: 1 }, ticks: { show: false } };
  const plot = new uPlot({
    width: target.clientWidth, height,
    legend: { show: !bare }, cursor: { show: !bare, y: false, drag: { x: false } },
    padding: bare ? [2, 0, 2, 0] : [8, 18, 0, 0],
    scales: { x: { time: false } },
    axes: [
      { ...axis, size: 24, space: 70, incrs: [1, 2, 5, 10, 20, 40], values: (_, places) => places.map(i => dates[i]?.slice(5) ?? '') },
      { ...axis, size: 48, space: Math.max(15, height / 9), values: (_, values) => values.map(value => format(value)) },
    ],
    // Until the pointer is over a day, the legend has the last.
    series: [
      { label: t('date'), value: (_, i) => dates[i ?? dates.length - 1] },
      ...lines.map(({ label, stroke }, line) => ({
        label, stroke, width: 1.5, points: { show: dates.length < 8 },
        value: (_, __, ___, i) => {
          const value = columns[line][i ?? dates.length - 1];
          return value == null || bare ? unknown : format(value);
        },
      })),
    ],
  }, [dates.map((_, i) => i), ...columns], target);
  drawn.set(target, { plot, key });
  resizing.observe(target);
}
