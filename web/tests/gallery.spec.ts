import manifest from "../examples/manifest.json" with { type: "json" };
import { expect, test } from "./playground";

for (const { title } of manifest) {
  test(`the example "${title}" has steps and keeps its output`, async ({ app, page }) => {
    await app.pickExample(title);
    await expect(app.position).toHaveText(/^Step \d+ of/);
    expect(await app.stepCount()).toBeGreaterThan(1);
    await page.keyboard.press("End");
    await app.expectStep(await app.stepCount());
    await app.settled();
    await expect(app.verdict).toContainText("Same output");
  });
}
