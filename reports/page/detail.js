// One case in full.
"use strict";

const formatShape = (shape) => `[${shape.join(", ")}]`;
const elementCount = (output) => output.shape.reduce((product, size) => product * size, 1);

function worstElements(output) {
  if (!output.worst) return null;
  const rows = output.worst.map((element) => [
    formatShape(element.index),
    element.inputs?.map(({ name, value }) => `${name}=${formatInput(value)}`).join(" ") ?? "",
    element.actual, element.reference, element.float64,
    formatError(element.error_ulp), formatError(element.allowed_ulp),
  ]);
  const headings =
    ["Index", "Inputs", "Delegate", "Reference", "Float64", "Error (ULP)", "Allowed (ULP)"];
  const isUsed = (_, column) => rows.some((row) => row[column]);
  return figure("The worst elements",
    factTable(headings.filter(isUsed), rows.map((row) => row.filter(isUsed))),
    `${formatCount(output.wrong_count)} wrong of ${counted(elementCount(output), "element")} ` +
    `in output ${output.position}, ${output.dtype}${formatShape(output.shape)}.`);
}

function ruleOf({ rule }) {
  if (!rule) return null;
  const reason = Object.hasOwn(report.rules, rule) && `: ${report.rules[rule]}`;
  return h("div", h("h3", "Tolerance rule"), h("p.message", h("code", rule), reason));
}

function replayOf(command) {
  const text = h("pre", command);
  const copy = h("button.action", "Copy");
  copy.onclick = async () => {
    // A page served without TLS has no clipboard; the selection is then ready for Ctrl-C.
    getSelection().selectAllChildren(text);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(command);
    copy.textContent = "Copied";
  };
  return h("div", h("h3", "Run it again"), h("div.line", text, copy));
}

function errorSentence({ error_ratio: ratio, max_ulp: ulp }) {
  if (ratio === undefined) return null;
  return h("p", "Tolerance used: ", meter(ratio),
    ulp !== undefined && ` Worst error: ${formatError(ulp)} ULP.`);
}

/** `action` is a button to stand beside the id. */
function caseDetail(result, action) {
  const { output, nodes, ranges, replay } = result.details ?? {};
  return h("div.detail",
    h("div",
      h("div.line", h("code", h("b", result.id)), action),
      result.message && h("p.message", result.message),
      result.warning && h("p.message", `Warning: ${result.warning}`)),
    errorSentence(result),
    output && h("div.pair", errorMap(output), errorHistogram(output)),
    output && worstElements(output),
    nodes && nodeTable(nodes),
    ranges && rangeChart(ranges),
    ruleOf(result),
    replay && replayOf(replay));
}
