import type { JSX } from "preact";
import { classes } from "../lib/classes";
import type { Piece } from "../lib/tokens";
import { LongNames } from "./LongNames";

export function Code({ pieces }: { pieces: Piece[] }): JSX.Element {
  return (
    <>
      {pieces.map(({ from, text, kind, emphasised }) => (
        <span key={from} class={classes(kind && `token-${kind}`, emphasised && "emphasis")}>
          <LongNames text={text} />
        </span>
      ))}
    </>
  );
}
