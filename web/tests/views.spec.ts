import { expect, Playground, test } from "./playground";
import { DIAMOND, OBJECTS } from "./programs";

test.describe("the side pane", () => {
  test.beforeEach(async ({ app, page }) => {
    await app.load(OBJECTS, "fold,split-types,deep-flatten,inline");
    await expect(app.pane("Dominator tree")).toBeVisible();
    await page.keyboard.press("Shift+ArrowRight");
    await expect(app.pane("Value flow")).toBeVisible();
  });

  test("follows the passes until a view is chosen, and again once that is unpinned", async ({ app }) => {
    await app.button("Next pass").click();
    await expect(app.pane("Memory layout")).toBeVisible();
    await app.page.getByLabel("View", { exact: true }).selectOption("Dominator tree");
    await app.button("Next pass").click();
    await expect(app.pane("Step").locator(".pass-name")).toHaveText("inline");
    await expect(app.pane("Dominator tree")).toBeVisible();
    await app.button("Keep this view").click();
    await expect(app.pane("Call graph")).toBeVisible();
  });

  test("stays closed once it is closed, and takes its marks off the listing", async ({ app, page }) => {
    await expect(app.pane("IR").locator(".flow-value").first()).toBeVisible();
    await app.button("Flow").click();
    await expect(page.locator(".flow-value")).toHaveCount(0);
    await app.button("Next pass").click();
    await expect(app.pane("Step").locator(".pass-name")).toHaveText("deep-flatten");
    await expect(page.locator(".side")).toHaveCount(0);
  });

  test("is part of the link, with its pin and the picked values", async ({ app, browser }) => {
    await app.page.getByLabel("View", { exact: true }).selectOption("Value flow");
    await app.button("Next pass").click();
    await app.value("some").click();
    await app.value("either").click();
    await expect(app.chain).toHaveCount(1);

    const other = new Playground(await browser.newPage());
    await other.open(await app.share());
    await expect(other.pane("Step").locator(".pass-name")).toHaveText("deep-flatten");
    await expect(other.value("some")).toHaveAttribute("aria-pressed", "true");
    await expect(other.chain).toHaveCount(1);
    await other.page.close();
  });
});

test("a first visit has no side pane, and one's own program leaves an example's view", async ({
  app,
  page,
}) => {
  await expect(page.locator(".side")).toHaveCount(0);
  await app.pickExample("An array of pairs");
  await app.load(DIAMOND);
  await expect(app.pane("Control flow")).toBeVisible();
  await expect(app.pane("Dominator tree")).toBeVisible();
});

test("an example's view does not open the side pane of the next example", async ({ app, page }) => {
  await app.pickExample("Either-or borrow");
  await app.pickExample("Live variables");
  await expect(app.pane("Facts")).toBeVisible();
  await expect(page.locator(".side")).toHaveCount(0);
});

test("flow: classes are lettered, and two values show the chain that joined them", async ({ app, page }) => {
  await app.pickExample("Lists that never meet");
  await page.keyboard.press("Home");
  await app.expectStep(0);
  await app.button("Clear the picked values").click();
  const letter = (name: string) => app.value(name).getAttribute("data-class");
  expect(await letter("dearer")).toBe(await letter("prices"));
  expect(await letter("boxes")).not.toBe(await letter("prices"));

  await app.value("prices").click();
  await app.value("boxes").click();
  await expect(app.pane("Chain")).toContainText("never meet");
  await app.value("dearer").press("Enter");
  await app.value("prices").press("Enter");
  await expect(app.chain).toHaveText([/jump fill\(add\(i, 1\), dearer, larger\)/]);
  await app.chain.getByRole("button").click();
  await expect(app.editor).toBeFocused();
  await expect
    .poll(() =>
      page.evaluate(() => getSelection()?.anchorNode?.parentElement?.closest(".cm-line")?.textContent),
    )
    .toContain("dearer, larger");

  await app.button("To the end").click();
  await expect(app.pane("Datatypes in the input")).toContainText("data Item");
  await expect(app.pane("Datatypes now").locator("pre")).toHaveText([/^data List\.1/, /^data List\.2/]);
});

test("memory: an array of pointers to pairs becomes fields in line", async ({ app }) => {
  await app.pickExample("An array of pairs");
  const [before, after] = [".before", ".after"].map((side) => app.pane("Memory layout").locator(side));
  await expect(before.locator(".head")).toHaveText(["array", "tuple", "tuple"]);
  await expect(before.locator(".pointer")).toHaveCount(2);
  await expect(after.locator(".slot text")).toHaveText(["array", "i64", "i64", "i64", "i64", "…"]);
  await expect(after.locator(".pointer")).toHaveCount(0);
  await app.button("To the end").click();
  await expect(app.verdict).toContainText(/allocated 12\s+1$/);
});

test("uses: the facts stand beside each binding, or in the pane while the IR is hidden", async ({
  app,
  page,
}) => {
  await app.pickExample("Back to one expression");
  await page.keyboard.press("Home");
  const note = (binding: string) => app.pane("IR").locator(".line", { hasText: binding }).locator(".note");
  await expect(note("sum =")).toContainText("unused");
  await expect(note("delta =")).toContainText("many");
  await expect(note("twice =")).toHaveText(/^once.*real.*not certain/);
  await expect(note("twice =")).toBeInViewport({ ratio: 1 });
  await app.button("IR").click();
  await expect(page.getByRole("list", { name: "Bindings" })).toContainText(/twice = add\(a, a\)once/);
});

test("calls: the step's edge is marked, and a click shows a function at that step", async ({ app }) => {
  await app.pickExample("Map with a known closure");
  await app.timeline.fill("4");
  await expect(app.sentence).toContainText("call map");
  await expect(app.pane("Call graph").locator(".edge.removed")).toHaveCount(1);
  await expect(app.block("Call graph", "total")).toHaveAccessibleName(/recursive/);

  await app.block("Call graph", "scale").click();
  await expect(app.pane("IR")).toContainText("fn scale");
  await expect(app.sentence).toContainText("call map");
  await app.button("Show all functions").click();
  await expect(app.pane("IR")).toContainText("fn main");
  await app.button("Next").click();
  await expect(app.pane("IR").locator(".line.removed").first()).toContainText("fn map");
  await expect(app.pane("IR").locator(".line:not(.removed)")).toHaveCount(0);
});

test("a number-valued option changes what a pass does", async ({ app, page }) => {
  await app.pickExample("An array of pairs");
  await app.button("deep-flatten").click();
  await page.getByLabel("max-width").fill("1");
  await page.keyboard.press("Enter");
  await expect(app.button(/^deep-flatten max-width=1$/)).toBeVisible();
  await app.settled();
  await app.button("To the end").click();
  await expect(app.pane("Memory layout").locator(".pointer")).toHaveCount(2);
  await expect(app.pane("Memory layout").locator(".after")).toHaveCount(0);
});

test("declarations are highlighted, but Bril's variables of the same names are not", async ({ app }) => {
  await app.load(OBJECTS);
  await expect(app.editor.locator(".token-keyword").first()).toHaveText("data");
  await expect(app.editor.locator(".token-type").first()).toHaveText("Option");
  await app.load("@main {\n  data: int = const 1;\n  print data data;\n}\n");
  await expect(app.editor.locator(".token-keyword")).toHaveText(["const"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("the memory layouts fit, and values picked in the IR show their chain", async ({ app }) => {
    await app.pickExample("An array of pairs");
    await expect(app.pane("Memory layout").locator(".after svg")).toBeInViewport({ ratio: 0.9 });
    await app.pickExample("Lists that never meet");
    await app.value("prices").tap();
    await app.value("dearer").tap();
    await app.button("Flow").tap();
    await expect(app.chain).toBeInViewport();
  });
});
