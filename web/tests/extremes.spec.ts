// Programs of extreme shapes: each works, or names the limit that it meets. `tests/suite/extremes.rs` gives the
// same to the command line.

import { constants, deflateRawSync } from "node:zlib";
import { expect, test } from "./playground";
import { chain, DIAMOND } from "./programs";

test.slow();
const PATIENT = { timeout: 90_000 };

const each = (count: number, text: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => text(index)).join("");
const main = (argument: number, body: string) =>
  `# ARGS: ${argument}\nfn main(n: i64) {\n  var x = 0\n${body}  print(x)\n}\n`;
const forever = (line: string) => `fn main() {\nagain:\n  ${line}\n  jump again\n}\n`;

const LARGE = {
  "a chain of 100,000 blocks": [
    main(
      2,
      each(100_000, (i) => `b${i}:\n  x = add(x, n)\n`),
    ),
    "200000",
  ],
  "a switch with 10,000 arms": [
    main(
      9999,
      `  switch n, done${each(10_000, (i) => `, ${i}: a${i}`)}\n` +
        `${each(10_000, (i) => `a${i}:\n  x = mul(n, ${i})\n  jump done\n`)}done:\n`,
    ),
    "99980001",
  ],
  "a nest of 1,000 loops": [
    main(
      1,
      each(1000, (i) => `  var i${999 - i} = 0\nh${999 - i}:\n`) +
        each(
          1000,
          (i) => `  x = add(x, 1)\n  i${i} = add(i${i}, 1)\n  br lt(i${i}, n), h${i}, e${i}\ne${i}:\n`,
        ),
    ),
    "1000",
  ],
};

for (const [name, [program, printed]] of Object.entries(LARGE)) {
  test(`${name} is traced, drawn and run`, async ({ app, page }) => {
    await app.verdict.click();
    await app.paste(program);
    await expect(app.position).toHaveText(/^Step 1 of \d+,\d{3}/, PATIENT);
    await expect(app.pane("Control flow").locator("[data-block]").first()).toBeAttached();
    // The arms of a switch all start in view.
    expect(await page.locator("*:not(.edge, .edge *)").count()).toBeLessThan(10_000);
    await page.keyboard.press("End");
    await expect(app.position).toHaveText(/^Step (\S+) of \1$/, PATIENT);
    await expect(app.pane("Run").locator("pre")).toHaveText([printed, printed], PATIENT);
  });
}

test("a recursion a million deep builds a list of a million cells", async ({ app }) => {
  await app.verdict.click();
  await app.paste(`data List = Nil | Cons(i64, List)
fn main() { print(equal(call list(1000000), call list(1000000)), call list(1000000)) }
fn list(n: i64) -> List {
  br eq(n, 0), done, more
more:
  ret Cons(n, call list(sub(n, 1)))
done:
  ret Nil
}`);
  const output = app.pane("Run").locator(".output").first();
  await expect(output).toContainText(/true Cons\(1000000, Cons\(999999, .*more bytes/s, PATIENT);
  await expect(app.verdict).toContainText("Same output");
});

for (const [name, line, limit] of [
  ["an endless loop", "", "fuel of 1,000,000,000 instructions"],
  ["endless output", "print(true, true, true, true)", "the output grew past its limit of 64 MB"],
  ["an endless recursion", "call main()", "the call stack grew past its limit of 256 MB"],
  ["a huge allocation", "alloc<i64>(1000000000000)", "the heap grew past its limit of 512 MB"],
  ["endless allocation", "alloc<i64>(100000)", "the heap grew past its limit of 512 MB"],
]) {
  test(`${name} meets its limit`, async ({ app }) => {
    await app.verdict.click();
    await app.paste(forever(line));
    await expect(app.pane("Run").locator(".error").first()).toContainText(limit, PATIENT);
    await expect(app.verdict).toContainText("Not compared");
  });
}

test("100,000 nested brackets are refused, and survive a reload", async ({ app, page }) => {
  await app.paste(`fn main() { print(${"neg(".repeat(100_000)}1${")".repeat(100_000)}) }`);
  const problems = page.getByRole("list", { name: "Problems" });
  await expect(problems).toContainText("deeper than the limit of 200");
  await page.reload();
  await expect(problems).toContainText("deeper than the limit of 200");
});

test("a link that unpacks to a gigabyte is refused, and the draft stays", async ({ app, page }) => {
  await app.load(DIAMOND);
  // Flushed blocks can follow each other, after zlib's header.
  const megabyte = deflateRawSync(Buffer.alloc(1 << 20, " "), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([Buffer.of(0x78, 0x9c), ...Array(1024).fill(megabyte)]);
  await page.evaluate((fragment) => (location.hash = fragment), `v1.${packed.toString("base64url")}`);
  await expect(page.getByRole("alert")).toContainText("more than the limit of 33 MB");
  await expect(app.editor).toContainText("picked");
});

test("long work names its pass, and can be stopped", async ({ app }) => {
  await app.button("As text").click();
  const field = app.page.getByRole("textbox", { name: "Pipeline" });
  await expect(field).not.toHaveValue("");
  await app.paste(chain(3000));
  await field.fill("repeat(out-of-ssa,ssa,rounds=1000)");
  await field.press("Enter");
  await expect(app.pane("Step").locator(".working")).toContainText(/ssa, after \d+,\d{3} rewrites/, PATIENT);
  await app.pane("Step").getByRole("button", { name: "Stop" }).click();
  await expect(app.sentence).toContainText("Your text is safe");
  await expect(app.editor).toContainText("b2999");
});
