import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Playground, test } from "./playground";

const dialogShows = (app: Playground, part: string) =>
  expect(app.page.locator(`dialog ${part}`).first()).toBeVisible();

/** Each goes on from the one before it. */
const TOURS: Record<string, Record<string, (app: Playground) => Promise<unknown>>> = {
  panes: {
    "the first visit": async () => {},
    "every pane, with a selection": async (app) => {
      await app.pickExample("Finding dominators");
      await app.button("Run").click();
      await app.block("Control flow", "inner").click();
      await expect(app.pane("Selection")).toBeVisible();
    },
    "value flow": (app) => app.pickExample("Lists that never meet"),
    memory: (app) => app.pickExample("An array of pairs"),
    uses: (app) => app.pickExample("What blocks a move"),
    calls: (app) => app.pickExample("Map with a known closure"),
    dataflow: (app) => app.pickExample("Live variables"),
    leaders: (app) => app.pickExample("Leaders and blocks"),
    "a borrow error": (app) => app.pickExample("A stale borrow"),
    LLVM: (app) => app.pickExample("What restrict buys"),
    "an error": async (app) => {
      await app.append("oops");
      await expect(app.page.getByRole("list", { name: "Problems" })).toBeVisible();
    },
  },
  teaching: {
    "the menu": (app) => app.button("More").click(),
    export: (app) =>
      app
        .button("Export…")
        .click()
        .then(() => dialogShows(app, ".exports")),
    share: (app) =>
      app
        .button("Close")
        .click()
        .then(() => app.button("Share").click()),
    help: (app) =>
      app
        .button("Close")
        .click()
        .then(() => app.button("Help").click()),
    "the reference": async (app) => {
      await app.button("reference").click();
      await app.page.getByRole("searchbox").fill("ushr");
      await dialogShows(app, "article h3");
    },
    examples: (app) =>
      app
        .button("Close")
        .click()
        .then(() => app.button(/^Examples/).click()),
    lessons: async (app) => {
      await app.button("Close").click();
      await app.button("Lessons").click();
      await dialogShows(app, ".cards");
    },
    "a wrong guess in a lesson": async (app) => {
      await app.button(/^Building SSA form/).click();
      await expect(app.pane("Lesson")).toBeVisible();
      await app.button("Next").click();
      await expect(app.position).toHaveText("Your turn");
      await app.block("Control flow", "entry").click();
      await expect(app.pane("Step")).toContainText("Try again");
    },
    "a phone": (app) => app.page.setViewportSize({ width: 390, height: 844 }),
    "an embed": (app) => app.open("./?embed#lesson.dominators"),
  },
};

for (const [name, tour] of Object.entries(TOURS)) {
  test(`axe finds no violation in either theme: ${name}`, async ({ app, page }) => {
    test.slow();
    await page.emulateMedia({ reducedMotion: "reduce" });
    const found: string[] = [];
    for (const [state, reach] of Object.entries(tour)) {
      await reach(app);
      await app.settled();
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
        // The themes differ in nothing but their colours.
        if (colorScheme === "dark") axe.withRules(["color-contrast", "link-in-text-block"]);
        for (const { id, nodes } of (await axe.analyze()).violations) {
          found.push(
            `${state}, ${colorScheme}: ${id} at ${nodes.length}: ${nodes[0].target} ${nodes[0].any[0]?.message ?? ""}`,
          );
        }
      }
    }
    expect(found).toEqual([]);
  });
}
