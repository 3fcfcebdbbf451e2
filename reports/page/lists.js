// The page's lists: what is broken, all cases, and the reasons for skipping or doubting some.
"use strict";

function smallestCase(cases) {
  const size = ({ details }) => (details?.output ? elementCount(details.output) : Infinity);
  return cases.reduce((smallest, result) => (size(result) < size(smallest) ? result : smallest));
}

/** Where a fault is confined to some of its operator's dtypes or layouts, that points at it. */
function extentOf(cases, judgedOfOp) {
  const part = (names, property) => {
    const broken = occurring(names, cases, property);
    const isWhole = broken.length === occurring(names, judgedOfOp, property).length;
    return isWhole && broken.length > 1 ? `all ${property}s` : broken.join(", ");
  };
  return `${part(DTYPES, "dtype")} · ${part(LAYOUTS, "layout").replaceAll("_packed", "")}`;
}

function brokenRow(cases, judgedOfOp, showCases, open) {
  const example = smallestCase(cases);
  const [op, cause, isNew] = [example.op, causeOf(example), failsTheRun(example)];
  const summary = h("summary.row.group",
    h(`span.badge.${toneOf(example)}`, isNew ? "new" : "known"),
    h("code.op", { title: op }, shortOp(op)),
    h("span", h(isNew ? "b" : "span", cause), h("small.brief", symptomOf(example))),
    h("span.figure", `${formatCount(cases.length)} of ${counted(judgedOfOp.length, "case")}`,
      h("small", extentOf(cases, judgedOfOp))));
  const onclick = () => showCases({ op, cause, status: example.status });
  const listThem = cases.length > 1 &&
    h("button.action", { onclick }, `List all ${formatCount(cases.length)}`);
  return foldedRow(summary, () => caseDetail(example, listThem), open);
}

/** New failures before known ones. An operator's groups stay together, the most broken first. */
function brokenGroups(selected) {
  const largestFirst = (groups) => [...groups.values()].sort((a, b) => b.length - a.length);
  return [...groupBy(selected.filter(isBroken), toneOf).values()]
    .flatMap((cases) => largestFirst(groupBy(cases, (result) => result.op)))
    .flatMap((cases) =>
      largestFirst(groupBy(cases, (result) => `${result.status}/${causeOf(result)}`)));
}

const judgedByOp = groupBy(results.filter(isJudged), (result) => result.op);

function showBroken(selected, showCases) {
  const groups = brokenGroups(selected);
  find("#broken").hidden = groups.length === 0;
  const ops = [...groupBy(groups, ([first]) => first.op)];
  find("#broken .chips").replaceChildren(...ops.map(([op, [[worst]]]) =>
    h(`button.badge.${toneOf(worst)}`, { title: op, onclick: () => goTo({ op }) }, shortOp(op))));
  find("#broken .chips").hidden = ops.length < 2;
  showPaged(find("#broken .rows"), groups, 20, (cases) =>
    brokenRow(cases, judgedByOp.get(cases[0].op), showCases, groups.length === 1));
}

function caseRow(result, open) {
  const summary = h("summary.row.case",
    h(`span.badge.${toneOf(result)}`, statusName(result.status)),
    h("code", result.id),
    h("span.figure", result.max_ulp !== undefined && `${formatError(result.max_ulp)} ULP`),
    h("span.figure", result.error_ratio !== undefined && meter(result.error_ratio)));
  return foldedRow(summary, () => caseDetail(result), open);
}

function showCaseList(selected, cause) {
  find("#cases .hint").textContent = selected.length === 0 ? "No case matches." :
    `${counted(selected.length, "case")}${cause && ` with the cause “${cause}”`}, the worst first.`;
  const open = selected.length === 1 && !isBroken(selected[0]);
  showPaged(find("#cases .rows"), selected, 25, (result) => caseRow(result, open));
}

/** Fills a section with the different values of `property`, the most frequent first. */
function showReasons(section, cases, property) {
  const groups = [...groupBy(cases, (result) => result[property])];
  groups.sort(([, a], [, b]) => b.length - a.length);
  find(section).hidden = groups.length === 0;
  showPaged(find(`${section} .rows`), groups, 10, ([reason, members]) => {
    const ops = [...new Set(members.map((result) => shortOp(result.op)))];
    return h("div.row.reason", h("b.figure", formatCount(members.length)),
      h("span", reason, h("small.brief", ops.join(", "))));
  });
}
