"use strict";

const rows = document.querySelector("#rows");
const collator = new Intl.Collator("en", { numeric: true });

// Inflates and shows the case that the URL's fragment names.
async function openCase() {
  const section = document.getElementById(location.hash.slice(1) || "none");
  if (!section?.dataset.packed) return;
  const bytes = Uint8Array.from(atob(section.dataset.packed), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  section.innerHTML = await new Response(stream).text();
  delete section.dataset.packed;
}

// Sorts the table by a column. Empty cells stay last in both directions.
function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = rows.tBodies[0];
  const keyed = Array.from(body.rows, (row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, text: cell.textContent.trim(), value: Number(cell.dataset.value) };
  });
  const order = (a, b) => (Number.isNaN(a.value) ? collator.compare(a.text, b.text) : a.value - b.value);
  keyed.sort((a, b) => !a.text - !b.text || sign * order(a, b));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

function filter(words) {
  for (const row of rows.tBodies[0].rows) {
    const text = Array.from(row.cells, (cell) => cell.textContent).join(" ").toLowerCase();
    row.hidden = !words.every((word) => text.includes(word));
  }
}

// Marks the lines that a wait or a finding points at. A second click clears them.
function show(button) {
  const listing = button.closest("table");
  const again = button.classList.contains("asked");
  for (const old of listing.querySelectorAll(".shown, .asked")) old.classList.remove("shown", "asked");
  if (again) return;
  button.classList.add("asked");
  const lines = button.dataset.shows.split(" ").map((name) => listing.querySelector(`[data-line="${name}"]`));
  for (const line of lines) line.classList.add("shown");
  lines[0].scrollIntoView({ block: "nearest" });
}

function download(button) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([button.nextElementSibling.textContent], { type: "application/json" }));
  link.download = "timeline.json";
  link.click();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.shows) show(button);
  else if (button?.matches(".download")) download(button);
  else if (target.closest("#rows th")) sortBy(target.closest("th"));
});
document.querySelector("#filter")?.addEventListener("input", ({ target }) => filter(target.value.toLowerCase().split(" ")));
addEventListener("hashchange", openCase);
openCase();
