// Text as people save and paste it. `tests/suite/pasting.rs` tries each mark alone, on every reader.

import { readFileSync } from "node:fs";
import { expect, test } from "./playground";
import { BRIL, BRIL_JSON, DIAMOND } from "./programs";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

/** With a byte-order mark, a fence, CRLF, tabs, spaces that do not break, and no final newline. */
function marred(text: string): string {
  const spaced = text.replace(/^ +/gm, "\t").replaceAll(" ", "\u00a0");
  return `\ufeff\`\`\`\`text\n${spaced.trimEnd()}\n\`\`\`\``.replaceAll("\n", "\r\n");
}

for (const [format, text] of Object.entries({
  IR: `# Größe 😀\n${DIAMOND}`,
  Bril: BRIL,
  "Bril JSON": BRIL_JSON,
  textbook: read("../examples/power.tac"),
  LLVM: read("../examples/digits.ll").replaceAll(/".*"/g, (quoted) => quoted.replaceAll(" ", "\\20")),
})) {
  test(`marred ${format} gives the same result, pasted or opened`, async ({ app, page }) => {
    const result = async () => {
      await app.settled();
      await app.expectStep(1);
      return Promise.all([app.position, app.sentence, app.verdict].map((part) => part.textContent()));
    };
    await app.paste(text);
    const clean = await result();
    expect(clean[2]).toContain("Same output");
    await app.paste(marred(text));
    expect(await result()).toEqual(clean);
    await app.openFile("saved.txt", marred(text));
    await expect(page.getByRole("button", { name: /^Examples/ })).toContainText("saved.txt");
    expect(await result()).toEqual(clean);
  });
}

test("an error in a marred file is marked in its place", async ({ app, page }) => {
  await app.openFile("saved.pw", marred(`# 😀\n${DIAMOND.replace("body, exit", "body, exti")}`));
  await expect(page.locator(".cm-lintRange-error")).toHaveText("exti");
});

test("a marred lesson opens, and so does a pasted workspace", async ({ app, page }) => {
  await app.load(DIAMOND);
  await app.command("Export");
  const workspace = await app.saved("Workspace, to open here again as File");
  await app.button("Close").click();
  await app.pickExample("A dead cycle");
  await app.paste(`\`\`\`json\n${workspace}\`\`\``);
  await expect(app.block("Control flow", "head")).toBeVisible();
  await expect(app.editor).not.toContainText("passwalk");

  await app.openFile("lesson.md", marred(read("../lessons/ssa.md")));
  await expect(app.pane("Lesson")).toBeVisible();
  await app.settled();
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a file in another encoding is refused, and the text stays", async ({ app, page }) => {
  await app.load(DIAMOND);
  for (const encoding of ["utf16le", "latin1"] as const) {
    await app.openFile(`${encoding}.bril`, Buffer.from(`\ufeff# é\n${BRIL}`, encoding));
    await expect(page.getByRole("alert")).toContainText(`${encoding}.bril is not UTF-8`);
  }
  await expect(app.editor).toContainText("picked");
});
