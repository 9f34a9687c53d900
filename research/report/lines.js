
// Lines over dates. Dragging zooms, a double click returns, and a click on a name hides its line.
function drawLines(host, chart) {
  const seconds = chart.dates.map(date => Date.parse(date) / 1000);
  const day = value => new Date(value * 1000).toISOString().slice(0, 10);
  const axis = { stroke: "#5d6877", font: "12px system-ui, sans-serif", ticks: { show: false }, grid: { stroke: "#eceff3", width: 1 } };
  // Away from the cursor the legend shows each line's last value.
  const shown = (u, value, series, index) => (index == null ? u.data[series].findLast(v => v != null) : value);
  const dateTicks = (u, ticks, _axis, _space, step) => ticks.map(tick => day(tick).slice(0, step >= 365 * 86400 ? 4 : step >= 28 * 86400 ? 7 : 10));
  const valueTicks = (u, ticks, _axis, _space, step) => ticks.map(tick => written(tick, forStep(chart.format, step)));
  new uPlot({
    width: host.clientWidth, height: 260, padding: [10, 38, 0, 0],
    tzDate: value => uPlot.tzDate(new Date(value * 1000), "Etc/UTC"),
    axes: [
      { ...axis, size: 28, space: 85, values: dateTicks, incrs: [1, 2, 7, 14, 30, 60, 90, 180, 365, 730, 1825].map(days => days * 86400) },
      { ...axis, values: valueTicks, size: (u, labels) => 18 + 8 * Math.max(4, ...(labels ?? []).map(label => label.length)) },
    ],
    legend: { markers: { width: 0, fill: (u, i) => colourOf(chart, i - 1) } },
    series: [
      { label: "Date", value: (...at) => day(shown(...at)) },
      ...chart.series.map((series, i) => ({
        label: series.name, stroke: colourOf(chart, i), width: 1.5, spanGaps: true, points: { show: seconds.length < 3 },
        fill: chart.filled ? colourOf(chart, i) + "26" : undefined, value: (...at) => written(shown(...at), chart.format),
      })),
    ],
  }, [seconds, ...chart.series.map(series => series.values)], host);
}
