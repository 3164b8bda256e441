// The page as a user meets it. Every test also fails on an uncaught error, a breach of the content security
// policy or a request that leaves the site.

import { readFile } from "node:fs/promises";
import { type BrowserContext, test as base, expect, type Locator, type Page } from "@playwright/test";

/** What has gone wrong in the running test, in any of its browser contexts. */
export const faults: string[] = [];
const watched = new WeakSet<BrowserContext>();

async function watch(context: BrowserContext): Promise<void> {
  if (watched.has(context)) return;
  watched.add(context);
  const site = `${base.info().project.use.baseURL}`;
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => request.url().startsWith(site) || faults.push(request.url()));
  await context.addInitScript(() =>
    addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
      throw new Error(`${effectiveDirective} forbids ${blockedURI}`);
    }),
  );
}

export class Playground {
  constructor(readonly page: Page) {}

  pane(name: string): Locator {
    return this.page.getByRole("region", { name, exact: true });
  }

  button(name: string | RegExp): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  get editor(): Locator {
    return this.page.getByRole("textbox", { name: "Source text" });
  }

  get position(): Locator {
    return this.page.locator(".position");
  }

  get sentence(): Locator {
    return this.page.locator(".sentence");
  }

  get verdict(): Locator {
    return this.page.locator(".verdict");
  }

  get timeline(): Locator {
    return this.page.getByRole("slider", { name: "Step" });
  }

  get passNames(): Locator {
    return this.pane("Passes").locator(".stage .pass-name");
  }

  block(pane: string, name: string): Locator {
    return this.pane(pane).locator(`[data-block="${name}"]`);
  }

  /** A value that the listing tags with its flow class. */
  value(name: string): Locator {
    return this.pane("IR")
      .getByRole("button", { name })
      .and(this.page.locator(".flow-value", { hasText: new RegExp(`^${name}$`) }))
      .first();
  }

  get chain(): Locator {
    return this.pane("Chain").getByRole("listitem");
  }

  async open(address = "./"): Promise<void> {
    await watch(this.page.context());
    await this.page.goto(address);
    await expect(this.position).toBeVisible();
  }

  /** Waits until the views show the text and pipeline on screen. */
  async settled(): Promise<void> {
    await expect(this.page.locator(".app")).not.toHaveClass(/waiting/);
    await expect(this.verdict).toHaveAttribute("aria-busy", "false");
  }

  /** Waits until nothing glides. */
  async atRest(): Promise<void> {
    await this.page.evaluate(async () => {
      await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
      await Promise.allSettled(document.getAnimations().map(({ finished }) => finished));
    });
  }

  async paste(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
    await this.page.keyboard.press("Escape");
  }

  async load(text: string, pipeline?: string): Promise<void> {
    if (pipeline) await this.setPipeline(pipeline);
    await this.paste(text);
    await this.settled();
  }

  async append(text: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("ControlOrMeta+End");
    await this.page.keyboard.type(text);
    await this.page.keyboard.press("Escape");
  }

  async setPipeline(text: string): Promise<void> {
    const field = this.page.getByRole("textbox", { name: "Pipeline" });
    await this.button("As text").click();
    await expect(field).not.toHaveValue("");
    await field.fill(text);
    await field.press("Enter");
    await expect(this.passNames).toHaveText(text.match(/[a-z-]+/g) ?? []);
    await this.button("As text").click();
    await this.settled();
  }

  async pickExample(title: string): Promise<void> {
    await this.button(/^Examples/).click();
    await this.page.getByRole("dialog").getByRole("button", { name: title }).click();
    await expect(this.button(/^Examples/)).toContainText(title);
    await this.settled();
  }

  /** One of the commands in the menu. */
  async command(name: string): Promise<void> {
    await this.button("More").click();
    await this.page.locator(".menu").getByRole("button", { name }).click();
  }

  async openFile(name: string, text: string | Buffer): Promise<void> {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(text) };
    await this.page.locator("[type=file]").setInputFiles(file);
  }

  /** The contents of the file that a button saves. */
  async saved(button: string): Promise<Buffer> {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.button(button).click()]);
    return readFile(await file.path());
  }

  async share(): Promise<string> {
    await this.button("Share").click();
    const field = this.page.getByRole("textbox", { name: "Link" });
    await expect(field).toHaveValue(/#./);
    const link = await field.inputValue();
    await this.button("Close").click();
    return link;
  }

  async expectStep(rank: number): Promise<void> {
    await expect(this.position).toHaveText(rank === 0 ? "Input" : new RegExp(`^Step ${rank} of`));
  }

  async stepCount(): Promise<number> {
    return Number(await this.timeline.getAttribute("max"));
  }
}

export const test = base.extend<{ app: Playground }>({
  app: async ({ page }, use) => {
    faults.length = 0;
    const app = new Playground(page);
    await app.open();
    await use(app);
    expect(faults).toEqual([]);
  },
});

export { expect };
