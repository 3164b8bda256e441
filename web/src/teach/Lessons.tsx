import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import names from "../../lessons/order.json";
import type { Lesson } from "../engine/types";
import { counted } from "../lib/numbers";
import { Action } from "../shell/Action";
import { Dialog } from "../shell/Dialog";
import { openReference } from "../shell/dialogs";
import { Sentence } from "../shell/Sentence";
import { openLesson } from "../state/documents";
import { readLesson } from "../state/lesson";
import { reportFailure } from "../state/notice";

export function Lessons({ onClose }: { onClose: () => void }): JSX.Element | null {
  const [lessons, setLessons] = useState<[name: string, lesson: Lesson][]>();
  useEffect(() => {
    const all = names.map(async (name): Promise<[string, Lesson]> => [name, await readLesson(name)]);
    Promise.all(all).then(setLessons, (error) => {
      onClose();
      reportFailure(error);
    });
  }, []);
  if (!lessons) return null;
  return (
    <Dialog title="Lessons" wide onClose={onClose}>
      <div class="cards">
        {lessons.map(([name, { title, about, pages }]) => (
          <button
            type="button"
            key={name}
            onClick={() => openLesson(name).catch(reportFailure).then(onClose)}
          >
            <b>{title}</b>
            <span>
              <Sentence text={about} />
            </span>
            <small>{counted(pages.length, "page")}</small>
          </button>
        ))}
      </div>
      <p class="hint">
        A lesson is a text file: drop one on this page to open it.{" "}
        <Action onClick={() => openReference("teaching.md#writing-a-lesson")}>Write your own</Action>
      </p>
    </Dialog>
  );
}
