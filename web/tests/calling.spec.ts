import { expect, test } from "./playground";

const SCALE = `define internal void @scale(ptr %a, i32 %by) {
  %x = load i32, ptr %a
  %y = mul i32 %x, %by
  store i32 %y, ptr %a
  ret void
}

define i32 @main() {
  %v = alloca i32
  call void @scale(ptr %v, i32 2)
  %err = load ptr, ptr @stderr
  call i32 @fputc(i32 33, ptr %err)
  call void @exit(i32 7)
  unreachable
}

@stderr = external global ptr
`;

test("any function runs, on generated or given buffers", async ({ app, page }) => {
  await app.load(SCALE);
  await app.verdict.click();
  const run = app.pane("Run");
  await expect(run.locator(".errors")).toHaveText(["!", "!"]);
  await expect(run).toContainText("Exited with 7");

  await page.getByLabel("Function to run").selectOption("scale");
  await expect(run.locator(".given")).toContainText(/scale\(a, \d\)\s+a = i32\[\d\]/);
  await page.getByLabel("Arguments").fill("[3, 4] 5");
  await app.button("To the end").click();
  await expect(run.locator(".memory")).toHaveText(["a = i32[15, 4]", "a = i32[15, 4]"]);
  await expect(app.verdict).toContainText("Same output");
});
