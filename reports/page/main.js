// The verdict at the top, and the filters, which live in the address so that a view can be shared.
"use strict";

const form = find("#filters");
const FILTER_NAMES = ["search", "op", "dtype", "layout", "status", "cause"];

/** The colour, the headline, and the line under it. */
function verdict() {
  const judged = results.filter(isJudged);
  const broken = judged.filter(isBroken);
  const fresh = broken.filter(failsTheRun).length;
  const opCount = (cases) => groupBy(cases, (result) => result.op).size;
  const scope = `${counted(judged.length, "case")} of ${counted(opCount(judged), "operator")}`;
  if (!judged.length) return ["bad", "No case was judged", "A run that judges nothing fails."];
  if (!broken.length) {
    const headline = report.partial ? "No failure before the interruption" : "All judged cases pass";
    return [report.partial ? "known" : "good", headline, `${scope}, within the tolerance.`];
  }
  const headline = `${opCount(broken)} of ${counted(opCount(judged), "operator")} ` +
    `${opCount(broken) === 1 ? "is" : "are"} broken`;
  const known = broken.length - fresh;
  return [fresh ? "bad" : "known", headline,
    (fresh ? counted(fresh, "new failure") : "No new failure") +
    (known ? ` and ${counted(known, "known failure")}` : "") +
    `, in ${counted(judged.length, "judged case")}.`];
}

function showVerdict() {
  const [tone, headline, subhead] = verdict();
  Object.assign(find("#headline"), { className: tone, textContent: headline });
  find("#subhead").textContent = subhead;
  document.title = `opgauge: ${headline}`;
  const { index, count } = report.shard;
  const notices = [
    report.partial && "The run was interrupted, so this report is partial.",
    count > 1 && `This is shard ${index} of ${count}.`,
  ].filter(Boolean);
  Object.assign(find("#notice"), { hidden: !notices.length, textContent: notices.join(" ") });
}

function showStatusCounts() {
  const byStatus = groupBy(results, (result) => result.status);
  for (const [status, tone] of TONES) {
    const count = byStatus.get(status)?.length;
    if (!count) continue;
    find("#status-bar").append(h(`div.${tone}`, { style: { flexGrow: count } }));
    find("#status-counts").append(h(`button.${tone}`, { onclick: () => showCases({ status }) },
      h("b", formatCount(count)), ` ${statusName(status)}`));
    form.elements.status.add(new Option(statusName(status), status));
  }
}

function showEnvironment() {
  const { version, delegate, device, driver, arch, compiler, seed } = report.environment;
  find("#version").textContent = version;
  const facts = [
    ["Delegate", delegate], ["Device", device], ["Driver", driver], ["Architecture", arch],
    ["Compiler", compiler], ["Seed", seed], ["Time", `${report.seconds.toFixed(1)} s`],
  ];
  find("#environment").append(...facts.filter(([, value]) => value).map(([name, value]) =>
    h("div", h("dt", name), h("dd", value))));
}

function offerChoices() {
  const offer = (name, values, label = String) =>
    values.forEach((value) => form.elements[name].add(new Option(label(value), value)));
  offer("op", [...new Set(results.map((result) => result.op))].sort(), shortOp);
  offer("dtype", occurring(DTYPES, results, "dtype"));
  offer("layout", occurring(LAYOUTS, results, "layout"));
}

const readFilter = () =>
  Object.fromEntries(FILTER_NAMES.map((name) => [name, form.elements[name].value]));
const addressOf = (filter) =>
  `#${new URLSearchParams(Object.entries(filter).filter(([, value]) => value))}`;

function showSelection() {
  const filter = readFilter();
  const selected = selectResults(filter);
  find("#clear").disabled = !Object.values(filter).some(Boolean);
  showBroken(selected, showCases);
  showGrid(selected, showCases);
  showCaseList(selected, filter.cause);
  showReasons("#unsupported", selected.filter((result) => !isJudged(result)), "message");
  showReasons("#warnings", selected.filter((result) => result.warning), "warning");
}

function followAddress() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  for (const name of FILTER_NAMES) form.elements[name].value = wanted.get(name) ?? "";
  showSelection();
}

/** Goes to another view, from which the browser's back button returns. */
function goTo(filter) {
  history.pushState(null, "", addressOf(filter));
  followAddress();
}

function showCases(narrower) {
  goTo({ ...readFilter(), ...narrower });
  find("#cases").scrollIntoView();
}

let pendingInput;
form.oninput = ({ target }) => {
  // The cause has no control of its own, and belongs to the operator that it came with.
  if (target.name === "op" || target.name === "status") form.elements.cause.value = "";
  clearTimeout(pendingInput);
  pendingInput = setTimeout(() => {
    history.replaceState(null, "", addressOf(readFilter()));
    showSelection();
  }, target.name === "search" ? 120 : 0);
};
form.onsubmit = (event) => event.preventDefault();
find("#clear").onclick = () => goTo({});
addEventListener("popstate", followAddress);

showVerdict();
showStatusCounts();
showEnvironment();
offerChoices();
followAddress();
