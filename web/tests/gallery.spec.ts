import manifest from "../examples/manifest.json" with { type: "json" };
import { expect, test } from "./playground";

// Those that break a rule on purpose are in experiments.spec.ts.
for (const { title, about } of manifest.filter(({ topic }) => topic !== "Break a rule")) {
  test(`the example "${title}" has steps and gets its verdict`, async ({ app, page }) => {
    await app.pickExample(title);
    await expect(app.position).toHaveText(/^Step \d+ of/);
    expect(await app.stepCount()).toBeGreaterThan(1);
    await page.keyboard.press("End");
    await app.expectStep(await app.stepCount());
    await app.settled();
    await expect(app.verdict).toContainText(about.startsWith("Rejected") ? "Borrow error" : "Same output");
  });
}
