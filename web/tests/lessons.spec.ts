import { readFileSync } from "node:fs";
import { expect, Playground, test } from "./playground";
import { BRIL } from "./programs";

const NAMES: string[] = JSON.parse(readFileSync("lessons/order.json", "utf8"));
const textOf = (name: string) => readFileSync(`lessons/${name}.md`, "utf8");
const heading = (app: Playground) => app.pane("Lesson").getByRole("heading", { level: 3 });

for (const name of NAMES) {
  test(`the lesson ${name} can be read to its end`, async ({ app, page }) => {
    await page.goto(`./#lesson.${name}`);
    const pages = textOf(name).split(/^## /m).slice(1);
    for (const text of pages) {
      await expect(heading(app)).toHaveText(text.split("\n")[0].replaceAll("`", ""));
      if (text.includes("\n> ")) {
        await expect(app.position).toHaveText("Your turn");
        await app.button("Show me").click();
        await expect(app.pane("Lesson").locator(".prose")).toHaveCount(2);
      }
      await app.settled();
      await expect(page.getByRole("alert")).toHaveCount(0);
      await app.button(text === pages.at(-1) ? "Finish" : "Next").click();
    }
    await expect(page.getByRole("dialog", { name: "Lessons" }).locator(".cards button")).toHaveCount(
      NAMES.length,
    );
  });
}

test("a lesson asks, lets the reader wander, keeps the draft, and is part of the link", async ({
  app,
  page,
  context,
}) => {
  await app.load(BRIL);
  await app.button("Lessons").click();
  await app.button(/^Dominators/).click();
  for (const title of ["To dominate", "The nearest", "Where two paths"]) {
    await app.button("Next").click();
    await expect(heading(app)).toContainText(title);
  }
  await expect(app.sentence).toContainText("Which block is the immediate dominator of join?");
  await expect(app.pane("Lesson")).not.toContainText("where the two paths part");

  const other = new Playground(await context.newPage());
  await other.open(await app.share());
  await expect(other.pane("Lesson")).toContainText("Page 4 of");
  await expect(other.position).toHaveText("Your turn");

  await app.block("Control flow", "join").click();
  await expect(app.pane("Step")).toContainText("Not join");
  await app.block("Control flow", "inner").click();
  await expect(app.pane("Lesson")).toContainText("where the two paths part");
  await page.keyboard.press("ArrowRight");
  await app.button("Back to this page's step").click();
  await expect(app.position).toHaveText("Your turn");

  await app.button("Leave the lesson").click();
  await expect(app.editor).toContainText("Prints the primes");
  await app.button("Back to your draft").click();
  await expect(app.editor).toContainText("@double");
});

test("a teacher copies a lesson, changes it and shares it, and its markup stays text", async ({
  app,
  page,
  browser,
}) => {
  await page.goto("./#lesson.ssa");
  await expect(heading(app)).toBeVisible();
  await app.command("Export");
  const copy = `${await app.saved("This lesson, to copy and change as Markdown")}`;
  expect(copy).toBe(textOf("ssa"));
  await app.button("Close").click();

  const markup = [
    "<script>ran()</script>",
    "<img src=x onerror=ran()>",
    "[a link](javascript:ran())",
    "![](x)",
  ];
  const changed = copy.replace("## One name, many values\n", `## <u>Mine</u>\n\n${markup.join("\n\n")}\n`);
  await app.button("Source").click();
  await app.openFile("mine.md", `\ufeff${changed.replaceAll("\n", "\r\n")}`);
  await expect(heading(app)).toHaveText("<u>Mine</u>");

  const student = new Playground(await browser.newPage());
  await student.open(await app.share());
  for (const text of [markup[0], markup[1], "a link"])
    await expect(student.pane("Lesson")).toContainText(text);
  await expect(student.pane("Lesson").locator("script, img, a, u")).toHaveCount(0);
  await student.button("Next").click();
  await expect(student.position).toHaveText("Your turn");
  await student.page.close();
});

test("a new lesson starts from the step in view, and a mistake in it is located", async ({ app, page }) => {
  await app.timeline.fill("6");
  await app.expectStep(6);
  const sentence = await app.sentence.innerText();
  await app.command("Export");
  const text = `${await app.saved("A new lesson that starts here as Markdown")}`;
  await app.button("Close").click();
  await app.button("Next").click();

  await app.openFile("mine.md", text.replace("step:", "stpe:"));
  await expect(page.getByRole("alert")).toContainText(/Line \d+ of the lesson: stpe is no setting/);
  await app.paste(text);
  await expect(heading(app)).toHaveText("First page");
  await expect(app.sentence).toHaveText(sentence);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 390, height: 844 } });

  test("a lesson with names only keeps the whole graph in sight, with large names", async ({ app, page }) => {
    await page.goto("./#lesson.dominators");
    for (const title of ["A program is", "To dominate", "The nearest"]) {
      await expect(heading(app)).toContainText(title);
      await app.button("Next").click();
    }
    await expect(app.position).toHaveText("Your turn");
    for (const block of ["entry", "again", "done"])
      await expect(app.block("Control flow", block).locator(".far")).toBeInViewport({ ratio: 1 });
  });
});
