import { expect, test } from "./playground";

test("lvn fills its table of values", async ({ app, page }) => {
  await app.pickExample("Local value numbering");
  for (let rank = 2; rank <= 8; rank++) {
    await page.keyboard.press("ArrowRight");
    await app.expectStep(rank);
  }
  const facts = app.pane("Facts");
  await expect(facts.getByRole("columnheader", { name: "assigned to" })).toBeVisible();
  await expect(facts.getByRole("row").filter({ hasText: "add of 1, 2" })).toContainText("t, u");
});

test("what tdce keeps, it offers to dce", async ({ app, page }) => {
  await app.pickExample("Trivially dead code");
  await page.keyboard.press("End");
  await expect(app.sentence).toContainText("any read counts");
  await app.button("Run dce first").click();
  await expect(app.passNames).toHaveText(["dce", "tdce"]);
});
