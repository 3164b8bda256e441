import { expect, test } from "./playground";

test("a remark marks the path in the way, and adds the pass that helps", async ({ app, page }) => {
  await app.pickExample("Hoisting from a loop");
  await page.keyboard.press("End");
  await expect(app.sentence).toContainText("stays in the loop of head");
  await expect(app.pane("IR").locator(".obstacle")).toHaveText([/br lt\(guest, guests\)/]);
  await expect(app.pane("Control flow").locator(".edge.obstacle")).toHaveCount(1);

  await app.button("Run rotate first").click();
  await expect(app.passNames).toHaveText(["rotate", "licm"]);
  await app.settled();
  await app.timeline.press("End");
  await expect(app.sentence).toContainText("is sure to run, so it moves before the loop");
  await expect(app.button("Run rotate first")).toBeHidden();
});

for (const [title, cell] of [
  ["Which accesses can meet", "may alias"],
  ["Induction variables", "grows by"],
] as const) {
  test(`"${title}" fills a table of facts`, async ({ app, page }) => {
    await app.pickExample(title);
    await page.keyboard.press("End");
    await expect(app.pane("Facts").getByRole("columnheader", { name: cell })).toBeVisible();
  });
}
