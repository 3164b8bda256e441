import type { JSX } from "preact";
import { Graph } from "../graph/Graph";
import type { GraphSource } from "../graph/viewport";
import { Switch } from "../shell/Switch";
import { compact } from "../state/workspace";

const CFG: GraphSource = {
  extent: (frame) => frame.cfg,
  picture: (session, at, window) => session.cfg(at, window),
};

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
