// Text enters the page only as text nodes, so no name or output can be taken for markup.

/** @param {string} selector @returns {HTMLElement} */
function find(selector) {
  const found = document.querySelector(selector);
  if (!found) throw new Error(`the page has no ${selector}`);
  return /** @type {HTMLElement} */ (found);
}

/** @param {string} selector */
function reveal(selector) {
  const section = find(selector);
  section.hidden = false;
  return section;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {...(Node | string)} children
 */
function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string[]} headings @param {(Node | string)[][]} rows */
function makeTable(headings, rows) {
  return make(
    "table",
    "",
    make("tr", "", ...headings.map((heading) => make("th", "", heading))),
    ...rows.map((row) => make("tr", "", ...row.map((cell) => make("td", "", cell)))),
  );
}

/**
 * Makes a horizontal bar chart, with each value beside its bar.
 * @param {{label: string, text: string, value: number, isLate?: boolean, isTotal?: boolean}[]} rows
 */
function makeBars(rows) {
  const least = Math.min(0, ...rows.map((row) => row.value));
  const span = Math.max(0, ...rows.map((row) => row.value)) - least || 1;
  const table = make("table", "bars");
  for (const { label, text, value, isLate, isTotal } of rows) {
    const bar = make("div", isLate ? "late" : "");
    const zero = make("div", "zero");
    bar.style.left = `${(100 * (Math.min(value, 0) - least)) / span}%`;
    bar.style.width = `${(100 * Math.abs(value)) / span}%`;
    zero.style.left = `${(-100 * least) / span}%`;
    table.append(
      make(
        "tr",
        isTotal ? "total" : "",
        make("td", "", label),
        make("td", "", text),
        make("td", "", make("div", "track", bar, zero)),
      ),
    );
  }
  return table;
}

/** Shows the tooltip at a position in the window, or hides it if there are no lines. @param {string[]} lines */
function showTip(lines, x = 0, y = 0) {
  const tip = find("#tip");
  tip.hidden = lines.length === 0;
  tip.replaceChildren(...lines.map((line) => make("div", "", line)));
  tip.style.left = "0";
  tip.style.left = `${scrollX + Math.max(4, Math.min(x + 12, document.documentElement.clientWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${scrollY + (y + tip.offsetHeight + 24 > innerHeight ? y - tip.offsetHeight - 12 : y + 16)}px`;
}
