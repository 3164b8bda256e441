import { expect, test } from "./playground";
import { BRIL, DIAMOND } from "./programs";

test("a first visit shows a rewrite, marked in the IR and the graph", async ({ app }) => {
  await expect(app.pane("Step")).toContainText("rewrite");
  await expect(app.pane("IR").locator(".line.added .sign").first()).toHaveText("+");
  await expect(app.pane("Control flow").locator(".row.added").first()).toBeInViewport();
  const sentence = await app.sentence.innerText();
  await app.button("Next").click();
  await expect(app.sentence).not.toHaveText(sentence);
  await app.button("Back").click();
  await expect(app.sentence).toHaveText(sentence);
});

test("keys step, and no press is lost", async ({ app, page }) => {
  await page.keyboard.press("Home");
  await app.expectStep(0);
  await page.evaluate(() => {
    for (let i = 0; i < 6; i++) dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  });
  await app.expectStep(6);
  await page.keyboard.press("ArrowLeft");
  await app.expectStep(5);
  await page.keyboard.press("End");
  await app.expectStep(await app.stepCount());
  await expect(app.button("Next")).toBeDisabled();
});

test("the editor keeps its arrow keys", async ({ app, page }) => {
  await app.timeline.fill("2");
  await app.editor.focus();
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  await app.expectStep(3);
});

test("stepping by pass lands on each pass's first step", async ({ app, page }) => {
  await app.load(DIAMOND, "ssa,fold");
  const pass = app.pane("Step").locator(".pass-name");
  await expect(pass).toHaveText("ssa");
  await app.button("Next pass").click();
  await expect(pass).toHaveText("fold");
  await page.keyboard.press("Shift+ArrowLeft");
  await app.expectStep(1);
});

test("play advances until it is paused", async ({ app, page }) => {
  await page.clock.install();
  await app.timeline.fill("1");
  await app.button("Play").click();
  await app.expectStep(2);
  await page.clock.runFor(2500);
  await app.button("Pause").click();
  const reached = Number(await app.timeline.inputValue());
  expect(reached).toBeGreaterThanOrEqual(4);
  await page.clock.runFor(5000);
  await app.expectStep(reached);
});

test("the timeline scrubs", async ({ app, page }) => {
  const { x, y, width } = (await app.timeline.boundingBox()) ?? { x: 0, y: 0, width: 0 };
  await page.mouse.move(x + width / 2, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width, y + 20, { steps: 8 });
  await app.expectStep(await app.stepCount());
  await page.mouse.move(x, y + 20, { steps: 8 });
  await app.expectStep(0);
});

test("hidden steps are offered, and bring their facts", async ({ app }) => {
  await app.load(DIAMOND, "dominators");
  await app.button("Show analysis steps").click();
  await expect(app.sentence).toContainText("Press Next");
  await app.button("Next").click();
  await app.button("Next").click();
  await expect(app.pane("Facts").locator("mark")).toBeVisible();
});

test("remarks can be hidden", async ({ app, page }) => {
  await app.pickExample("Computing it once");
  const all = await app.stepCount();
  await page.getByLabel("Remarks").uncheck();
  await expect.poll(() => app.stepCount()).toBeLessThan(all);
});

test("the timeline narrows to one function", async ({ app, page }) => {
  await app.load(BRIL);
  const all = await app.stepCount();
  await page.getByLabel("Function").selectOption("double");
  await expect(app.pane("IR")).toContainText("fn double");
  await expect(app.pane("Step")).toContainText("in double");
  expect(await app.stepCount()).toBeLessThan(all);
});

test("the step's line stays in view when the facts take half of the room", async ({ app, page }) => {
  const prints = "  print(n)\n".repeat(20);
  await app.load(`fn main(n: i64) {\nentry:\n${prints}  last = add(n, n)\n  print(last)\n  ret\n}\n`, "sccp");
  await page.getByLabel("Analysis", { exact: true }).check();
  await expect.poll(() => app.stepCount()).toBeGreaterThan(0);
  await app.button("To the end").click();
  await expect(app.pane("Facts")).toBeVisible();
  await expect(app.pane("IR").locator(".line.cited", { hasText: "last" })).toBeInViewport({ ratio: 0.5 });
});
