// The report's data, and the ways in which the page sorts, filters and groups it.
"use strict";

const reportText = find("#report").textContent;
const report = JSON.parse(reportText);

// A JavaScript number cannot hold every 64-bit seed.
report.environment.seed = /"seed":(\d+)/.exec(reportText)[1];

/** Each status with its colour, the most urgent first. */
const TONES = new Map([
  ["crash", "bad"], ["timeout", "bad"], ["fail", "bad"], ["flaky", "bad"],
  ["unexpected_pass", "bad"], ["known_failure", "known"], ["pass", "good"], ["unsupported", "idle"],
]);
const DTYPES = ["float32", "float16", "int32", "int64", "int8", "uint8", "bool"];
const LAYOUTS = ["buffer", "width_packed", "height_packed", "channels_packed"];

const toneOf = (result) => TONES.get(result.status);
const failsTheRun = (result) => toneOf(result) === "bad";
const isBroken = (result) => failsTheRun(result) || result.status === "known_failure";
const isJudged = (result) => result.status !== "unsupported";
const statusName = (status) => status.replace("_", " ");
const shortOp = (op) => op.replace(/^aten\./, "").replace(/\.default$/, "");

/** A known failure's cause is the reason of its entry, which is its message's first line. */
function causeOf({ status, message = "", details }) {
  if (status === "known_failure") return message.split("\n", 1)[0];
  return details?.likely_cause ?? statusName(status);
}

/** The message without the cause that it opens with. */
function symptomOf(result) {
  const [cause, message] = [causeOf(result), result.message ?? ""];
  return message.startsWith(cause) ? message.slice(cause.length).replace(/^:?\s*/, "") : message;
}

/** A map from each key to its items, in the order of their first appearance. */
function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** The most urgent first, then by the tolerance used. Every list on the page keeps this order. */
const results = (() => {
  const byTone = groupBy(report.results, toneOf);
  const byRatio = (a, b) => (b.error_ratio ?? INFINITE) - (a.error_ratio ?? INFINITE);
  return [...new Set(TONES.values())].flatMap((tone) => byTone.get(tone)?.sort(byRatio) ?? []);
})();

function searchTextOf(result) {
  const { id, op, message, warning, details } = result;
  return (result.searchText ??=
    [id, op, message, warning, details?.likely_cause].join("\n").toLowerCase());
}

/** The results that have every word of `search`, and each other property that is not empty. */
function selectResults({ search, op, dtype, layout, status, cause }) {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return results.filter((result) =>
    (!op || result.op === op) &&
    (!dtype || result.dtype === dtype) &&
    (!layout || result.layout === layout) &&
    (!status || (status === "broken" ? isBroken(result) : result.status === status)) &&
    (!cause || causeOf(result) === cause) &&
    words.every((word) => searchTextOf(result).includes(word)));
}

/** Those of `names` that `property` has in any of `selected`. */
function occurring(names, selected, property) {
  const present = new Set(selected.map((result) => result[property]));
  return names.filter((name) => present.has(name));
}
