import { expect, Playground, test } from "./playground";
import { BRIL, DIAMOND } from "./programs";

test("a link reopens the same state in another browser", async ({ app, page, browser }) => {
  await app.load(`${DIAMOND}fn spare() {\nentry:\n  ret\n}\n`, "fold,ssa,gvn");
  await page.getByRole("checkbox", { name: "gvn" }).uncheck();
  await page.getByLabel("Function").selectOption("main");
  await page.getByLabel("φ form").check();
  await page.getByLabel("Remarks").check();
  await app.button("Run").click();
  await page.getByLabel("Arguments").fill("3");
  await app.settled();
  await app.timeline.fill("3");
  await app.expectStep(3);
  await app.block("Dominator tree", "body").click();
  const link = await app.share();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);

  const other = new Playground(await browser.newPage());
  await other.open(link);
  await other.expectStep(3);
  await expect(other.sentence).toHaveText(await app.sentence.innerText());
  await expect(other.editor).toContainText("picked");
  await expect(other.passNames).toHaveText(["fold", "ssa", "gvn"]);
  await expect(other.page.getByRole("checkbox", { name: "gvn" })).not.toBeChecked();
  await expect(other.page.getByLabel("Function", { exact: true })).toHaveValue("main");
  await expect(other.page.getByLabel("Arguments")).toHaveValue("3");
  await expect(other.page.getByLabel("φ form")).toBeChecked();
  await expect(other.page.getByLabel("Remarks")).toBeChecked();
  await expect(other.block("Dominator tree", "body")).toHaveAttribute("aria-pressed", "true");
  await other.page.close();
});

test("a damaged link says so, and the page still works", async ({ app, context }) => {
  const link = await app.share();
  const other = new Playground(await context.newPage());
  await other.open(link.slice(0, -20));
  await expect(other.page.getByRole("alert")).toContainText("link is damaged");
  await expect(other.verdict).toContainText("Same output");
});

test("a saved step that no longer exists is reported", async ({ app, page, context }) => {
  await app.load(DIAMOND);
  await page.goto("./icon.svg");
  await page.evaluate(() => {
    for (const [key, value] of Object.entries(localStorage)) {
      localStorage[key] = value.replace(/"rule":"[^"]+"/, '"rule":"retired"');
    }
  });
  const other = new Playground(await context.newPage());
  await other.open();
  await expect(other.page.getByRole("alert")).toContainText("no longer exists");
});

test("the draft survives a reload, on its step", async ({ app, page }) => {
  await app.load(DIAMOND);
  await app.button("Next").click();
  await app.expectStep(2);
  await page.reload();
  await expect(app.editor).toContainText("picked");
  await app.expectStep(2);
});

test("opening and editing a link keeps the draft", async ({ app, page, context }) => {
  await app.pickExample("Building SSA");
  const link = await app.share();
  await app.load(BRIL);

  await page.goto(link);
  await expect(app.editor).toContainText("Collatz");
  await app.append("# mine now");
  await expect(page).not.toHaveURL(/#/);
  await page.reload();
  await expect(app.editor).toContainText("Collatz");
  await app.button("Back to your draft").click();
  await expect(app.editor).toContainText("@double");

  await app.button(/^Examples/).click();
  await expect(page.locator(".drafts li")).toHaveCount(2);

  const other = new Playground(await context.newPage());
  await other.open(link);
  await expect(other.button("Back to your draft")).toBeVisible();
});

test("an example or a file keeps the draft", async ({ app, page }) => {
  await app.load(BRIL);
  await app.pickExample("A dead cycle");
  const file = { name: "diamond.pw", mimeType: "text/plain", buffer: Buffer.from(DIAMOND) };
  await page.locator("[type=file]").setInputFiles(file);
  await expect(app.editor).toContainText("picked");
  await app.button("Back to your draft").click();
  await expect(app.editor).toContainText("@double");
});

test("a second tab does not write over the first one's draft", async ({ app, page, context }) => {
  await app.load(BRIL);
  await page.reload();
  const other = new Playground(await context.newPage());
  await other.open();
  await other.append("# from the second tab");
  await other.page.reload();
  await app.button("Next").click();
  await page.reload();
  await other.page.reload();
  await expect(other.editor).toContainText("from the second tab");
});
