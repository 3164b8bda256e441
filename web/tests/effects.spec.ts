import { expect, test } from "./playground";

const CAUGHT = `data Exn = Odd
effect Ask() -> i64
fn main() {
entry:
  resume = try perform Ask(), ok, catch e: failed
ok:
  print(resume)
  raise Odd
failed:
  print(e)
}
`;

test("an exception edge is drawn unlike the others, and its keywords are coloured", async ({ app, page }) => {
  await app.load(CAUGHT);
  await page.keyboard.press("Home");
  await app.expectStep(0);
  const graph = app.pane("Control flow");
  await expect(graph.locator(".edge.unwind text")).toHaveText(["catch"]);
  await expect(graph.locator(".edge.unwind .route")).not.toHaveCSS("stroke-dasharray", "none");
  await expect(graph.locator(".edge:not(.unwind) .route")).toHaveCSS("stroke-dasharray", "none");
  const keywords = ["data", "effect", "fn", "try", "perform", "catch", "raise"];
  await expect(app.editor.locator(".token-keyword")).toHaveText(keywords);
});

test("stepping through cps follows a frontier and ends without effects", async ({ app, page }) => {
  await app.pickExample("Nested handlers");
  const sentences: string[] = [];
  const count = await app.stepCount();
  for (let rank = 1; rank <= count; rank++) {
    await app.expectStep(rank);
    const sentence = await app.sentence.innerText();
    sentences.push(sentence);
    if (sentence.includes("needs CPS")) await expect(app.pane("Call graph")).toBeVisible();
    if (sentence.includes("dominance frontier")) await expect(app.pane("Dominator tree")).toBeVisible();
    await page.keyboard.press("ArrowRight");
  }
  expect(sentences.filter((text) => text.includes("join") && text.includes("frontier"))).not.toEqual([]);
  await app.settled();
  await expect(app.pane("IR")).toContainText("fn ");
  await expect(app.pane("IR")).not.toContainText(/perform |handle\(|resume\(/);
  await expect(app.verdict).toContainText("Same output");
});
