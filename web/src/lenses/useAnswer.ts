import type { Remote } from "comlink";
import { useEffect, useState } from "preact/hooks";
import type { Session } from "../engine/types";
import { reportFailure } from "../state/notice";
import { type Scene, scene } from "../state/scene";

/**
 * Asks the engine about the scene, and again when it or one of `inputs` changes.
 * The last answer stays until the next has come, so that stepping does not flicker.
 */
export function useAnswer<T>(
  question: (session: Remote<Session>, scene: Scene) => Promise<T>,
  ...inputs: unknown[]
): T | undefined {
  const shown = scene.value;
  const [answer, setAnswer] = useState<T>();
  useEffect(() => {
    shown?.trace.session.ask((session) => question(session, shown)).then(setAnswer, reportFailure);
  }, [shown, ...inputs]);
  return answer;
}
