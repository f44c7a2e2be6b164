// The table of a sweep, and the events of the whole page.

const rows = document.querySelector("#rows");
const collator = new Intl.Collator("en", { numeric: true });

// Undoes the packing of a section or a file.
function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
}

// Shows the case that the URL's fragment names, or the page's only one.
async function openCase() {
  const section = rows ? document.getElementById(location.hash.slice(1) || "none") : document.querySelector("section");
  if (section?.dataset.packed) {
    section.innerHTML = await inflate(section.dataset.packed);
    delete section.dataset.packed;
  }
  const panel = section?.querySelector(".timeline");
  if (panel) panel.timeline ??= new Timeline(panel);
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

async function download(button) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([await inflate(button.dataset.packed)], { type: "application/json" }));
  link.download = "timeline.json";
  link.click();
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.dataset.shows) follow(button);
  else if (button?.dataset.step) stepThroughHotSpots(button);
  else if (button?.dataset.zoom) button.closest(".timeline").timeline.zoom(Number(button.dataset.zoom));
  else if (button?.matches(".download")) download(button);
  else if (target.closest("#rows th")) sortBy(target.closest("th"));
  else if (target.closest("[data-source]")) showSourceLine(target.closest("[data-source]"));
  else if (target.closest("[data-from]")) showInstructions([target.closest("[data-from]")]);
});
document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Enter" && target.dataset.source) showSourceLine(target);
});
document.querySelector("#filter")?.addEventListener("input", ({ target }) => filter(target.value.toLowerCase().split(" ")));
addEventListener("hashchange", openCase);
openCase();
