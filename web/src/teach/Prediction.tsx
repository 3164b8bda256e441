// The small parts of predicting: the lines to choose from, and how the guesses went.

import type { JSX } from "preact";
import type { Line } from "../engine/types";
import { pieces } from "../lib/tokens";
import { Code } from "../shell/Code";
import { Icon } from "../shell/Icon";
import { makeGuess, outcome, score } from "../state/guesses";
import { predicting } from "../state/modes";
import { isShown } from "../state/panes";

const CHOICES = [
  ["cfg", "a block"],
  ["ir", "a line of the IR"],
] as const;

export function GuessLine({
  line: { text, block, label },
  number,
}: {
  line: Line;
  number: number;
}): JSX.Element {
  const guess = label ? { block, text: block ?? text } : { block, line: number, text: text.trim() };
  return (
    <button type="button" class="line" onClick={() => makeGuess(guess)}>
      <span class="sign" />
      <span class="text">
        <Code pieces={pieces(text)} />
      </span>
    </button>
  );
}

/** Beside the question, and then beside the step. */
export function Feedback({ asking }: { asking: boolean }): JSX.Element | null {
  const { right, guess } = outcome.value ?? {};
  if (asking && guess && !right) {
    return (
      <span class="feedback wrong">
        <Icon name="close" /> Not <code>{guess.text}</code>. Try again.
      </span>
    );
  }
  if (asking)
    return (
      <span class="rule">
        Choose{" "}
        {CHOICES.filter(([pane]) => isShown(pane))
          .map(([, what]) => what)
          .join(", or ") || "a block, in Graph"}
        .
      </span>
    );
  if (!right) return null;
  return (
    <span class="feedback right">
      <Icon name="check" /> Right
      {predicting.value && ` · ${score.value.right} of ${score.value.asked} at the first try`}
    </span>
  );
}
