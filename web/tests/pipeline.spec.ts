import { expect, test } from "./playground";
import { DIAMOND } from "./programs";

test("a pass that is switched off loses its steps, and gets them back", async ({ app, page }) => {
  await app.load(DIAMOND, "ssa,fold");
  const all = await app.stepCount();
  const own = Number(await app.button(/rewrites? by fold/).innerText());
  await app.button(/rewrites? by fold/).click();
  await app.expectStep(all - own + 1);

  await page.getByRole("checkbox", { name: "fold" }).uncheck();
  await expect.poll(() => app.stepCount()).toBe(all - own);
  await page.getByRole("checkbox", { name: "fold" }).check();
  await expect(app.position).toHaveText(`Step ${all - own + 1} of ${all}`);
});

test("passes move by button and by dragging, into and out of a repeat", async ({ app, page }) => {
  await app.load(DIAMOND, "ssa,repeat(fold),dce");
  await app.button("Move dce up").click();
  await expect(page.locator("[data-pass=repeat] [data-pass]")).toHaveText([/fold/, /dce/]);
  await expect(app.button("Move dce up")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(app.passNames).toHaveText(["ssa", "repeat", "dce", "fold"]);

  await app.passNames.last().dragTo(app.passNames.first());
  await expect(app.passNames).toHaveText(["fold", "ssa", "repeat", "dce"]);
  await expect(page.locator(".segment").first()).toHaveText("fold");
  await expect(app.pane("Step").locator(".pass-name")).toHaveText("ssa");
});

test("a pass is added, repeated with an option, and removed", async ({ app, page }) => {
  await app.load(DIAMOND, "ssa");
  await app.button("Add pass").click();
  await app.button(/^fold/).click();
  await app.button("fold").click();
  await app.button("Repeat").click();
  await expect(page.locator("[data-pass=repeat] .tally").first()).toHaveText("2 rounds");

  await app.button("repeat").click();
  await page.getByRole("spinbutton").fill("1");
  await page.keyboard.press("Enter");
  await expect(page.locator("[data-pass=repeat] .tally").first()).toHaveText("1 round");
  await app.button("Remove").click();
  await expect(app.passNames).toHaveText(["ssa"]);
});

test("an idle pass says why, and offers the pass that unlocks it", async ({ app }) => {
  const text = "fn main() {\n  var x: i64\nentry:\n  x = 1\n  x = add(x, 2)\n  print(x)\n  ret\n}\n";
  await app.load(text, "sccp");
  await app.button("0 · why did sccp do nothing?").click();
  await app.button("Run ssa first").click();
  await expect(app.passNames).toHaveText(["ssa", "sccp"]);
  await expect(app.button(/rewrites? by sccp/)).toBeVisible();
});

test("a mistyped pipeline is explained", async ({ app, page }) => {
  await app.button("As text").click();
  const field = page.getByRole("textbox", { name: "Pipeline" });
  await expect(field).toHaveValue(/ssa/);
  await field.fill("ssa,gnv");
  await field.press("Enter");
  await expect(page.getByRole("alert")).toContainText("gnv");
});

test("a long pipeline scrolls to the pass that is being stepped", async ({ app, page }) => {
  await app.load(DIAMOND, `ssa,${"gvn,".repeat(14)}fold`);
  await page.keyboard.press("End");
  await expect(page.locator("[data-pass=fold] [aria-current]")).toBeInViewport();
});
