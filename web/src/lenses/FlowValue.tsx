import type { ComponentChildren, JSX } from "preact";
import type { ValueName } from "../engine/types";
import { hue } from "../lib/hues";
import { isPicked, togglePicked } from "../state/workspace";

interface Props {
  name: ValueName;
  of: { class: number; label: string };
  children: ComponentChildren;
}

/** Starts from blue, away from the colours of added and removed lines. */
export function hueOfClass(index: number): { "--hue": number } {
  return hue(index, 275);
}

/** A value in the colour and with the letter of its class. Pressing it picks it for a chain. */
export function FlowValue({ name, of, children }: Props): JSX.Element {
  return (
    <button
      type="button"
      class="flow-value"
      style={hueOfClass(of.class)}
      data-class={of.label}
      aria-description={`class ${of.label}`}
      aria-pressed={isPicked(name)}
      onClick={() => togglePicked(name)}
    >
      {children}
    </button>
  );
}
