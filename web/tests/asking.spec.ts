import AxeBuilder from "@axe-core/playwright";
import { expect, type Playground, test } from "./playground";
import { SUM_OF_MULTIPLES } from "./programs";

const lineOf = (app: Playground, text: string) => app.pane("IR").locator(".line", { hasText: text }).last();

test("a click on a name gives its history, which leads to its steps and is in the link", async ({
  app,
  page,
}) => {
  await app.load(SUM_OF_MULTIPLES, "fold,ssa");
  await page.keyboard.press("Home");
  await app.expectStep(0);
  await lineOf(app, "two = add")
    .locator(".text")
    .click({ position: { x: 26, y: 8 } });
  const history = app.pane("History");
  await expect(history.getByRole("heading").first()).toHaveText("two in main");
  await expect(history).toContainText("From line 6: two = add(1, 1)");
  await expect(history.locator(".fate")).toContainText("fold removes it.");
  await history.getByRole("button", { name: /has only constant operands/ }).click();
  await app.expectStep(1);
  await expect(app.pane("IR").locator(".followed")).toContainText("two = add(1, 1)");

  const link = await app.share();
  await app.pickExample("A first walk");
  await expect(history).toBeHidden();
  await app.open(link);
  await expect(history.getByRole("heading").first()).toHaveText("two in main");
});

test("the keyboard reaches an instruction, and remarks say why it is still here", async ({ app, page }) => {
  await app.load(SUM_OF_MULTIPLES, "dce");
  await app.pane("IR").locator(".listing").focus();
  for (let line = 0; line < 4; line++) await page.keyboard.press("ArrowDown");
  await expect(lineOf(app, "total = 0")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.pane("History")).toContainText("Why is this still here?");
  await app
    .pane("History")
    .getByRole("button", { name: /Every assignment to total stays/ })
    .click();
  await expect(app.sentence).toContainText("Every assignment to total stays");
  await page.keyboard.press("Escape");
  await expect(app.pane("History")).toBeHidden();
});

test("a search narrows the timeline by pass, rule, function and value", async ({ app, page }) => {
  await app.load(SUM_OF_MULTIPLES, "fold,ssa,inline");
  const all = await app.stepCount();
  await page.keyboard.press("/");
  const field = page.getByRole("searchbox", { name: "Find steps" });
  await expect(field).toBeFocused();
  const found = app.pane("Find").getByRole("listitem");
  const searches = {
    "pass:fold": /constant operands/,
    "rule:place-phi": /dominance frontier/,
    "fn:times": /times/,
    "ssa value:scaled": /gets a name of its own/,
  };
  for (const [search, sentence] of Object.entries(searches)) {
    await field.fill(search);
    await expect(found).toHaveText([sentence]);
  }
  await field.press("Enter");
  await expect(app.position).toHaveText("Step 1 of 1");

  await app.button("Close Find").click();
  await app.open(await app.share());
  await expect(app.position).toHaveText("Step 1 of 1");
  await app.button("Show all steps").click();
  await expect(app.timeline).toHaveAttribute("max", `${all}`);
});

test("passes that did nothing fold away", async ({ app }) => {
  await app.load(SUM_OF_MULTIPLES, "gvn,fold,split-types,ssa");
  await app.button("Fold away 2 that did nothing").click();
  await expect(app.passNames).toHaveText(["fold", "ssa"]);
  await app.button("Show 2 that did nothing").click();
  await expect(app.passNames).toHaveCount(4);
});

test("the chart shows size and executed instructions along the timeline", async ({ app, page }) => {
  await app.load(SUM_OF_MULTIPLES, "fold,ssa,copy-prop");
  await app.command("Chart");
  const chart = page.getByRole("figure", { name: "Size and executed instructions" });
  await expect(chart.locator("span.size")).toHaveText("size 13 → 11 (12 here)");
  await expect(chart.locator("span.executed")).toHaveText("executed 31 → 29 (30 here)");
  await expect(chart.locator("path.size")).toHaveAttribute("d", /^M0 0H1V0\.07/);
});

test("a run is stepped through on the graph, with its values and block counts", async ({ app, page }) => {
  await app.load(SUM_OF_MULTIPLES, "fold");
  await page.keyboard.press("Home");
  await app.command("Step through the run");
  const [run, count] = [
    app.pane("Execute"),
    (block: string) => app.block("Control flow", block).locator(".times"),
  ];
  await expect(count("head")).toHaveText("×4");
  await expect(run.locator(".printed")).toHaveText("6");

  await app.button("Start of the run").click();
  await expect(run.locator(".place")).toHaveText("Next, in entry of main: total = 0");
  await page.keyboard.press("Shift+ArrowRight");
  await expect(count("head")).toHaveText("▸ ×1");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await expect(run.locator(".place")).toContainText("of times ← main");
  await expect(app.pane("IR").locator(".next")).toContainText("product = mul(a, b)");
  await expect(run.getByRole("row")).toHaveText(["a0", "b2"]);
  await app.expectStep(0);

  const link = await app.share();
  await app.pickExample("A first walk");
  await app.open(link);
  await expect(app.pane("Control flow").locator(".row:has(.next)")).toContainText("product = mul(a, b)");
});

test("a check that never ends does not hold up stepping, and can be stopped", async ({ app, page }) => {
  await app.setPipeline("fold");
  await app.paste("fn main() {\n print(add(1, 2))\n jump spin\nspin:\n jump spin\n}");
  await expect(app.sentence).toContainText("add(1, 2)");
  await app.command("Check every step");
  await page.keyboard.press("Home");
  await app.expectStep(0);
  await app.pane("Check").getByRole("button", { name: "Stop" }).click();
  await expect(app.pane("Check")).toContainText("It was stopped.");
});

for (const colorScheme of ["light", "dark"] as const) {
  test(`axe finds no violation in any tool, in the ${colorScheme} theme`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await app.pickExample("Merging two allocations");
    await app.button("Veto").focus();
    await app.command("Chart");
    await lineOf(app, "fee =").click();
    for (const tool of ["History", "Find", "Execute", "Check", "Compare", "Grade"]) {
      await page.locator(".inquiry").getByRole("button", { name: tool, exact: true }).click();
      await expect(app.pane(tool).locator(".tool-body")).not.toHaveAttribute("aria-busy", "true");
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(
        violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${tool} ${id}: ${html}`)),
      ).toEqual([]);
    }
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test("the open tool's tab is marked, and its close button is in reach", async ({ app }) => {
    await app.command("Grade a program");
    await expect(app.button("Grade")).not.toHaveCSS("box-shadow", "none");
    await expect(app.button("Close Grade")).toBeInViewport({ ratio: 1 });
  });
});
