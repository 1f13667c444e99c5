// Searching and sorting. The page is whole without this script, which only hides and reorders what is there.
"use strict";

const MANY = 400; // With more matching rows, the groups stay closed and show only how many each has.
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const [search, status] = ["search", "matches"].map((id) => document.getElementById(id));
const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

function added(parent, tag, properties) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

// Searching

/** Return an element's text with its cells and list items kept apart. */
function textOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (node.matches("[data-unsearched], span.number, span.share")) return "";
  const text = [...node.childNodes].map(textOf).join("");
  return node.matches("code") ? text : ` ${text} `;
}

let groups; // Read at the first search.
let wereOpen; // The folds as they were before the search.

function readGroups() {
  return all(".group").map((element) => {
    const summary = element.querySelector("summary");
    const heading = textOf(summary);
    const rows = all("tbody tr", element).map((row) => {
      // A requirement is shown as AC-2, and is found as SPEC-001:AC-2 too.
      const id = row.closest(".matrix") ? [summary, row].map((one) => one.querySelector("b").textContent).join(":") : "";
      return { row, text: folded(`${heading} ${textOf(row)} ${id}`) };
    });
    return { element, rows, note: added(summary.querySelector(".name"), "mark", { hidden: true }) };
  });
}

/** Return the words and quoted phrases of a search. One after a minus must be absent. */
function termsOf(query) {
  return [...folded(query).matchAll(/(-?)(?:["“]([^"”]+)["”]?|([^\s"“”]+))/g)].map(([, minus, phrase, word]) => ({
    text: phrase ?? word,
    wanted: !minus,
  }));
}

function filter() {
  const terms = termsOf(search.value);
  const searching = terms.length > 0;
  groups ??= readGroups();
  const folds = all("details.group, details.sections");
  wereOpen ??= new Set(folds.filter((fold) => fold.open));
  let total = 0;
  for (const { element, rows, note } of groups) {
    for (const { row, text } of rows) row.hidden = !terms.every((term) => text.includes(term.text) === term.wanted);
    for (const table of all("table", element)) table.hidden = !table.querySelector("tbody tr:not([hidden])");
    const number = rows.filter(({ row }) => !row.hidden).length;
    element.hidden = !number;
    note.hidden = !searching;
    note.textContent = `${number.toLocaleString("en")} of ${counted(rows.length, "row")}`;
    total += number;
  }
  const holdsTerm = (fold) => terms.some((term) => term.wanted && folded(fold.textContent).includes(term.text));
  for (const fold of folds) {
    fold.open = searching ? total <= MANY && (fold.matches(".group") || holdsTerm(fold)) : wereOpen.has(fold);
  }
  for (const section of all("section")) {
    const number = all(".group tbody tr:not([hidden])", section).length;
    section.classList.toggle("unmatched", searching && !number);
    document.querySelector(`nav [href="#${section.id}"]`).dataset.matches = searching ? number.toLocaleString("en") : "";
  }
  status.textContent = searching ? `${counted(total, "row")} for ${search.value.trim()}` : "";
  if (!searching) wereOpen = undefined;
}

// Sorting

const SORT = "Sort by this column";
const collator = new Intl.Collator("en", { numeric: true });

/** Turn headings into buttons. `items` gives the elements to order, and `cellsOf` the cells of one. */
function makeSortable(headings, items, cellsOf, isNumber) {
  headings.forEach((heading, column) => {
    const label = heading.textContent;
    heading.textContent = "";
    added(heading, "button", { type: "button", textContent: label, title: SORT }).onclick = () => {
      const numeric = isNumber(heading);
      const first = numeric ? "descending" : "ascending";
      const order = { ascending: "descending", descending: "ascending" }[heading.ariaSort] ?? first;
      for (const other of headings) {
        other.ariaSort = other === heading ? order : null;
        other.firstChild.title = other === heading ? `Sorted in ${order} order` : SORT;
      }
      const keyed = items().map((item) => {
        const cell = cellsOf(item)[column];
        return { item, key: cell.dataset.sort ?? cell.textContent };
      });
      const compare = numeric ? (a, b) => a - b : collator.compare;
      keyed.sort((a, b) => (order === "ascending" ? 1 : -1) * compare(a.key, b.key));
      const parent = keyed[0].item.parentNode;
      for (const { item } of keyed) parent.append(item);
    };
  });
}

const isNumber = (heading) => heading.matches(".number");
for (const table of all("table")) {
  const rows = () => [...table.tBodies[0].rows];
  if (rows().length > 1) makeSortable(all("thead th", table), rows, (row) => row.cells, isNumber);
}
for (const columns of all(".columns")) {
  const items = () => all(".group", columns.parentNode);
  makeSortable([...columns.children], items, (group) => group.firstElementChild.children, isNumber);
}

// The controls

search.addEventListener("input", filter);
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !(event.ctrlKey || event.metaKey || event.altKey)) {
    event.preventDefault();
    search.select();
    search.focus();
  } else if (event.key === "Escape" && search.value && !event.isComposing) {
    search.value = "";
    filter();
  }
});
for (const id of ["open", "close"]) {
  document.getElementById(id).onclick = () => {
    for (const fold of all("main details")) fold.open = id === "open";
  };
}
document.getElementById("controls").hidden = false;
