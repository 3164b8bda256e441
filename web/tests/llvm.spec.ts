import { expect, test } from "./playground";

/** As Compiler Explorer shows it: demangled, and without its declarations and attribute groups. */
const COPIED = `define dso_local noundef i32 @square(int)(i32 noundef %num) #0 {
entry:
  %num.addr = alloca i32, align 4 ; the parameter's slot
  store i32 %num, ptr %num.addr, align 4
  %0 = load i32, ptr %num.addr, align 4
  %mul = mul nsw i32 %0, %0
  ret i32 %mul
}

define dso_local noundef i32 @main() #1 {
entry:
  %call = call noundef i32 @square(int)(i32 noundef 7)
  %call1 = call i32 @putchar(i32 noundef %call)
  ret i32 0
}
`;

test("pasted LLVM IR is recognised, coloured, traced and run", async ({ app, page }) => {
  await app.load(COPIED, "ssa,copy-prop");
  await expect(page.getByLabel("Format").locator(":checked")).toHaveText("Auto: LLVM IR");
  await expect(app.editor.locator(".token-comment")).toHaveText(["; the parameter's slot"]);
  await expect(app.sentence).toContainText("num.addr = alloca(4)");
  await expect(app.editor.locator(".from-step").first()).toContainText("%num.addr = alloca i32");

  await app.button("Run").click();
  await page.keyboard.press("End");
  await app.expectStep(await app.stepCount());
  await app.settled();
  await expect(app.pane("IR")).toContainText("mul = mul(num, num)");
  await expect(app.pane("Run").locator("pre")).toHaveText(["1", "1"]);
});

test("the page says whose passes these are, and what they ignore", async ({ app }) => {
  await expect(app.pane("Source")).not.toContainText("not LLVM's");
  await app.load(COPIED);
  await app.pane("Source").getByText("These are Passwalk's passes, not LLVM's.").click();
  await expect(app.pane("Source").getByText("they ignore nsw")).toBeVisible();
});

test("an instruction points at the line that it came from", async ({ app }) => {
  await app.load(COPIED.replace("  %mul =", `${"\n".repeat(200)}  %mul =`));
  await app.pane("IR").locator(".line", { hasText: "store<i32>" }).hover();
  await expect(app.editor.locator(".pointed")).toContainText("store i32 %num");
  await app.pane("IR").locator(".line", { hasText: "mul = mul" }).click();
  await expect(app.editor.locator(".pointed")).toContainText("%mul = mul nsw");
  await expect(app.editor.locator(".pointed")).toBeInViewport();
});

test("pasted C gets the command that makes IR of it", async ({ app, page }) => {
  await app.paste("int square(int num) {\n  return num * num;\n}\n");
  await expect(page.getByRole("list", { name: "Problems" })).toContainText(
    "clang -O1 -Xclang -disable-llvm-passes -fno-discard-value-names -S -emit-llvm",
  );
});
