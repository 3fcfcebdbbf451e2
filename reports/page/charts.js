// The small charts of one case: its error map, histogram, nodes and input ranges.
"use strict";

/** The upper ends of the bins in a report's histogram; one more bin follows. */
const LEVEL_ENDS = [0, 1 / 64, 1 / 16, 1 / 4, 1, 4, 16, 256, 65536];
const LEVEL_NAMES = ["0", "≤1.6%", "≤6%", "≤25%", "≤100%", "≤4×", "≤16×", "≤256×", "≤66k×", "more"];

const levelOf = (ratio) => LEVEL_ENDS.filter((end) => ratio > end).length;
const meter = (ratio) => h(`span.meter.level-${levelOf(ratio)}`, formatRatio(ratio));
const figure = (title, chart, caption) => h("div", h("h3", title), chart, h("p.caption", caption));

function errorMap({ map, shape }) {
  if (!map.cells) return null;
  const style = {
    gridTemplateColumns: `repeat(${map.columns}, 1fr)`,
    maxWidth: `${map.columns * 30}px`,
    height: `${Math.min(map.rows * 30, 150)}px`,
  };
  const cells = map.cells.map((ratio) =>
    h(`div.level-${levelOf(ratio)}`, { title: formatRatio(ratio) }));
  const rows = shape.slice(0, -1).reduce((product, size) => product * size, 1);
  return figure("Where the errors lie", h("div.map", { style }, cells),
    `The output as ${counted(rows, "row")} of ${formatCount(shape.at(-1) ?? 1)}. ` +
    "Blue is within the tolerance; orange and red are past it.");
}

/** Each bar has a `share` of the full height, a `level`, and optional texts. */
function barChart(bars) {
  return h("div.bars", bars.map(({ share, level, value, label, title = "" }) =>
    h("div", { title }, value,
      h(`div.bar.level-${level}`, { style: { height: `${share * 112}px` } }),
      h("div.label", label))));
}

function errorHistogram({ histogram }) {
  if (!histogram.length) return null;
  const largest = Math.max(...histogram, 1);
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
  const bars = histogram.map((count, level) => ({
    share: Math.log1p(count) / Math.log1p(largest),
    level,
    value: count ? compact.format(count) : "",
    label: LEVEL_NAMES[level],
  }));
  return figure("How large they are", barChart(bars),
    "Elements by the tolerance that they use, on a logarithmic scale.");
}

function nodeTable(nodes) {
  const rows = nodes.map((node) => [
    node.name, shortOp(node.op), meter(node.error_ratio),
    formatError(node.delegate_drift), formatError(node.reference_drift),
    node.error_ratio > 1 && h("span.badge.bad", "at fault"),
  ]);
  const headings = ["Node", "Operator", "Tolerance used", "Delegate drift", "Reference drift", ""];
  return figure("Error by node", factTable(headings, rows),
    "Each node is judged alone, on the inputs that the delegate gave it. " +
    "Drift is the RMS distance from the float64 graph, over the RMS value.");
}

function rangeChart(ranges) {
  const span = (range) => `${formatInput(range.low)} to ${formatInput(range.high)}`;
  const bars = ranges.map((range) => ({
    share: (levelOf(range.error_ratio) + 0.2) / LEVEL_NAMES.length,
    level: levelOf(range.error_ratio),
    title: `${span(range)}: ${formatRatio(range.error_ratio)}, ${formatError(range.max_ulp)} ULP`,
  }));
  const worst = [...ranges].sort((a, b) => b.error_ratio - a.error_ratio).slice(0, 8);
  const rows = worst.map((range) => [
    span(range), formatInput(range.worst_input), meter(range.error_ratio),
    formatError(range.max_ulp),
  ]);
  const chart = barChart(bars);
  if (bars.length > 100) chart.style.gap = "0";
  return h("div.pair",
    figure("Error by input", chart,
      `A bar for each range, from ${span({ low: ranges[0].low, high: ranges.at(-1).high })}.`),
    figure("The worst ranges", factTable(["Inputs", "Worst input", "Tolerance used", "ULP"], rows)));
}
