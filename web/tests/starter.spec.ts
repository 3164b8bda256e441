import { gzipSync } from "node:zlib";
import { expect, Playground, test } from "./playground";

const WHOLE_ENGINE = "**/passwalk_bg-*.wasm";

test("the first screen downloads at most 800 kB, gzipped", async ({ browser, baseURL }) => {
  const context = await browser.newContext({ baseURL });
  const addresses = new Set<string>();
  context.on("request", (request) => addresses.add(request.url()));
  const app = new Playground(await context.newPage());
  await app.open();
  await app.settled();
  await app.page.waitForLoadState("networkidle");

  let bytes = 0;
  for (const address of addresses)
    bytes += gzipSync(await (await context.request.get(address)).body()).length;
  expect([...addresses].filter((address) => address.endsWith(".wasm"))).toHaveLength(1);
  expect(bytes).toBeLessThan(800_000);
  await context.close();
});

test("the first example needs only the starter, and the next waits for the whole engine", async ({
  app,
  page,
}) => {
  await page.route(WHOLE_ENGINE, (route) => route.abort());
  for (let step = 2; step <= (await app.stepCount()); step++) {
    await app.button("Next").click();
    await app.expectStep(step);
    await app.settled();
    await expect(app.verdict).toContainText("Same output");
  }

  await app.paste("@main {\n  a: int = const 2;\n  b: int = add a a;\n  print b;\n}");
  await expect(app.sentence).toContainText("The engine could not be loaded");
  await page.unroute(WHOLE_ENGINE);
  await app.button("Try again").click();
  await app.expectStep(1);
  await expect(app.editor).toContainText("print b;");
});
