import type { FrameLocator, Page } from "@playwright/test";
import { expect, Playground, test } from "./playground";
import { BRIL, chain } from "./programs";

/** Course notes with the Share dialog's HTML far down, on the page's own origin, where storage is shared. */
async function embed(app: Playground, notes: Page): Promise<FrameLocator> {
  await app.button("Share").click();
  const field = app.page.getByRole("textbox", { name: "HTML to embed" });
  await expect(field).toHaveValue(/<iframe.*loading="lazy"/);
  const gap = '<div style="height: 1500px"></div>';
  const body = `<!doctype html><body style="width: 800px">${gap}${await field.inputValue()}${gap}`;
  await app.button("Close").click();
  await notes.route("**/notes.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await notes.goto("./notes.html");
  return notes.frameLocator("iframe");
}

test("an embed starts when it is seen, and leads back to the full page with its state", async ({
  app,
  context,
}) => {
  const notes = await context.newPage();
  const frame = await embed(app, notes);
  await expect(frame.locator(".app")).toBeAttached();
  expect(notes.workers()).toEqual([]);
  await notes.evaluate(() => scrollTo(0, 1450));
  await expect(frame.locator(".position")).toHaveText(/^Step 1 of/);
  await expect(frame.getByRole("region", { name: "Source" })).toBeHidden();

  const way = frame.getByRole("link", { name: "Open in Passwalk" });
  await expect(way).not.toHaveAttribute("href", /^\//);
  const first = await way.getAttribute("href");
  await frame.getByRole("button", { name: "Next", exact: true }).click();
  await expect(way).not.toHaveAttribute("href", first ?? "");
  const [opened] = await Promise.all([context.waitForEvent("page"), way.click()]);
  const full = new Playground(opened);
  await full.expectStep(2);
  await expect(full.editor).toContainText("Sums areas");
  await expect(full.button("Share")).toBeVisible();
});

test("an embed neither shows nor changes the drafts, and leaves scrolling to its host", async ({
  app,
  page,
}) => {
  await app.load(chain(30), "gvn");
  const frame = await embed(app, page);
  const stored = () => page.evaluate(() => JSON.stringify([localStorage, sessionStorage]));
  const scrolled = () => page.evaluate(() => scrollY);
  const before = await stored();
  expect(before).toContain("b29");

  await page.evaluate(() => scrollTo(0, 1000));
  await expect(frame.locator(".position")).toBeVisible();
  // A real click would first scroll to the button. The current pass is then revealed, below the fold.
  for (const name of ["Source", "Passes", "Next"])
    await frame.getByRole("button", { name, exact: true }).dispatchEvent("click");
  await expect(frame.locator(".position")).toHaveText(/^Step 2 of/);
  expect(await scrolled()).toBe(1000);

  await page.evaluate(() => scrollTo(0, 1300));
  const camera = frame.locator(".cfg .camera");
  const place = await camera.getAttribute("style");
  for (const part of [".cfg .canvas", ".listing"]) {
    const from = await scrolled();
    await frame.locator(part).hover();
    await page.mouse.wheel(0, 40);
    await expect.poll(scrolled).toBe(from + 40);
  }
  await expect(camera).toHaveAttribute("style", place ?? "");

  const editor = frame.getByRole("textbox", { name: "Source text" });
  // Chromium would carry the replaced text's style over in an attribute, which the policy refuses.
  for (const key of ["ControlOrMeta+a", "Delete"]) await editor.press(key);
  await editor.fill(BRIL);
  await expect(frame.getByLabel("Format")).toContainText("Auto: Bril");
  await expect(frame.getByText("your draft")).toHaveCount(0);
  await page.reload();
  expect(await stored()).toBe(before);
});

test("presenting has large type and a remote's keys, and is part of the link", async ({
  app,
  page,
  context,
}) => {
  const size = (of: Playground) =>
    of
      .pane("IR")
      .locator(".line")
      .first()
      .evaluate((line) => Number.parseFloat(getComputedStyle(line).fontSize));
  const usual = await size(app);
  await app.command("Present");
  await expect(app.editor).toBeHidden();
  expect(await size(app)).toBeGreaterThan(1.4 * usual);
  await page.keyboard.press("PageDown");
  await app.expectStep(2);
  await expect(app.button("Next")).toBeInViewport({ ratio: 1 });

  const other = new Playground(await context.newPage());
  await other.open(await app.share());
  expect(await size(other)).toBe(await size(app));
  await page.keyboard.press("Escape");
  await expect(app.editor).toBeVisible();
  expect(await size(app)).toBe(usual);
});

test("predicting hides the next step, judges guesses, and is part of the link", async ({
  app,
  page,
  context,
}) => {
  await app.setPipeline("gvn,dce");
  await page.keyboard.press("Home");
  await app.expectStep(0);
  await app.command("Predict each step");
  await expect(app.sentence).toContainText("Where will gvn rewrite the program?");
  await expect(page.locator(".app :is(.added, .removed, .changed, .cited, .from-step)")).toHaveCount(0);
  await app.pane("IR").getByRole("button", { name: "print(side)" }).click();
  await expect(app.pane("Step")).toContainText("Not print(side). Try again.");
  await app.pane("IR").getByRole("button", { name: "b = mul(side, i)" }).press("Enter");
  await app.expectStep(1);
  await expect(app.pane("Step")).toContainText("Right · 0 of 1 at the first try");

  await app.button("Next").click();
  await expect(app.sentence).toContainText("Where will dce");
  const other = new Playground(await context.newPage());
  await other.open(await app.share());
  await expect(other.sentence).toContainText("Where will dce");
  await other.button("Show me").click();
  await other.expectStep(2);

  await app.block("Control flow", "next").click();
  await expect(app.pane("Step")).toContainText("Right · 1 of 2 at the first try");
  await expect(app.sentence).toContainText("spare");
});

test("the page prints its sentence and whole views, in light colours, with no controls", async ({
  app,
  page,
}) => {
  for (let time = 0; time < 5; time++) await app.button("Zoom in").click();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  await expect(page.locator(".block")).toHaveCount(6);
  await expect(app.sentence).toBeVisible();
  await expect(app.button("Next")).toBeHidden();
  await expect(app.editor).toBeHidden();
  await expect(app.pane("IR")).toHaveCSS("background-color", "rgb(255, 254, 251)");
  const cutOff = () =>
    page.evaluate(() =>
      [...document.querySelectorAll(".line, .block")]
        .filter((part) => {
          const [inner, outer] = [part, part.closest(".pane") as Element].map((each) =>
            each.getBoundingClientRect(),
          );
          return (
            inner.width === 0 || inner.bottom > outer.bottom || inner.right > outer.right || inner.x < outer.x
          );
        })
        .map((part) => part.textContent),
    );
  await expect.poll(cutOff).toEqual([]);
  expect((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(1);
});
