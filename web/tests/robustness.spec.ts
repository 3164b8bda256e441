import { expect, faults, test } from "./playground";
import { chain, DIAMOND } from "./programs";

test("100,000 instructions can be stepped, with only the visible part drawn", async ({ app, page }) => {
  test.slow();
  await app.setPipeline("fold,gvn");
  await app.paste(chain(10_000));
  await expect(app.position).toHaveText(/^Step 1 of \d\d,\d{3}/, { timeout: 60_000 });
  await page.keyboard.press("End");
  await expect(app.sentence).toContainText("9999");
  await expect(app.pane("IR").locator(".line.removed").first()).toBeInViewport();
  await expect(app.block("Control flow", "b9999")).toBeInViewport();
  expect(await page.locator("*").count()).toBeLessThan(8000);
});

test("newer text cancels the work on older text", async ({ app }) => {
  await app.paste(chain(20_000));
  await expect(app.pane("Step").locator(".working")).toBeAttached();
  await app.load(DIAMOND);
  await expect(app.block("Control flow", "head")).toBeVisible();
  await app.expectStep(1);
});

test("a crashed worker is replaced, and the text stays", async ({ app, page }) => {
  // This leaves the starter, whose crashes only lead to the whole engine.
  await app.pickExample("Bril with memory");
  await app.load(DIAMOND);
  const breakEngine = () => {
    TextEncoder.prototype.encodeInto = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  };
  for (const worker of page.workers()) await worker.evaluate(breakEngine);
  await app.append("# é");
  await expect(app.sentence).toContainText("The engine failed");
  await expect(app.editor).toContainText("picked");
  await app.button("Try again").click();
  await expect(app.sentence).not.toContainText("The engine failed");
  await app.button("Next").click();
  await app.expectStep(2);
});

for (const ending of ["Stop", "the watchdog"]) {
  test(`a stuck worker is ended by ${ending}, and replaced`, async ({ app, page }) => {
    await app.load(DIAMOND);
    await page.clock.install();
    const hangEngine = () => {
      TextEncoder.prototype.encodeInto = () => {
        console.log("stuck");
        for (;;);
      };
    };
    const [_tools, tracer] = page.workers();
    await tracer.evaluate(hangEngine);
    const stuck = page.waitForEvent("console");
    await app.append("# é");
    await stuck;
    if (ending === "Stop") await app.pane("Step").getByRole("button", { name: "Stop" }).click();
    else await page.clock.fastForward("02:01");
    await expect(app.sentence).toContainText("Your text is safe");
    await expect(page.locator(".views")).toHaveCSS("filter", "grayscale(1)");
    await expect(app.verdict).toContainText("Not compared");
    await app.button("Try again").click();
    await expect(app.verdict).toContainText("Same output");
    await expect(app.editor).toContainText("# é");
  });
}

test("a draft that does not fit in storage is reported, and kept until the tab closes", async ({
  app,
  page,
}) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage[size] = "x".repeat(size);
      } catch {}
    }
  });
  await app.load(DIAMOND);
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await app.pickExample("A dead cycle");
  await app.button("Back to your draft").click();
  await expect(app.editor).toContainText("picked");

  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
  await (await question).dismiss();
});

test("the policy stops injected scripts, styles and requests, and the tests notice", async ({
  app,
  page,
}) => {
  await page.evaluate(async () => {
    const inject = (tag: string, textContent: string) =>
      document.head.append(Object.assign(document.createElement(tag), { textContent }));
    inject("script", "document.title = 'changed'");
    inject("style", "body { display: none }");
    setTimeout("document.title = 'changed'");
    await fetch("data:,elsewhere").catch(() => {});
  });
  await expect
    .poll(() => faults.toSorted())
    .toEqual([
      "connect-src forbids data",
      "script-src forbids eval",
      "script-src-elem forbids inline",
      "style-src-elem forbids inline",
    ]);
  faults.length = 0;
  await expect(page).toHaveTitle(/Passwalk/);
  await expect(app.editor).toBeVisible();
});
