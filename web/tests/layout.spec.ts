import { expect, test } from "./playground";

test("the theme can be switched, and is remembered", async ({ app, page }) => {
  await app.command("Switch between light and dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(page.locator("html")).toHaveCSS("background-color", "rgb(18, 20, 27)");
});

test("hiding the source gives its room to the views", async ({ app }) => {
  await app.button("Source").click();
  await app.button("Passes").click();
  await expect(app.editor).toBeHidden();
  expect((await app.pane("IR").boundingBox())?.x).toBeLessThan(20);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });

  test("one pane shows at a time, and Next stays in reach", async ({ app, page }) => {
    const panes = {
      Source: "Source",
      Passes: "Passes",
      Graph: "Control flow",
      Tree: "Dominator tree",
      Run: "Run",
    };
    for (const [tab, pane] of Object.entries(panes)) {
      await app.button(tab).tap();
      await expect(app.pane(pane)).toBeInViewport({ ratio: 1 });
      await expect(page.locator(".pane")).toHaveCount(1);
      await expect(app.button("Next")).toBeInViewport({ ratio: 1 });
    }
    await expect(app.button("Share")).toBeInViewport({ ratio: 1 });
    const sentence = await app.sentence.innerText();
    await app.button("Next").tap();
    await expect(app.sentence).not.toHaveText(sentence);
  });
});
