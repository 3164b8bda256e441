// From a key press to the painted step, with every usual pane open, beside iongraph's drawing of the function.

import { figure, median, printHead, printRow } from "../tables.js";
import { openLab } from "./pages.js";
import { medium, mediumAmongMany } from "./programs.js";

/** These passes leave the function all its blocks. */
const PIPELINE = "ssa,gvn,dce";
/** Where on the timeline the key is pressed. The first place only warms up. */
const PLACES = [0.6, 0.1, 0.3, 0.5, 0.7, 0.9];
const PRESSES = 7;
/** Long enough for the blocks to stop gliding. */
const QUIET_MS = 350;

export async function step(context) {
  const lab = await openLab(context);
  const blocks = await lab("open", medium());
  const peer = await lab("iongraph");
  const [built, painted] = [median(peer.built), median(peer.painted)];
  printHead(`From key press to painted step, ${blocks} blocks`, [
    "Lines in the module",
    ...["Passwalk, ms", "Nine in ten within, ms"],
    ...["iongraph, painted, ms", "Over it", "iongraph, before painting, ms", "Over it"],
  ]);
  for (const program of [medium(), mediumAmongMany()]) {
    const times = await stepThrough(await context.newPage(), await lab("linkTo", PIPELINE, program));
    const [own, slow] = [median(times), times.toSorted((a, b) => a - b)[Math.floor(0.9 * times.length)]];
    const lines = program.source.split("\n").length.toLocaleString("en");
    printRow([lines, ...[own, slow, painted, own / painted, built, own / built].map(figure)]);
  }
}

async function stepThrough(page, link) {
  await page.goto(`dist/index.html#${link}`);
  await page.locator(".verdict[aria-busy=false]").waitFor();
  await page.locator(".cfg .block").first().waitFor();
  const timeline = page.getByRole("slider", { name: "Step" });
  const count = Number(await timeline.getAttribute("max"));
  const times = [];
  for (const place of PLACES) {
    await timeline.fill(`${Math.floor(place * count)}`);
    await page.waitForTimeout(QUIET_MS);
    for (let press = 0; press < PRESSES; press++) {
      const watch = await page.evaluateHandle(watchNextPress, QUIET_MS);
      await page.keyboard.press("ArrowRight");
      times.push(await watch.evaluate(({ done }) => done));
    }
  }
  await page.close();
  return times.slice(PRESSES);
}

/** Runs in the page. The step is painted with the last change to the source, the listing or either graph. */
function watchNextPress(quietMs) {
  const done = new Promise((resolve) => {
    let [pressed, timer] = [];
    addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), { once: true, capture: true });
    const observer = new MutationObserver(async () => {
      await painted();
      const taken = performance.now() - pressed;
      clearTimeout(timer);
      timer = setTimeout(() => {
        observer.disconnect();
        resolve(taken);
      }, quietMs);
    });
    for (const part of document.querySelectorAll(".narration, .views, .source"))
      observer.observe(part, { subtree: true, childList: true, attributes: true, characterData: true });
  });
  return { done };
}
