// Uses the report of a sweep as a reader does.

async function open(link) {
  link.click();
  const section = document.querySelector(link.hash);
  while (!section.querySelector(".listing")) await pause();
  check(visible(".case").length === 1 && !visible("main").length, "only the chosen case is shown");
  return section;
}

function checkSummary() {
  check(visible("#rows tbody tr").length === 22 && !visible(".case").length, "the summary is shown first");
  check(visible("main svg").length >= 4, "the summary has its plots");
  check(all("#rows tbody tr")[0].textContent.includes("unwaited"), "the worst row is first");

  const before = () => all("#rows tbody tr").map((row) => Number(row.cells[3].textContent.replaceAll(",", "")));
  const ascends = (values) => values.every((value, index) => index === 0 || values[index - 1] <= value);
  withText("#rows th button", "before").click();
  check(ascends(before()), "a click sorts by value");
  withText("#rows th button", "before").click();
  check(ascends(before().reverse()) && !ascends(before()), "a second click reverses the order");

  const filter = document.querySelector("#filter");
  for (const [text, count] of [["HAZARD", 1], ["loads =99", 10], ["", 22]]) {
    filter.value = text;
    filter.dispatchEvent(new Event("input"));
    check(visible("#rows tbody tr").length === count, `the filter ${text} leaves ${count} rows`);
  }
}

async function checkCase(section) {
  check(visible("svg", section).length >= 3 && visible("canvas", section).length, "a case has its plots and its timeline");
  const [before, after] = all(".code", withText(".listing tr", "v_add_nc_u32", section));
  check(before.textContent === after.textContent, "equal lines stand side by side");
  all(".listing td:nth-child(2) > button", section)[1].click();
  const shown = visible(".shown", section).map((line) => line.textContent);
  check(shown.length === 1 && shown[0].startsWith("global_load_b32 v2"), "a wait shows its load");
  check(visible(".waited", section)[0].textContent.includes("line 3"), "a wait names its load");
  const saved = JSON.parse(await inflate(section.querySelector(".download").dataset.packed));
  check(saved.traceEvents.length > 10, "the file for Perfetto is whole");
}

async function drive() {
  checkSummary();
  const isPacked = (link) => document.querySelector(link.hash).dataset.packed;
  await checkCase(await open(all("#rows a").find((link) => !isPacked(link) && link.text.startsWith("loads"))));
  await checkCase(await open(all("#rows a").find((link) => isPacked(link) && link.text.startsWith("loads"))));

  const named = await open(withText("#rows a", "=1+1"));
  await checkCase(named);
  check(named.querySelector("h1").textContent.includes("<\/script><img"), "a name is shown as it is");
  check(!window.ran && !all("img").length, "a name is not run");

  const hazard = await open(withText("#rows a", "unwaited"));
  check(hazard.querySelector(".finding.error").parentNode.textContent.startsWith("v_add"), "a finding is on its line");
  hazard.querySelector("nav a").click();
  check(visible("main").length === 1, "the way back leads to the summary");
}
