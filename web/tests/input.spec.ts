import { expect, test } from "./playground";
import { BRIL, BRIL_JSON, DIAMOND } from "./programs";

for (const [format, text, output] of [
  ["IR", DIAMOND, "6 1 6 3"],
  ["Bril", BRIL, "42 10"],
  ["Bril JSON", BRIL_JSON, "9007199254740993"],
]) {
  test(`pasted ${format} is recognised, traced and run`, async ({ app, page }) => {
    await app.load(text);
    await expect(page.getByLabel("Format").locator(":checked")).toHaveText(`Auto: ${format}`);
    await app.expectStep(1);
    await app.button("Run").click();
    await page.keyboard.press("End");
    await app.expectStep(await app.stepCount());
    await app.settled();
    await expect(app.pane("Run").locator("pre")).toHaveText([output, output]);
    await expect(app.verdict).toContainText("Same output");
  });
}

test("a new program drops the old one's format, arguments and function", async ({ app, page }) => {
  await app.load(BRIL);
  await page.getByLabel("Format").selectOption("bril");
  await page.getByLabel("Function").selectOption("double");
  await app.button("Run").click();
  await page.getByLabel("Arguments").fill("99");
  await app.load(DIAMOND);
  await expect(page.getByLabel("Arguments")).toHaveValue("4");
  await expect(app.block("Control flow", "head")).toBeVisible();
  await app.expectStep(1);
});

test("an error is shown in place, over the last good result, until it is mended", async ({ app, page }) => {
  await app.load(DIAMOND);
  await app.paste(DIAMOND.replace("body, exit", "body, exti"));
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(/8:\d+.*exti.*exit/);
  await expect(page.locator(".cm-lintRange-error")).toHaveText("exti");
  await expect(page.locator(".views")).toHaveCSS("filter", "grayscale(1)");
  await expect(app.block("Control flow", "head")).toBeVisible();
  await expect(app.verdict).toContainText("Not compared");

  await app.button("Show me").click();
  await expect(app.editor).toBeFocused();
  for (const _ of "exti") await page.keyboard.press("Delete");
  await page.keyboard.type("exit");
  await expect(page.locator(".views")).toHaveCSS("filter", "none");
  await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
  await expect(app.verdict).toContainText("Same output");
});

test("typing keeps the user's place", async ({ app, page }) => {
  await app.timeline.fill("4");
  await app.expectStep(4);
  const sentence = await app.sentence.innerText();
  await app.editor.focus();
  await page.keyboard.insertText(
    "fn first() -> i64 {\nentry:\n  x = add(1, 2)\n  y = add(x, 1)\n  ret y\n}\n",
  );
  await expect(page.getByLabel("Function")).toBeVisible();
  await app.settled();
  await expect(app.sentence).toHaveText(sentence);
});

test("a file can be opened or dropped", async ({ app, page }) => {
  const chooser = page.waitForEvent("filechooser");
  await app.button("Open").click();
  const buffer = Buffer.from(BRIL.replaceAll("\n", "\r\n"));
  await (await chooser).setFiles({ name: "double.bril", mimeType: "text/plain", buffer });
  await expect(page.getByLabel("Format")).toHaveValue("bril");
  await expect(page.getByLabel("Function")).toContainText("double");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "diamond.txt"));
    return transfer;
  }, DIAMOND);
  await app.editor.dispatchEvent("drop", { dataTransfer });
  await expect(app.block("Control flow", "head")).toBeVisible();
  await expect(app.editor).not.toContainText("double");
});

test("text pasted outside the editor opens too", async ({ app, page }) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), BRIL);
  await app.sentence.click();
  await page.keyboard.press("ControlOrMeta+v");
  await expect(app.editor).toContainText("@double");
});

test("markup in a name stays text", async ({ app, page }) => {
  await app.load(`fn main() {\n"<img src=x>":\n  "<i>a</i>" = add(1, 2)\n  print("<i>a</i>")\n  ret\n}\n`);
  await expect(app.sentence).toContainText("<i>a</i>");
  await expect(app.pane("Control flow")).toContainText("<img src=x>");
  await expect(page.locator("i, img[src=x]")).toHaveCount(0);
});
