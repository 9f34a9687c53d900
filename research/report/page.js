
// What the charts share, the heat map, and the loop that draws them all.
const palette = [
  "#2563b0", "#e07b22", "#2a9570", "#c63d4f", "#7d5bb5", "#6b7685", "#1fa3c4", "#b39419",
  "#d067a6", "#7a5236", "#16233a", "#84b832", "#8fb4e8", "#f0a898", "#0f5c4d", "#7a1535",
];

// shade runs from blue at -1 through a neutral colour to red at 1: in China a gain is red.
function shade(position, neutral) {
  const end = position < 0 ? [33, 94, 170] : [196, 48, 58];
  return "#" + end.map((part, i) => Math.round(neutral[i] + Math.abs(position) * (part - neutral[i])).toString(16).padStart(2, "0")).join("");
}

function colourOf(chart, i) {
  return chart.ramp && chart.series.length > 1 ? shade(1 - 2 * i / (chart.series.length - 1), [200, 200, 204]) : palette[i % palette.length];
}

function written(value, { decimals, percent, signed }) {
  if (value == null) return "-";
  return value.toLocaleString("en-US", {
    style: percent ? "percent" : "decimal", minimumFractionDigits: decimals, maximumFractionDigits: decimals,
    signDisplay: signed ? "exceptZero" : "negative",
  });
}

// forStep gives a format just the decimals that ticks so far apart need.
function forStep(format, step) {
  const shown = step * (format.percent ? 100 : 1);
  let decimals = 0;
  while (decimals < 8 && Math.abs(shown.toFixed(decimals) - shown) > shown * 1e-6) decimals++;
  return { ...format, decimals };
}

function element(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function addLegend(host, chart) {
  if (chart.series.length < 2) return;
  const legend = element(host, "div", { className: "legend" });
  chart.series.forEach((series, i) => {
    const entry = element(legend, "span");
    element(entry, "i").style.background = colourOf(chart, i);
    entry.append(series.name);
  });
}

function drawHeat(host, chart) {
  const table = element(host, "table", { className: "heat" }), header = table.insertRow();
  // Where all values have one sign, the palest is the one nearest zero, so that their differences show.
  const values = valuesOf(chart).slice(1), sizes = values.map(Math.abs);
  const least = values.every(value => value * values[0] > 0) ? Math.min(...sizes) : 0, range = Math.max(...sizes) - least || 1;
  const depth = value => Math.sign(value) * (0.06 + 0.56 * (Math.abs(value) - least) / range);
  for (const textContent of ["", ...chart.labels]) element(header, "th", { textContent });
  for (const series of chart.series) {
    const row = table.insertRow();
    element(row, "th", { textContent: series.name });
    for (const value of series.values) {
      const { style } = element(row, "td", { textContent: value == null ? "" : written(value, chart.format) });
      style.background = shade(depth(value), [246, 247, 249]);
    }
  }
}

const painters = { lines: drawLines, columns: drawColumns, rows: drawRows, histogram: drawHistogram, heat: drawHeat };
let drawnWidth;

function drawAll() {
  if (drawnWidth === document.body.clientWidth) return;
  drawnWidth = document.body.clientWidth;
  for (const figure of document.querySelectorAll("figure")) {
    const host = figure.querySelector(".chart"), chart = JSON.parse(figure.querySelector("script").textContent);
    host.replaceChildren();
    if (valuesOf(chart).length > 1) painters[chart.kind](host, chart);
    else element(host, "p", { className: "empty", textContent: "No values" });
  }
}

drawAll();
drawAll(); // the charts may have brought a scroll bar
addEventListener("resize", drawAll);
