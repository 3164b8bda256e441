import { expect, type Playground, test } from "./playground";

async function stepUntil(app: Playground, words: string): Promise<void> {
  const first = Number(await app.timeline.inputValue());
  for (let rank = first; !(await app.sentence.innerText()).includes(words); rank++) {
    await app.page.keyboard.press("ArrowRight");
    await app.expectStep(rank + 1);
  }
}

test("a join shows its markers, and a merge its pair", async ({ app, page }) => {
  await app.pickExample("Either-or borrow");
  const context = app.pane("Borrows and loans");
  await stepUntil(app, "is joined with");
  const [graph, beside] = [await app.pane("Control flow").boundingBox(), await context.boundingBox()];
  expect(beside?.y).toBe(graph?.y);
  await expect(app.block("Borrows and loans", "var p")).toContainText("MB ℓ4 σ");
  await expect(context.locator(".edge.back text:not(.sign)")).toHaveText(["ℓ0@L", "ℓ1@R"]);
  await expect(context.getByRole("button", { name: /region abstraction/ })).toHaveCount(3);

  await page.keyboard.press("ArrowRight");
  await expect(app.sentence).toContainText("merge into A3");
  await expect(context.locator(".block.cited .title", { hasText: "to merge" })).toHaveText([/^A0/, /^A2/]);

  const link = await app.share();
  await page.goto("about:blank");
  await app.open(link);
  await expect(app.sentence).toContainText("merge into A3");
  await expect(context.locator(".title", { hasText: "to merge" })).toHaveCount(2);
});

test("the list cursor reaches a fixed point", async ({ app }) => {
  await app.pickExample("List cursor");
  await stepUntil(app, "a fixed point");
  await expect(app.pane("Borrows and loans").locator(".block.unreachable .row")).toHaveText([
    "ML ℓ0",
    "MB ℓ0",
    "ML ℓ8",
  ]);
  await expect(app.pane("Source").getByRole("list", { name: "Problems" })).toHaveCount(0);
});

test("a borrow error marks its three places, until it is mended", async ({ app }) => {
  await app.pickExample("A stale borrow");
  const problems = app.pane("Source").getByRole("list", { name: "Problems" });
  await expect(problems).toContainText("cannot use x because it is mutably borrowed");
  await expect(app.verdict).toContainText("Borrow error");
  await expect(problems.locator(".labels li")).toHaveText([/taken here/, /ends the borrow/, /used later/]);
  await expect(app.editor.locator(".cm-lintRange-error")).toHaveText(["copy x"]);
  await expect(app.editor.locator(".cm-lintRange-info")).toHaveText(["p = &mut x", "*p := 7"]);

  await problems.getByRole("button", { name: "Show the step" }).click();
  await expect(app.sentence).toContainText("Rejected");
  await expect(app.block("Borrows and loans", "var p")).toContainText("⊥");

  await app.load("fn main() {\n  var x = 1\n  p = &mut x\n  *p := 7\n  print(x)\n}\n");
  await expect(problems).toHaveCount(0);
  await expect(app.editor.locator(".cm-lintRange")).toHaveCount(0);
});

test("adding the pass shows its steps", async ({ app, page }) => {
  await app.load("fn main() {\n  var x = 1\n  print(&x)\n}\n", "dce");
  await app.button(/^Add/).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^borrow-check/ })
    .click();
  await app.settled();
  await page.keyboard.press("End");
  await expect(app.sentence).toContainText("Accepted");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test("each example opens on a context that holds a borrow", async ({ app }) => {
    for (const title of ["Either-or borrow", "List cursor", "A stale borrow", "Out of scope"]) {
      await app.pickExample(title);
      await expect(app.pane("Borrows and loans").locator(".edge").first()).toBeInViewport();
    }
  });
});
