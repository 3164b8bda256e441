import { expect, test } from "./playground";
import { DIAMOND, ENDLESS } from "./programs";

test("the run follows the arguments, and counts instructions", async ({ app, page }) => {
  await app.load(DIAMOND);
  await app.verdict.click();
  await page.getByLabel("Arguments").fill("2");
  await expect(app.pane("Run").locator("pre")).toHaveText(["6 1", "6 1"]);
  await app.button("To the end").click();
  await expect(async () => {
    const [before, now] = (await app.verdict.innerText()).match(/\d+/g) ?? [];
    expect(Number(now)).toBeLessThan(Number(before));
  }).toPass();
});

test("nothing is called the same when nothing ran", async ({ app, page }) => {
  await app.verdict.click();
  await page.getByLabel("Arguments").fill("many");
  await expect(app.verdict).toContainText("Not compared");
  await expect(app.pane("Run").locator(".summary")).toContainText("many");

  await app.load("fn helper() -> i64 {\nentry:\n  ret add(1, 2)\n}\n");
  await expect(app.verdict).toContainText("Not compared");
  await expect(app.pane("Run").locator(".summary")).toContainText("main");
});

test("a fault is located", async ({ app }) => {
  await app.load("# ARGS: 0\nfn main(n: i64) {\nentry:\n  print(div(1, n))\n  ret\n}\n");
  await app.verdict.click();
  await expect(app.pane("Run").locator(".error").first()).toContainText(/Line 4.*zero/);
  await expect(app.verdict).toContainText("Not compared");
});

test("an endless run does not hold up stepping, and can be stopped", async ({ app }) => {
  await app.verdict.click();
  await app.paste(ENDLESS);
  await expect(app.block("Control flow", "spin")).toBeVisible();
  await app.button("Next").click();
  await app.expectStep(2);
  await expect(app.verdict).toContainText("Running");
  await expect(app.pane("Run").locator(".working")).toContainText(/\d s/);
  await app.pane("Run").getByRole("button", { name: "Stop" }).click();
  await expect(app.verdict).toContainText("Not compared");

  await app.load(DIAMOND);
  await expect(app.verdict).toContainText("Same output");
});
