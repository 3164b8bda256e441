// The main path. Unlike the other files, this one runs in Firefox.

import { expect, test } from "./playground";
import { DIAMOND } from "./programs";

test("a program is typed, stepped, run, shared and exported, and a lesson is read", async ({ app, page }) => {
  test.slow();
  expect(await page.evaluate(() => navigator.userAgent)).toContain("Firefox");
  await app.button("Next").click();
  await app.expectStep(2);
  await app.editor.click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(DIAMOND);
  await expect(app.block("Control flow", "head")).toBeVisible();
  await app.button("Next").click();
  await page.keyboard.press("ArrowRight");
  await app.expectStep(3);
  await expect(app.verdict).toContainText("Same output");
  await app.block("Control flow", "body").click();
  await expect(app.pane("Selection")).toContainText("is dominated by");

  await app.command("Export");
  await app.button("Control flow as PNG").click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("Saved step-3-control-flow.png");
  await app.button("Close").click();

  const link = await app.share();
  await app.button("Lessons").click();
  await app.button(/^Building SSA form/).click();
  await expect(app.pane("Lesson")).toContainText("Page 1 of");
  await app.button("Next").click();
  await expect(app.position).toHaveText("Your turn");
  await app.block("Control flow", "count").click();
  await expect(app.pane("Step")).toContainText("Right");

  await page.evaluate((link) => location.assign(link), link);
  await app.expectStep(3);
  await expect(app.editor).toContainText("picked");
});
