// Asks where a veiled step happens.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Kind } from "../engine/types";
import { useAnswer } from "../lenses/useAnswer";
import { Sentence } from "../shell/Sentence";
import { askingPage } from "../state/guesses";
import { veiled } from "../state/modes";

const QUESTIONS: Record<Kind, string> = {
  rewrite: "rewrite the program",
  analysis: "find its next fact",
  remark: "decline a rewrite",
};

export function Question(): JSX.Element | null {
  const site = useAnswer((engine, { at }) => engine.site(at));
  const own = askingPage.value?.question;
  const placeless = site?.blocks.length === 0 && site.lines.length === 0;
  useEffect(() => {
    if (placeless && !own) veiled.value = false;
  }, [placeless, own]);
  if (own) return <Sentence text={own} />;
  if (!site) return null;
  const { pass, kind, rule } = site.told;
  return <Sentence text={`Where will \`${pass}\` ${QUESTIONS[kind]}? Its rule is \`${rule}\`.`} />;
}
