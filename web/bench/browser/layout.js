// The time to lay out one function's CFG, and the crossings that result.

import { figure, median, printHead, printRow } from "../tables.js";
import { crossings } from "./crossings.js";
import { openLab } from "./pages.js";
import { large, medium, small } from "./programs.js";

export async function layout(context) {
  const lab = await openLab(context);
  printHead("Layout", [
    "Blocks",
    ...["Passwalk, ms", "iongraph, ms", "Graphviz, ms"],
    ...["Over iongraph", "Over Graphviz"],
    "Crossings of the three",
  ]);
  for (const program of [small, medium, large]) {
    const blocks = await lab("open", program());
    const results = [await lab("passwalk"), await lab("iongraph"), await lab("graphviz")];
    const [own, ...peers] = results.map(({ layout }) => median(layout));
    printRow([
      blocks,
      ...[own, ...peers, ...peers.map((peer) => own / peer)].map(figure),
      results.map(({ routes }) => crossings(routes)).join(", "),
    ]);
  }
}
