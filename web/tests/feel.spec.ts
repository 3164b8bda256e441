import type { Locator } from "@playwright/test";
import { expect, Playground, test } from "./playground";
import { chain } from "./programs";

/** Each step takes a line out of `entry`, so `last` moves up. */
const SHRINKING = `fn main(n: i64) {
entry:
  a = add(n, 1)
  b = add(n, 2)
  c = add(n, 3)
  jump last
last:
  print(n)
}
`;

async function box(locator: Locator) {
  const found = await locator.boundingBox();
  if (!found) throw new Error("It is not on screen.");
  return found;
}

async function glidedBlocks(app: Playground): Promise<string[]> {
  await app.load(SHRINKING, "dce");
  await expect(app.block("Control flow", "last")).toBeVisible();
  const glided = await app.pane("Control flow").evaluateHandle((pane) => {
    const names: string[] = [];
    pane.addEventListener("transitionrun", ({ target, propertyName }: TransitionEvent) => {
      if (propertyName === "transform") names.push((target as SVGElement).dataset.block ?? "camera");
    });
    return names;
  });
  await app.button("Next").click();
  await expect(app.block("Control flow", "entry").locator(".row")).toHaveCount(3);
  await app.atRest();
  return glided.jsonValue();
}

test("blocks glide to their new places", async ({ app }) => {
  expect(await glidedBlocks(app)).toContain("last");
});

test("nothing glides when the user asks for less motion", async ({ app, page }) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  expect(await glidedBlocks(app)).toEqual([]);
});

test("the selected block keeps its place while the others move", async ({ app }) => {
  await app.load(SHRINKING, "dce");
  const [entry, last] = ["entry", "last"].map((name) => app.block("Control flow", name).locator(".body"));
  await app.block("Control flow", "last").click();
  await expect(app.block("Control flow", "last")).toHaveAttribute("aria-pressed", "true");
  await app.atRest();
  const before = { entry: await box(entry), last: await box(last) };
  await app.button("To the end").click();
  await expect(app.block("Control flow", "entry").locator(".row")).toHaveCount(2);
  await app.atRest();
  expect((await box(last)).y).toBeCloseTo(before.last.y, 0);
  expect((await box(entry)).y).toBeGreaterThan(before.entry.y + 20);
});

test("the view follows the change, unless a selected block holds it", async ({ app, page }) => {
  await app.load(chain(40), "gvn");
  await page.keyboard.press("End");
  await expect(app.block("Control flow", "b39")).toBeInViewport();
  await app.block("Control flow", "b39").click();
  await expect(app.pane("Selection")).toBeVisible();
  await app.timeline.fill("1");
  await expect(app.pane("Control flow").getByRole("button", { name: "Show the change" })).toBeVisible();
  await expect(app.block("Control flow", "b39")).toBeInViewport();
  await app.pane("Control flow").getByRole("button", { name: "Show the change" }).click();
  await expect(app.pane("Control flow").locator(".block.changed")).toBeInViewport();
});

test("a graph loses its lines and then its names as it is zoomed out", async ({ app }) => {
  const graph = app.pane("Control flow");
  const zoomOut = async (times: number) => {
    for (let time = 0; time < times; time++) await graph.getByRole("button", { name: "Zoom out" }).click();
  };
  await expect(graph.locator(".row").first()).toBeVisible();
  await zoomOut(4);
  await expect(graph.locator(".row")).toHaveCount(0);
  await expect(app.block("Control flow", "loop").locator("text.far")).toHaveText("loop");
  await zoomOut(3);
  await expect(graph.locator("text")).toHaveCount(0);
  await expect(graph.locator("rect.outline")).toHaveCount(6);
});

test("panes resize by pointer and by key, and a link keeps their sizes", async ({ app, page, context }) => {
  const width = async (of: Playground, pane: string) => (await box(of.pane(pane))).width;
  const [source, ir] = [await width(app, "Source"), await width(app, "IR")];
  const splitter = page.getByRole("separator", { name: "Resize the IR and the graphs" });
  await splitter.focus();
  for (let time = 0; time < 3; time++) await page.keyboard.press("ArrowRight");
  await expect.poll(() => width(app, "IR")).toBeGreaterThan(ir + 50);
  await app.expectStep(1);
  await splitter.dblclick();
  await expect.poll(() => width(app, "IR")).toBeCloseTo(ir, 0);

  await page.getByRole("separator", { name: "Resize the left column" }).hover();
  await page.mouse.down();
  await page.mouse.move(source + 200, 400, { steps: 3 });
  await page.mouse.up();
  expect(Math.abs((await width(app, "Source")) - (source + 190))).toBeLessThan(12);

  const other = new Playground(await context.newPage());
  await other.open(await app.share());
  expect(await width(other, "Source")).toBeCloseTo(await width(app, "Source"), 0);
});

test("a long name is cut short, and the focus shows more of it", async ({ app, page }) => {
  const name = `a_${"very_".repeat(40)}long_name`;
  await app.load(
    SHRINKING.replaceAll(/\b[abc] =/g, (start) => name + start),
    "dce",
  );
  for (const cut of [app.sentence.locator(".long-name"), app.pane("IR").locator(".long-name").first()]) {
    expect((await box(cut)).width).toBeLessThan(400);
  }
  expect((await box(app.block("Control flow", "entry"))).width).toBeLessThan(500);
  await app.sentence.focus();
  await page.keyboard.press("Tab");
  await expect(page.locator(".focus-title")).toContainText(name.slice(0, 60));
  await expect(page.locator(".focus-title")).toBeInViewport({ ratio: 1 });
});

test("Tab reaches every control, and shows the title that hovering would", async ({ app, page }) => {
  await app.settled();
  const reached = new Set<string>();
  for (let presses = 0; presses < 150 && !reached.has("verdict"); presses++) {
    await page.keyboard.press("Tab");
    const { title, name } = await page.evaluate(() => {
      const focused = document.activeElement as HTMLElement;
      focused.dataset.reached = "";
      return { title: focused.getAttribute("title"), name: focused.classList[0] };
    });
    reached.add(name);
    if (title) await expect(page.locator(".focus-title:popover-open")).toHaveText(title);
  }
  const controls = ".app :is(button, input, select):not(:disabled, [tabindex='-1'], [data-reached])";
  await expect(page.locator(controls).filter({ visible: true })).toHaveCount(0);
  expect([...reached]).toEqual(expect.arrayContaining(["block", "splitter", "listing", "cm-content"]));
});

test("a step is announced with its number, and its marks have signs", async ({ app, page }) => {
  await app.button("Next").click();
  await expect(page.locator("[aria-live=polite][aria-atomic=true]")).toContainText(
    /Step 2 of \d+.*sccp.*whenever/,
  );
  await expect(app.pane("IR").locator(".line.added .sign").first()).toHaveText("+");
  await expect(app.pane("IR").locator(".line.removed .sign").first()).toHaveText("−");
  await expect(app.pane("Control flow").getByRole("button", { name: "body, changed" })).toContainText("~");
});
