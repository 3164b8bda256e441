import { expect, test } from "./playground";

test("a pasted figure is recognised, and runs", async ({ app }) => {
  await app.load("(1) i := 0\n(2) i := i + 2\n(3) if i ≤ 5 goto (2)\n(4) print i\n", "ssa");
  await expect(app.pane("Source")).toContainText("Auto: Textbook");
  await expect(app.block("Control flow", "B2")).toBeVisible();
  await expect(app.verdict).toContainText("Same output");
});

test("blocks are faint until they are formed", async ({ app, page }) => {
  await app.pickExample("Leaders and blocks");
  await expect(app.sentence).toContainText("(1) count = 0 is the first statement");
  await expect(app.block("Control flow", "B3")).toHaveClass(/faint/);
  await page.keyboard.press("End");
  await expect(app.pane("Facts")).toContainText("Basic blocks");
  await expect(app.pane("Control flow").locator(".faint")).toHaveCount(0);
});

test("a visit changes the worklist, the table and the block", async ({ app }) => {
  await app.pickExample("Live variables");
  await expect(app.pane("Facts")).toContainText("worklist: [B5, B4, B3, B6, B2, B1]");
  await app.button("Next").click();
  await expect(app.pane("Facts")).toContainText("worklist: [B4, B3, B6, B2, B1]");
  await expect(app.pane("Facts").locator("mark")).toHaveText(["∅", "{n, x}"]);
  await expect(app.block("Control flow", "B5").locator(".fact")).toHaveText(["in: {n, x}", "out: ∅"]);
});

test("tables are copied and saved", async ({ app, page }) => {
  await app.pickExample("Reaching definitions");
  await app.button("Copy the tables as Markdown").click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toContain("| gen | kill | out 0 |\n");
  await app.command("Export");
  expect(String(await app.saved("Finished tables as LaTeX"))).toContain("& in 2 & out 2");
});

test("a path shows why a block does not dominate, and a link keeps it", async ({ app }) => {
  await app.pickExample("Dominators as shrinking sets");
  await app.block("Dominator tree", "B5").click();
  await app.pane("Selection").getByRole("combobox").selectOption("B2");
  await expect(app.pane("Selection")).toContainText("the path B0 → B1 → B4 → B5 avoids it");
  const link = await app.share();
  await app.open();
  await app.open(link);
  await expect(app.block("Control flow", "B2")).toHaveClass(/avoided/);
  await expect(app.pane("Control flow").locator(".edge.path")).toHaveCount(3);
});

test("post-dominators bring their tree", async ({ app, page }) => {
  await app.pickExample("Control dependence");
  await expect(app.block("Post-dominator tree", "(end)")).toBeVisible();
  await page.keyboard.press("End");
  await expect(app.block("Control flow", "B3")).toContainText("depends on: B2");
});

test("with analysis steps shown, ssa offers its tables", async ({ app, page }) => {
  await app.pickExample("An irreducible loop");
  await page.keyboard.press("End");
  await app.button("Step through the tables of ssa").click();
  await app.settled();
  await page.keyboard.press("End");
  await expect(async () => {
    await page.keyboard.press("ArrowLeft");
    await expect(app.pane("Facts")).toContainText("Renaming stacks", { timeout: 500 });
  }).toPass();
});
