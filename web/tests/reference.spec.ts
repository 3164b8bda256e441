import { readFileSync } from "node:fs";
import { expect, Playground, test } from "./playground";

test("the reference has every pass of the docs, opens from a pass, and is searched", async ({
  app,
  page,
}) => {
  await app.pane("Passes").getByRole("button", { name: "gvn", exact: true }).click();
  await app.button("Rules").click();
  const article = page.getByRole("article");
  await expect(article.getByRole("heading", { name: "gvn", exact: true })).toBeInViewport();
  const headings = readFileSync("../docs/passes.md", "utf8").match(/(?<=^##? ).*/gm) ?? [];
  await expect(article.getByRole("heading", { level: 3 })).toHaveText(headings);

  await page.getByRole("searchbox").fill("ushr");
  await expect(article.getByRole("row", { name: "keeps the sign" })).toBeVisible();
  await expect(article.getByRole("row", { name: "Bitwise" })).toHaveCount(0);
  await page.getByRole("navigation", { name: "Contents" }).getByRole("button", { name: "The IR" }).click();
  await article.getByRole("button", { name: "continuation", exact: true }).click();
  await expect(article.getByRole("heading", { name: "Effect handlers", exact: true })).toBeInViewport();
});

test("the editor completes names and operations, and Enter still ends a line", async ({ app, page }) => {
  const offers = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  await app.editor.getByText("area = add").click();
  await expect(page.locator(".at-cursor")).toBeVisible();
  await page.keyboard.press("End");
  await page.keyboard.type("\nextra = su");
  await page.keyboard.press("Control+Space");
  await expect(offers).toHaveText(["sum: i64", "sub", /^summary/]);
  await expect(page.locator(".cm-tooltip-autocomplete-disabled")).toHaveCount(0);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Tab");
  await expect(app.editor).toContainText("extra = sum");
  await page.keyboard.type("\nprint(extra, a");
  await expect(offers.first()).toBeVisible();
  await page.keyboard.type("\n)");
  await expect(app.editor.locator(".cm-line", { hasText: "print(extra" })).toHaveText(/, a$/);
});

test("a name's type shows under the pointer, and at the cursor", async ({ app, page }) => {
  await app.load(
    "fn main() {\n  ratio = call half(1.0)\n  print(ratio)\n}\nfn half(ratio: f32) -> f64 { ret cast<f64>(ratio) }\n",
  );
  await app.editor.locator(".token-operation", { hasText: "half" }).first().hover();
  await expect(page.locator(".cm-tooltip .meaning")).toHaveText("function half(ratio: f32) -> f64");

  await app.editor.focus();
  const meaning = page.locator(".at-cursor");
  for (const key of ["ControlOrMeta+Home", "ArrowDown", "Home"]) await page.keyboard.press(key);
  await expect(meaning).toHaveText("ratio: f64");
  await page.keyboard.press("ArrowDown");
  await expect(meaning).toContainText("Writes its operands");
  for (const key of ["ControlOrMeta+End", ...Array(5).fill("ArrowLeft")]) await page.keyboard.press(key);
  await expect(meaning).toHaveText("ratio: f32");
});

test("the first screen fetches the engine once, and no lesson, manual or other example", async ({
  app,
  page,
}) => {
  const fetched: string[] = [];
  await page.context().route("**/assets/*", (route) => {
    fetched.push(
      route
        .request()
        .url()
        .replace(/.*\/|-[\w-]{8}\.\w+$/g, ""),
    );
    return route.continue();
  });
  const fresh = new Playground(await page.context().newPage());
  await app.page.close();
  await fresh.page.goto("./");
  await expect(fresh.verdict).toContainText("Same output");
  expect(fetched).toContain("tour");
  expect(fetched.filter((name) => name === "starter")).toHaveLength(1);
  const later = /^(passwalk_bg|manual|assist|Export|Lesson.*|ssa|ir|passes|collatz|.*-normal)$/;
  expect(fetched.filter((name) => later.test(name))).toEqual([]);
});
