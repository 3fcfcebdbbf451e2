// The grid of operators by dtype and layout.
"use strict";

const LAYOUT_HEADINGS =
  { buffer: "buf", width_packed: "W", height_packed: "H", channels_packed: "C" };

/** `cases` are in the page's order, so the first is the worst. */
function gridCell(cases, showCases) {
  const [worst] = cases;
  const broken = cases.filter(isBroken).length;
  const judged = cases.filter(isJudged).length;
  const ratio = worst.error_ratio ?? 0;
  let [level, text, summary] =
    [levelOf(ratio), formatRatio(ratio), `${counted(judged, "case")}, all within the tolerance`];
  if (broken) {
    [level, text] = [failsTheRun(worst) ? "fail" : "known", `✗${broken}`];
    summary = `${broken} of ${counted(judged, "case")} broken`;
  } else if (!judged) {
    [level, text, summary] = ["none", "–", `unsupported: ${worst.message}`];
  }
  const { op, dtype, layout } = worst;
  const title = `${op}, ${dtype}, ${layout}: ${summary}`;
  return h(`button.level-${level}`, { title, onclick: () => showCases({ op, dtype, layout }) }, text);
}

function gridHead(dtypes, layouts) {
  const layoutHeading = (layout, position) =>
    h(position ? "th" : "th.first", { title: layout }, LAYOUT_HEADINGS[layout]);
  return h("thead",
    h("tr", h("th"), dtypes.map((dtype) => h("th.first", { colSpan: layouts.length }, dtype))),
    h("tr", h("th"), dtypes.flatMap(() => layouts.map(layoutHeading))));
}

function gridRow(op, cases, dtypes, layouts, showCases) {
  const cells = groupBy(cases, (result) => `${result.dtype}/${result.layout}`);
  const name = h("button", { title: op, onclick: () => showCases({ op }) }, shortOp(op));
  return h("tr", h("th", { scope: "row" }, name), dtypes.flatMap((dtype) =>
    layouts.map((layout, position) => {
      const members = cells.get(`${dtype}/${layout}`);
      return h(position ? "td" : "td.first", members && gridCell(members, showCases));
    })));
}

function gridLegend() {
  const key = (level, text) => h("span", h(`i.level-${level}`), text);
  return [
    key(0, "no error"), ...[1, 2, 3, 4].map((level) => key(level, LEVEL_NAMES[level])),
    key("known", "✗ count of known failures"), key("fail", "✗ some are new"),
    h("span", "– unsupported"),
    h("span", "buf: buffer; W, H, C: texture packed by width, height, channels"),
  ];
}

/** The operators come in the order of their worst case. `showCases` takes a filter. */
function showGrid(selected, showCases) {
  find("#overview").hidden = selected.length === 0;
  const dtypes = occurring(DTYPES, selected, "dtype");
  const layouts = occurring(LAYOUTS, selected, "layout");
  const rows = [...groupBy(selected, (result) => result.op)].map(([op, cases]) =>
    gridRow(op, cases, dtypes, layouts, showCases));
  find("#overview .legend").replaceChildren(...gridLegend());
  find("#overview .scroller").replaceChildren(
    h("table.grid", gridHead(dtypes, layouts), h("tbody", rows)));
}
