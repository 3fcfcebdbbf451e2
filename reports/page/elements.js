// Builds the page's elements. Text from a report only ever becomes a text node or the value of an
// attribute, so it cannot become markup.
"use strict";

/** `h("td.figure", {title: "..."}, child, ...)`. The properties may be left out; so may a child. */
function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    const { style, ...properties } = children.shift();
    Object.assign(element, properties);
    Object.assign(element.style, style);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const find = (selector) => document.querySelector(selector);

/** A row that builds what lies under it when it is first opened. */
function foldedRow(summary, buildContent, open) {
  const row = h("details", { open }, summary);
  const fill = () => row.children.length === 1 && row.append(buildContent());
  if (open) fill();
  row.addEventListener("toggle", fill);
  return row;
}

/** Shows `items` a page at a time, which keeps a large report quick. */
function showPaged(container, items, pageSize, buildRow) {
  let shown = 0;
  const more = h("button.more", { onclick: showMore });
  function showMore() {
    more.before(...items.slice(shown, (shown += pageSize)).map((item) => buildRow(item)));
    more.textContent = `Show more (${formatCount(items.length - shown)} left)`;
    if (shown >= items.length) more.remove();
  }
  container.replaceChildren(more);
  showMore();
}

function factTable(headings, rows) {
  const head = h("tr", headings.map((heading) => h("th", heading)));
  const body = rows.map((cells) => h("tr", cells.map((cell) => h("td", cell))));
  return h("div.facts", h("table", h("thead", head), h("tbody", body)));
}

const formatCount = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** report.json writes an infinite error as this. */
const INFINITE = 1e30;

function formatError(error) {
  if (error >= INFINITE) return "∞";
  if (error >= 1e6 || (error > 0 && error < 1e-3)) return error.toExponential(1);
  return error >= 1000 ? formatCount(Math.round(error)) : String(Number(error.toPrecision(3)));
}

/** An error ratio as a share of the tolerance, or as a multiple of it. */
function formatRatio(ratio) {
  if (ratio === 0) return "0";
  if (ratio > 1) return ratio >= INFINITE ? "∞" : `${formatError(Math.max(ratio, 1.01))}×`;
  return ratio < 0.01 ? "<1%" : `${Math.round(ratio * 100)}%`;
}

/** An input, with the fewest digits that give the same float. It may be "nan", "inf" or "-inf". */
function formatInput(value) {
  if (Object.is(value, -0)) return "-0";
  if (typeof value === "string" || Number.isSafeInteger(value)) return String(value);
  for (let digits = 1; digits <= 9; ++digits) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === value) return String(shorter);
  }
  return String(value);
}
