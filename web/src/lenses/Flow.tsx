// The classes of values that can meet, the chain that joined two of them, and the datatypes that result.

import type { JSX } from "preact";
import { goToSource } from "../editor/editor";
import type { Chain, FlowClass } from "../engine/types";
import { counted, digits } from "../lib/numbers";
import { reveal } from "../lib/reveal";
import { pieces } from "../lib/tokens";
import { Action } from "../shell/Action";
import { Code } from "../shell/Code";
import { IconButton } from "../shell/Icon";
import { Sentence } from "../shell/Sentence";
import { picked } from "../state/workspace";
import { FlowValue, hueOfClass } from "./FlowValue";
import { useAnswer } from "./useAnswer";

export function Flow(): JSX.Element | null {
  const values = picked.value;
  const flow = useAnswer(
    async (session, { at, frame }) => ({ ...(await session.flow(at, values)), inFunction: frame.function }),
    values,
  );
  if (!flow) return null;
  const { classes, omitted, chain, inFunction, datatypes_before: before, datatypes_now: now } = flow;
  const changed = before.join() !== now.join();
  return (
    <div class="lens scroller" tabindex={0}>
      <h3>
        Classes in <code>{inFunction}</code>
      </h3>
      <ul class="flow-classes" aria-label="Classes">
        {classes.map((flowClass) => (
          <ClassRow key={flowClass.class} of={flowClass} inFunction={inFunction} />
        ))}
      </ul>
      {classes.length === 0 && <p class="hint">This function has no value of a datatype.</p>}
      {omitted > 0 && <p class="hint">… and {digits(omitted)} more.</p>}
      {(classes.length > 0 || values.length > 0) && <Picks chain={chain} />}
      <Datatypes title={changed ? "Datatypes in the input" : "Datatypes"} declarations={before} />
      {changed && <Datatypes title="Datatypes now" declarations={now} />}
    </div>
  );
}

function ClassRow({ of, inFunction }: { of: FlowClass; inFunction: string }): JSX.Element {
  return (
    <li style={hueOfClass(of.class)}>
      <b class="letter">{of.label}</b>
      <p>
        <code>
          <b>{of.datatype}</b> {of.constructors.join(" | ")}
        </code>
        <small>{counted(of.size, "value")} in all</small>
      </p>
      <p class="members">
        {of.values.map((value) => (
          <FlowValue key={value} name={{ function: inFunction, value }} of={of}>
            {value}
          </FlowValue>
        ))}
      </p>
      {of.pinned && (
        <p class="hint">
          <Sentence text={of.pinned} />
        </p>
      )}
    </li>
  );
}

function Picks({ chain }: { chain: Chain | undefined }): JSX.Element {
  const [first] = picked.value;
  const invitation = first
    ? `Now pick a second value, in any function, to see what joins it to \`${first.value}\`.`
    : "Pick two coloured values to see the chain of flows that joined them.";
  return (
    <section class="chain" aria-label="Chain" aria-live="polite" ref={chain && reveal}>
      <p>
        <Sentence text={chain?.summary ?? invitation} />
      </p>
      {first && (
        <IconButton icon="close" label="Clear the picked values" onClick={() => (picked.value = [])} />
      )}
      <ol>
        {chain?.links.map(({ text, line, function: inFunction }, index) => (
          <li key={index}>
            <Sentence text={text} />{" "}
            <small>
              in <code>{inFunction}</code>
              {line && ", "}
              {line && <Action onClick={() => goToSource({ line })}>line {line}</Action>}
            </small>
          </li>
        ))}
      </ol>
    </section>
  );
}

function Datatypes({ title, declarations }: { title: string; declarations: string[] }): JSX.Element {
  return (
    <section class="datatypes" aria-label={title}>
      <h3>{title}</h3>
      {declarations.map((text, index) => (
        <pre key={index}>
          <Code pieces={pieces(text)} />
        </pre>
      ))}
      {declarations.length === 0 && <p class="hint">None.</p>}
    </section>
  );
}
