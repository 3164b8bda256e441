import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { linkTo, withInputs } from "../state/links";
import { reportFailure } from "../state/notice";
import { scene } from "../state/scene";
import { snapshot } from "../state/snapshot";
import { Icon } from "./Icon";

/** Leads to the full page, in the state that the reader has reached. */
export function EmbedHeader(): JSX.Element {
  const link = useSignal(location.pathname + location.hash);
  useSignalEffect(() => {
    if (scene.value) linkTo(withInputs(snapshot(), true)).then((href) => (link.value = href), reportFailure);
  });
  return (
    <header class="masthead">
      <h1>
        <a href={link.value} target="_blank" rel="noopener">
          <img src="./icon.svg" alt="" /> Open in Passwalk <Icon name="outward" />
        </a>
      </h1>
    </header>
  );
}
