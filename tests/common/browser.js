// Calls the test's `drive`, and writes the outcome to the console.

const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const visible = (selector, root) => all(selector, root).filter((element) => element.checkVisibility());
const withText = (selector, text, root) => all(selector, root).find((element) => element.textContent.includes(text));
const pause = () => new Promise((resume) => setTimeout(resume, 5));

function check(holds, what) {
  if (!holds) throw new Error(what);
}

addEventListener("load", async () => {
  try {
    await drive();
    check(!performance.getEntriesByType("resource").length, "nothing is fetched");
    console.log("all checks passed");
  } catch (error) {
    console.log(`${error}`);
  }
});
