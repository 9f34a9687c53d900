
// Bars and histograms, as SVG. Names only ever become text nodes.
function shape(parent, tag, attributes, text) {
  const node = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return node;
}

// scale maps values to the pixels from start to end, and has round ticks. Unless it is exact, it ends on ticks.
function scale(values, start, end, exact) {
  let low = Math.min(...values), high = Math.max(...values);
  const rough = (high - low || 1) / 6, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  if (!exact) [low, high] = [Math.floor(low / step) * step, Math.ceil((high > low ? high : step) / step) * step];
  const ticks = [];
  for (let i = Math.ceil(low / step - 1e-9); i * step <= high + step * 1e-9; i++) ticks.push(i * step);
  return { step, ticks, at: value => start + (end - start) * (value - low) / (high - low) };
}

const valuesOf = chart => [0, ...chart.series.flatMap(series => series.values).filter(value => value != null)];
const shortened = (text, most) => ([...text].length > most ? [...text].slice(0, most - 1).join("") + "…" : text);

function bar(svg, box, colour, tip) {
  shape(shape(svg, "rect", { ...box, fill: colour, rx: 1.5 }), "title", {}, tip);
}

// frame draws the value axis of upright bars.
function frame(host, chart, format) {
  const width = host.clientWidth, svg = shape(host, "svg", { width, height: 260, role: "img", "aria-label": chart.title });
  const y = scale(valuesOf(chart), 234, 14), labels = y.ticks.map(tick => written(tick, forStep(format, y.step)));
  const left = 14 + 8 * Math.max(4, ...labels.map(label => label.length)), right = width - 10;
  y.ticks.forEach((tick, i) => {
    shape(svg, "line", { x1: left, x2: right, y1: y.at(tick), y2: y.at(tick), class: tick ? "" : "zero" });
    shape(svg, "text", { x: left - 8, y: y.at(tick) + 4, "text-anchor": "end" }, labels[i]);
  });
  const upright = value => ({ y: y.at(Math.max(value, 0)), height: Math.abs(y.at(value) - y.at(0)) });
  const label = (x, text) => shape(svg, "text", { x, y: 253, "text-anchor": "middle" }, text);
  return { svg, left, right, upright, label };
}

function drawColumns(host, chart) {
  const { svg, left, right, upright, label } = frame(host, chart, chart.format);
  const slot = (right - left) / chart.labels.length, width = Math.min(56, 0.76 * slot / chart.series.length);
  const stride = Math.ceil(7.5 * Math.min(14, Math.max(...chart.labels.map(name => name.length))) / slot);
  chart.labels.forEach((name, c) => {
    const middle = left + slot * (c + 0.5);
    if (c % stride === 0) label(middle, shortened(name, Math.max(14, Math.floor(slot / 7))));
    chart.series.forEach((series, i) => {
      const value = series.values[c], x = middle + width * (i - chart.series.length / 2);
      if (value == null) return;
      bar(svg, { x, width: Math.max(1, width - 1), ...upright(value) }, colourOf(chart, i), `${name}, ${series.name}: ${written(value, chart.format)}`);
    });
  });
  addLegend(host, chart);
}

function drawRows(host, chart) {
  const thickness = chart.series.length > 1 ? 9 : 14, slot = Math.max(22, thickness * chart.series.length + 8);
  const bottom = slot * chart.labels.length, names = chart.labels.map(name => shortened(name, 28));
  const svg = shape(host, "svg", { width: host.clientWidth, height: bottom + 24, role: "img", "aria-label": chart.title });
  const texts = names.map((name, c) => shape(svg, "text", { y: slot * (c + 0.5) + 4, "text-anchor": "end" }, name));
  const left = 12 + Math.max(...texts.map(text => text.getComputedTextLength())), x = scale(valuesOf(chart), left, host.clientWidth - 24);
  for (const text of texts) text.setAttribute("x", left - 10);
  for (const tick of x.ticks) {
    shape(svg, "line", { x1: x.at(tick), x2: x.at(tick), y1: 0, y2: bottom, class: tick ? "" : "zero" });
    shape(svg, "text", { x: x.at(tick), y: bottom + 17, "text-anchor": "middle" }, written(tick, forStep(chart.format, x.step)));
  }
  chart.series.forEach((series, i) => series.values.forEach((value, c) => {
    if (value == null) return;
    const y = slot * (c + 0.5) + thickness * (i - chart.series.length / 2);
    bar(svg, { x: x.at(Math.min(value, 0)), width: Math.abs(x.at(value) - x.at(0)), y, height: thickness - 1 },
      colourOf(chart, i), `${chart.labels[c]}, ${series.name}: ${written(value, chart.format)}`);
  }));
  addLegend(host, chart);
}

function drawHistogram(host, chart) {
  const share = { percent: true, decimals: 1 }, { svg, left, right, upright, label } = frame(host, chart, share);
  const x = scale(chart.edges, left + 8, right - 14, true);
  for (const tick of x.ticks) label(x.at(tick), written(tick, forStep(chart.format, x.step)));
  chart.series.forEach((series, i) => series.values.forEach((value, bin) => {
    const [from, to] = chart.edges.slice(bin);
    bar(svg, { x: x.at(from), width: Math.max(1, x.at(to) - x.at(from) - 1), ...upright(value) }, colourOf(chart, i) + (chart.series.length > 1 ? "88" : ""),
      `${series.name}, ${written(from, chart.format)} to ${written(to, chart.format)}: ${written(value, share)}`);
  }));
  addLegend(host, chart);
}
