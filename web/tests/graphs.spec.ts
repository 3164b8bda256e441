import { expect, test } from "./playground";
import { DIAMOND } from "./programs";

test.beforeEach(async ({ app, page }) => {
  await app.load(DIAMOND);
  await page.keyboard.press("Home");
  await app.expectStep(0);
});

test("a selected block marks its relations in every pane", async ({ app, page }) => {
  await app.block("Dominator tree", "body").click();
  for (const pane of ["Control flow", "Dominator tree", "IR"]) {
    await expect(app.block(pane, "body")).toHaveAttribute("aria-pressed", "true");
    await expect(app.block(pane, "entry").locator(".glyph")).toHaveClass(/dominator/);
    await expect(app.block(pane, "head").locator(".glyph")).toHaveClass([/dominator/, /frontier/]);
    await expect(app.block(pane, "left").locator(".glyph")).toHaveClass(/dominated/);
    await expect(app.block(pane, "exit").locator(".glyph")).toHaveCount(0);
  }
  await expect(app.editor.locator(".selected").last()).toContainText("left, right");
  await expect(app.pane("Selection")).toContainText("its frontier");
  await page.keyboard.press("Escape");
  await expect(page.locator(".glyph")).toHaveCount(0);
});

test("a block is selected from the IR, the source, the graph or the keyboard", async ({ app, page }) => {
  const selected = app.pane("Dominator tree").locator(".block.selected");
  await app.block("IR", "left").click();
  await expect(selected).toHaveAttribute("data-block", "left");
  await page.locator(".cm-lineNumbers").getByText("15", { exact: true }).click();
  await expect(selected).toHaveAttribute("data-block", "right");
  await app.block("Control flow", "body").click();
  await expect(selected).toHaveAttribute("data-block", "body");
  await app.block("Control flow", "entry").focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect(selected).toHaveAttribute("data-block", "head");
});

test("the graph has labelled branches and a back edge, and pans, zooms and fits", async ({ app, page }) => {
  const graph = app.pane("Control flow");
  await expect(graph.locator(".edge.back")).toHaveCount(1);
  await expect(graph.locator(".edge text")).toHaveCount(4);

  const entry = app.block("Control flow", "entry");
  const width = async () => (await entry.boundingBox())?.width ?? 0;
  const before = await width();
  await graph.getByRole("button", { name: "Zoom in" }).click();
  await expect.poll(width).toBeGreaterThan(before * 1.2);

  await app.block("Control flow", "body").hover();
  await page.mouse.down();
  await page.mouse.move(900, 0, { steps: 4 });
  await page.mouse.up();
  await expect(entry).not.toBeInViewport();
  await graph.getByRole("button", { name: "Fit" }).click();
  for (const block of await graph.locator(".block").all())
    await expect(block).toBeInViewport({ ratio: 0.99 });
});

test("view settings change how the program is drawn", async ({ app, page }) => {
  await page.getByLabel("φ form").check();
  await expect(app.pane("IR")).toContainText("i = φ(");
  await page.getByLabel("Names only").check();
  await expect(app.pane("Control flow").locator(".row")).toHaveCount(0);
});
