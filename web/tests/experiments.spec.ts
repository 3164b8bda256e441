import manifest from "../examples/manifest.json" with { type: "json" };
import { expect, test } from "./playground";
import { SUM_OF_MULTIPLES } from "./programs";

const SUMS = "fn main() {\n  a = add(1, 2)\n  b = mul(a, 4)\n  print(b, sub(9, 2))\n}";

test("a vetoed rewrite takes what builds on it along, is in the link, and can be allowed", async ({
  app,
  page,
}) => {
  await app.load(SUMS, "repeat(fold)");
  await expect(app.position).toHaveText("Step 1 of 3");
  await page.keyboard.press("v");
  await expect(app.position).toHaveText("Step 1 of 2");
  await expect(app.sentence).toContainText("Vetoed, so this does not happen: a = add(1, 2)");

  const link = await app.share();
  await app.pickExample("A first walk");
  await app.open(link);
  await app.button("See what it changes").click();
  await expect(app.pane("This pipeline").locator(".result")).toContainText("b = mul(a, 4)");
  await expect(app.pane("The other pipeline").locator(".result")).toContainText("print(12, 7)");
  await app.button("Allow").click();
  await expect(app.position).toHaveText("Step 1 of 3");
  await expect(page.getByText("rewrite vetoed")).toBeHidden();
});

for (const { title } of manifest.filter(({ topic }) => topic === "Break a rule")) {
  test(`the check finds the wrong step of "${title}", until its condition is on`, async ({ app, page }) => {
    await app.pickExample(title);
    const banner = page.getByRole("alert").filter({ hasText: "A safety condition is off" });
    await banner.getByRole("button", { name: "Find the first wrong step" }).click();
    const outputs = app.pane("Check").locator(".output .scroller");
    await expect(outputs).toHaveCount(2);
    expect(new Set(await outputs.allTextContents()).size).toBe(2);
    await app.pane("Check").locator(".step-button").click();
    await expect(app.verdict).toContainText("Different output");

    await banner.getByRole("button", { name: "Switch it on" }).click();
    await expect(banner).toBeHidden();
    await expect(app.pane("Check")).toContainText("No wrong step found");
  });
}

test("a condition is switched off under its pass, and the check says what it tried", async ({
  app,
  page,
}) => {
  await app.pickExample("Hoisting a division");
  await app.button("Switch it on").click();
  await app.command("Check every step");
  await app.pane("Check").getByRole("textbox", { name: "Arguments" }).fill("4 100");
  await expect(app.pane("Check")).toContainText("This is a test, not a proof");
  const tried = page.getByRole("list", { name: "Arguments tried" }).getByRole("listitem");
  await expect(tried.first()).toHaveText("4 100");
  expect(await tried.count()).toBeGreaterThan(8);

  await app.pane("Passes").locator(".stage-name").click();
  await page.getByLabel("sure-to-run").selectOption("off");
  await expect(app.pane("Check")).toContainText("on 0 0, the new program faults");
});

test("two pipelines show their results, counts and first difference", async ({ app, page }) => {
  await app.load(SUM_OF_MULTIPLES, "fold,ssa");
  await app.command("Compare pipelines");
  await expect(app.pane("Compare")).toContainText("The two do the same.");
  const field = page.getByRole("textbox", { name: "The other pipeline" });
  await field.fill("fold,nonsense");
  await field.press("Enter");
  await expect(app.pane("The other pipeline")).toContainText("no pass nonsense");
  await field.fill("fold");
  await field.press("Enter");
  await expect(app.pane("Compare")).toContainText("The results first differ on line 3.");
  await expect(app.pane("The other pipeline").locator("mark")).toContainText("var total");
  await expect(app.pane("The other pipeline").locator(".counts")).toContainText(
    "1 rewrite · size 12 · executed 30",
  );
  await expect(app.pane("This pipeline").locator(".parting")).toContainText("dominance frontier");

  const link = await app.share();
  await app.pickExample("A first walk");
  await app.open(link);
  await app.button("Swap the two").click();
  await expect(app.passNames).toHaveText(["fold"]);
  await expect(field).toHaveValue("fold,ssa");
});

test("editing goes on from any step, and the earlier draft is kept", async ({ app }) => {
  await app.load(SUMS, "fold");
  await app.button("Edit from here").click();
  await expect(app.editor).toContainText("b = mul(3, 4)");
  await app.settled();
  expect(await app.stepCount()).toBe(2);
  await app.button("Back to your draft").click();
  await expect(app.editor).toContainText("a = add(1, 2)");
});

test("undo and redo cover the passes and their vetoes, but not another program's", async ({ app, page }) => {
  await app.load(SUMS, "fold,dce");
  await expect(app.button("Undo")).toBeHidden();
  await app.button("Move dce up").click();
  await app.settled();
  await app.button("Veto").click();
  await expect(page.getByText("1 rewrite vetoed")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByText("1 rewrite vetoed")).toBeHidden();
  await app.button("Undo").click();
  await expect(app.passNames).toHaveText(["fold", "dce"]);
  await page.keyboard.press("ControlOrMeta+Shift+z");
  await expect(app.passNames).toHaveText(["dce", "fold"]);
});

test("a candidate is graded, and its text stays text", async ({ app, page }) => {
  const program = (body: string) => `# ARGS: 8\nfn main(n: i64) {\n${body}\n}`;
  await app.load(program("print(div(mul(n, 1), 4))"));
  await app.command("Grade a program");
  const [grade, candidate] = [app.pane("Grade"), page.getByRole("textbox", { name: "Candidate" })];
  await candidate.fill(program("print(div(n, 4))"));
  await expect(grade.getByRole("heading")).toHaveText("Same");
  await expect(grade.getByRole("row", { name: "executed" }).getByRole("cell")).toHaveText(["3", "2"]);
  await candidate.fill(program('call "<img src=x>"(n)'));
  await expect(grade.getByRole("heading")).toHaveText("Invalid");
  await expect(grade.locator(".finding")).toContainText("<img src=x>");

  const file = { name: "a.pw", mimeType: "text/plain", buffer: Buffer.from(program("print(shr(n, 2))")) };
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    app.button("Open a candidate").click(),
  ]);
  await chooser.setFiles(file);
  await expect(grade.locator(".finding")).toContainText("On -1, line 1 of the output was 0, and is now -1.");
  const link = await app.share();
  await app.pickExample("A first walk");
  await app.open(link);
  await expect(grade.getByRole("heading")).toHaveText("Different");
});
