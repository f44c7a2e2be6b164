// Links the source, the assembly and whatever points at them. An instruction is named by `data-line`, and its line of
// source by `data-from`, which is that line's `data-source`.

const instructionNamed = (section, name) => section.querySelector(`[data-line="${name}"]`);
const sourceOf = (cell) => cell.closest("section").querySelector(`[data-source="${cell.dataset.from}"]`);

function clearMarks(section) {
  for (const old of section.querySelectorAll(".shown, .asked")) old.classList.remove("shown", "asked");
}

// Scrolls an element's own pane, and not the page, if the element is out of sight.
function reveal(element) {
  const pane = element.closest(".pane");
  // The rows around it may not have been laid out yet, so the second round corrects the first.
  const scroll = () => {
    const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (inner.top < outer.top + 24 || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  };
  scroll();
  requestAnimationFrame(() => requestAnimationFrame(scroll));
}

// Marks instructions with their lines of source, and scrolls to the first.
function showInstructions(cells) {
  clearMarks(cells[0].closest("section"));
  const lines = cells.map(sourceOf).filter(Boolean);
  for (const element of [...cells, ...lines]) element.classList.add("shown");
  for (const first of [cells[0], lines[0]].filter(Boolean)) reveal(first);
}

// Marks all instructions of a line, and scrolls to the one that stalls most.
function showSourceLine(line) {
  const section = line.closest("section");
  const cells = Array.from(section.querySelectorAll(`[data-from="${line.dataset.source}"]`));
  clearMarks(section);
  for (const element of [line, ...cells]) element.classList.add("shown");
  reveal(cells.reduce((hottest, cell) => (Number(cell.dataset.hot) > Number(hottest.dataset.hot ?? 0) ? cell : hottest)));
}

function jumpTo(cells) {
  cells[0].closest(".code-view").scrollIntoView({ block: "nearest" });
  showInstructions(cells);
}

// Goes to what a wait, a finding or a hint points at. A second click on a wait closes it.
function follow(button) {
  const section = button.closest("section");
  if (button.classList.contains("asked")) return clearMarks(section);
  jumpTo(button.dataset.shows.split(" ").map((name) => instructionNamed(section, name)));
  if (button.closest(".listing")) button.classList.add("asked");
}

// Visits the instructions that stall most, the worst first.
function stepThroughHotSpots(button) {
  const view = button.closest(".code-view");
  const spots = Array.from(view.querySelectorAll("[data-hot]")).sort((a, b) => b.dataset.hot - a.dataset.hot);
  if (!spots.length) return;
  const step = Number(button.dataset.step);
  view.spot = ((view.spot ?? (step > 0 ? -1 : 0)) + step + spots.length) % spots.length;
  view.querySelector("output").value = `${view.spot + 1} of ${spots.length}`;
  jumpTo([spots[view.spot]]);
}

