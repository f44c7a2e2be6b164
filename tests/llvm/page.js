// Uses the page of a run, of a comparison or of a long kernel.

const frame = () => new Promise(requestAnimationFrame);
const isOnFirstScreen = (selector) => document.querySelector(selector).getBoundingClientRect().bottom <= innerHeight;

function isInView(element) {
  const [inner, outer] = [element, element.closest(".pane")].map((box) => box.getBoundingClientRect());
  return inner.top >= Math.max(outer.top, 0) && inner.bottom <= Math.min(outer.bottom, innerHeight);
}

function checkFirstScreen() {
  for (const part of [".tiles", ".limit", ".roofline svg", ".hints", ".hottest"]) {
    check(isOnFirstScreen(part), `${part} is on the first screen`);
  }
  check(document.querySelector(".panes").offsetWidth > 0.9 * innerWidth, "the code has the page's width");
  check(document.documentElement.scrollWidth <= innerWidth, "nothing sticks out");
  check(document.querySelector(".hottest tr").textContent.includes("// here"), "the load's line is the hottest");
}

function checkLinks() {
  const line = withText(".source tr", "// here");
  const shown = () => all(".listing .shown").map((cell) => cell.textContent);
  withText(".hint", "dependent-loads").querySelector("button").click();
  check(line.matches(".shown") && shown()[0].includes("global_load"), "a hint leads to its line and its load");
  withText(".source tr", "= total").click();
  check(!line.matches(".shown") && shown().some((text) => text.includes("global_store")), "a line shows its instructions");
  withText(".listing .code", "global_load").click();
  check(all(".source .shown").length === 1 && line.matches(".shown"), "an instruction shows its line");
  check(document.querySelector(".loop").textContent.includes("32 trips"), "the loop has its trips");
  withText("button", "Next hot spot").click();
  check(shown()[0].startsWith("s_waitcnt vmcnt(0)"), "the first hot spot is the wait");
}

function checkTimeline() {
  const { timeline } = document.querySelector(".timeline");
  check(timeline.waves.some((wave) => wave.label.endsWith("(last)") && wave.end === timeline.end), "the last wave is there");
  withText("button", "Zoom in").click();
  check(timeline.last - timeline.first === timeline.end / 2, "a button zooms in");
  const { left, top } = timeline.canvas.getBoundingClientRect();
  const where = { clientX: left + 600, clientY: top + Timeline.AXIS + 8, cancelable: true };
  const under = timeline.cycleAt(600);
  timeline.canvas.dispatchEvent(new WheelEvent("wheel", { ...where, ctrlKey: true, deltaY: -1 }));
  check(timeline.last - timeline.first < timeline.end / 2, "the wheel zooms in");
  check(Math.abs(timeline.cycleAt(600) - under) * timeline.pixelsPerCycle < 2, "it zooms around the pointer");
  timeline.canvas.dispatchEvent(new PointerEvent("pointermove", where));
  check(document.querySelector(".readout").textContent.includes(" cycles: "), "a span says what it is");
  const pixel = timeline.canvas.getContext("2d").getImageData(600, Timeline.AXIS + 8, 1, 1).data;
  check(pixel[3] > 0, "the span is drawn");
  withText("button", "All").click();
  check(timeline.first === 0 && timeline.last === timeline.end, "a button shows all");
}

function checkComparison() {
  check(document.querySelector(".headline").textContent.includes("less time"), "the headline has the gain");
  check(isOnFirstScreen(".changes") && withText(".changes tr", "// here"), "the changes come first, also by line");
  check(document.querySelector(".hint.cured").textContent.includes("dependent-loads"), "a hint is gone");
  withText(".sources .pane:last-child tr", "// here").click();
  check(all(".listing .shown").every((cell) => cell.dataset.line.startsWith("1-")), "a line shows its own side");
}

async function checkLongListing() {
  const cells = all(".listing .code");
  check(cells.length > 20_000, "the listing is whole");
  // The first is the fetch of the code.
  for (let nth = 0; nth < 2; nth++) withText("button", "Next hot spot").click();
  for (let nth = 0; nth < 5; nth++) await frame();
  const spot = document.querySelector(".listing .shown");
  check(cells.indexOf(spot) > 20_000 && isInView(spot), "the hot spot at the end is in view");
  const laidOut = cells.filter((cell) => cell.checkVisibility({ contentVisibilityAuto: true }));
  check(laidOut.length < 1000, "only the rows near the view are laid out");
}

async function drive() {
  while (!document.querySelector(".timeline")?.timeline) await pause();
  if (!document.querySelector(".source")) return checkLongListing();
  if (document.querySelector(".changes")) return checkComparison();
  checkFirstScreen();
  checkLinks();
  checkTimeline();
}
