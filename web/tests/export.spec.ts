import { expect, Playground, test } from "./playground";
import { BRIL, chain, HOSTILE } from "./programs";

/** The texts of an SVG file, and the names of its elements. It must be well formed. */
async function parsed(app: Playground, svg: Buffer): Promise<{ texts: string[]; tags: string[] }> {
  // The page's policy would forbid the file's styles.
  await using blank = await app.page.context().newPage();
  return await blank.evaluate((text) => {
    const all = [...new DOMParser().parseFromString(text, "image/svg+xml").querySelectorAll("*")];
    const texts = all.filter(({ tagName }) => tagName === "text").map(({ textContent }) => textContent ?? "");
    return { texts, tags: [...new Set(all.map(({ tagName }) => tagName))] };
  }, svg.toString());
}

/** How many colours a PNG file has. */
function colours(app: Playground, png: Buffer): Promise<number> {
  return app.page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
      pen?.drawImage(image, 0, 0);
      return new Set(new Uint32Array(pen?.getImageData(0, 0, image.width, image.height).data.buffer ?? []))
        .size;
    },
    [...png],
  );
}

const GRAPHS = [
  ["Building SSA", "Control flow", "test", '"pick" -> "even" [label="true"'],
  ["Building SSA", "Dominator tree", "count", '"pick" -> "count"'],
  ["Map with a known closure", "Call graph", "main", '"main" -> "map"'],
  ["Either-or borrow", "Borrows and loans", "ML ℓ0", '"var x" -> "var p"'],
  ["An array of pairs", /before\)/, "array", '"0" -> "1"'],
] as const;

for (const [example, graph, text, edge] of GRAPHS) {
  test(`${graph} is saved as SVG, PNG and DOT`, async ({ app, page }) => {
    await app.pickExample(example);
    await expect(page.locator(".side :is(.block, .heap)").first()).toBeVisible();
    await app.command("Export");
    const title = await page.locator(".exports span").filter({ hasText: graph }).first().innerText();
    expect((await parsed(app, await app.saved(`${title} as SVG`))).texts.join("\n")).toContain(text);
    expect(await colours(app, await app.saved(`${title} as PNG`))).toBeGreaterThan(50);
    expect(`${await app.saved(`${title} as DOT`)}`).toContain(edge);
  });
}

test("a graph is saved whole, though the page shows a part", async ({ app }) => {
  await app.load(chain(450), "gvn");
  await app.command("Export");
  const dot = `${await app.saved("Control flow as DOT")}`;
  expect(dot.match(/^ {2}"b\d+" \[label="(~ )?b\d+.*\\l {2}\w/gm)?.length).toBeGreaterThanOrEqual(450);
});

test("the program is saved as IR and Bril, which open again, and the trace as JSON", async ({
  app,
  page,
}) => {
  await app.load(BRIL);
  const count = await app.stepCount();
  await page.keyboard.press("End");
  await app.expectStep(count);
  await app.command("Export");
  const files = [];
  for (const format of ["IR", "Bril", "Bril JSON"])
    files.push([format, await app.saved(`Program as ${format}`)] as const);
  const trace = JSON.parse(`${await app.saved("Trace as JSON")}`);
  const rewrites = trace.filter(({ kind }: { kind: string }) => kind === "rewrite");
  expect(rewrites).toHaveLength(count);
  await expect(app.sentence).toHaveText(rewrites.at(-1).text.replaceAll("`", ""));
  expect(trace.at(-1).step).toBe(trace.length);
  await app.button("Close").click();
  for (const [format, text] of files) {
    await app.openFile("saved", text);
    await expect(page.getByLabel("Format").locator("option").first()).toHaveText(`Auto: ${format}`);
    await expect(app.pane("Problems")).toBeHidden();
  }
});

test("a program that Bril cannot hold is refused with the reason", async ({ app, page }) => {
  await app.pickExample("An array of pairs");
  await app.command("Export");
  await app.button("Program as Bril").click();
  await expect(page.getByRole("dialog").getByRole("status")).toContainText("Bril");
  await expect(page.getByRole("dialog").locator(".error")).toBeVisible();
});

test("a long link offers a file, which opens the same state", async ({ app, page, browser, baseURL }) => {
  await app.button("Share").click();
  await expect(page.getByRole("textbox", { name: "Link" })).toHaveValue(/#./);
  await expect(app.button("Save as a file")).toBeHidden();
  await app.button("Close").click();
  await app.load(chain(300), "gvn");
  await app.timeline.fill("7");
  await app.expectStep(7);
  await app.button("Share").click();
  await expect(page.getByRole("note")).toContainText("some chat tools cut links this long");
  const file = await app.saved("Save as a file");

  const other = new Playground(await browser.newPage({ baseURL }));
  await other.open();
  await other.openFile("cut.passwalk", file.subarray(0, 500));
  await expect(other.page.getByRole("alert")).toContainText("workspace file is damaged");
  await other.openFile("workspace.passwalk", file);
  await other.expectStep(7);
  await expect(other.passNames).toHaveText(["gvn"]);
  await expect(other.sentence).toHaveText(await app.sentence.innerText());
  await other.page.close();
});

test("names that hold markup stay text, in the page and in every export", async ({ app, page }) => {
  await app.load(HOSTILE, "fold");
  await expect(app.sentence).toContainText("<img src=x onerror=ran()>");
  await expect(app.pane("Control flow")).toContainText("<script>ran()</script>");
  await expect(page.locator(".app :is(script, img[src=x], u)")).toHaveCount(0);
  await app.command("Export");
  const { texts, tags } = await parsed(app, await app.saved("Control flow as SVG"));
  expect(texts.join("\n")).toContain("</text><script>ran()</script>");
  expect(tags.filter((tag) => !/^(svg|style|g|rect|path|circle|text|tspan|title)$/.test(tag))).toEqual([]);
  expect(await colours(app, await app.saved("Control flow as PNG"))).toBeGreaterThan(50);

  const dot = `${await app.saved("Control flow as DOT")}`;
  expect(dot).toContain("&amp;lt;");
  expect(dot.replace(/"(\\.|[^"\\])*"/g, "")).not.toMatch(/[<"]|ran/);
  expect(JSON.parse(`${await app.saved("Trace as JSON")}`)[0].text).toContain("<img src=x onerror=ran()>");
  expect(`${await app.saved("Program as IR")}`).toContain("<script>ran()</script>");
});
