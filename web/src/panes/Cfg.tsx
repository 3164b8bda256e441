import type { JSX } from "preact";
import { Graph } from "../graph/Graph";
import { blockGraph } from "../graph/source";
import { Switch } from "../shell/Switch";
import { compact } from "../state/workspace";

const CFG = blockGraph("cfg");

export function Cfg(): JSX.Element {
  return (
    <section class="pane cfg" aria-label="Control flow">
      <header>
        <h2>Control flow</h2>
        <Switch label="Names only" on={compact.value} onChange={(on) => (compact.value = on)} />
      </header>
      <Graph source={CFG} />
    </section>
  );
}
