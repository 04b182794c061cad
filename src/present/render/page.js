"use strict";

const BAR_HEIGHT = 20;

// Shares come rounded from the page's text.
const ROUNDING = 1e-12;

function compareCells(first, second, isNumber) {
  if (isNumber) {
    return Number(first.dataset.value) - Number(second.dataset.value);
  }
  return first.textContent.localeCompare(second.textContent, undefined, { numeric: true });
}

// The first click brings the largest numbers to the top, or sorts text from A to Z.
// Empty cells stay at the bottom.
function sortTable(table, title) {
  const isNumber = title.classList.contains("number");
  const before = title.getAttribute("aria-sort");
  const isDescending = before === null ? isNumber : before === "ascending";
  const cellOf = (row) => row.cells[title.cellIndex];
  const isEmpty = (row) =>
    isNumber ? cellOf(row).dataset.value === undefined : cellOf(row).textContent === "";

  const rows = Array.from(table.tBodies[0].rows);
  const filled = rows.filter((row) => !isEmpty(row));
  filled.sort((a, b) => (isDescending ? -1 : 1) * compareCells(cellOf(a), cellOf(b), isNumber));
  table.tBodies[0].append(...filled, ...rows.filter(isEmpty));

  for (const other of table.tHead.rows[0].cells) {
    other.removeAttribute("aria-sort");
  }
  title.setAttribute("aria-sort", isDescending ? "descending" : "ascending");

  // Indentation means nothing once the rows are in another order.
  for (const mark of table.querySelectorAll("td i")) {
    mark.style.marginLeft = "0";
  }
}

// Fills the width with one bar. Its callers stay beneath it, to go back by.
function zoomFlame(flame, focus) {
  const from = Number(focus.dataset.from);
  const width = Number(focus.dataset.to) - from;

  for (const bar of flame.children) {
    const left = Math.max((Number(bar.dataset.from) - from) / width, 0);
    const right = Math.min((Number(bar.dataset.to) - from) / width, 1);
    bar.hidden = (right - left) * width <= ROUNDING;
    bar.style.left = `${100 * left}%`;
    bar.style.width = `${100 * (right - left)}%`;
  }
}

function setUpFlame(flame) {
  let rowCount = 0;

  for (const bar of flame.children) {
    const row = Number(bar.dataset.depth) + 1;
    rowCount = Math.max(rowCount, row + 1);
    bar.style.bottom = `${row * BAR_HEIGHT}px`;
    bar.title = `${bar.textContent}\n${bar.dataset.cost ?? ""}`;
    bar.addEventListener("click", () => zoomFlame(flame, bar));
  }
  flame.style.height = `${rowCount * BAR_HEIGHT}px`;
  zoomFlame(flame, flame.firstElementChild);
}

for (const table of document.querySelectorAll("table.sortable")) {
  for (const title of table.tHead.rows[0].cells) {
    title.addEventListener("click", () => sortTable(table, title));
  }
}
document.querySelectorAll(".flame").forEach(setUpFlame);
