// The page of a lesson that is being read.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import type { Bookmark, LessonPage } from "../engine/types";
import { classes } from "../lib/classes";
import { Markdown } from "../reference/Markdown";
import { Action } from "../shell/Action";
import { IconButton } from "../shell/Icon";
import { turnPage } from "../state/documents";
import { keepLesson, leaveLesson, lesson, lessonPage, onPageStep, readLesson } from "../state/lesson";
import { embedded } from "../state/modes";
import { reportFailure } from "../state/notice";
import { isOpening, scene } from "../state/scene";
import { tracing } from "../state/tracing";

export function LessonCard({ at }: { at: Bookmark }): JSX.Element | null {
  useEffect(() => {
    readLesson(at.lesson).then(
      (read) => (at.page < read.pages.length ? keepLesson(at.lesson, read) : leaveLesson()),
      (error) => {
        leaveLesson();
        reportFailure(error);
      },
    );
  }, [at.lesson]);
  if (!lesson.value || !lessonPage.value) return null;
  const { title, pages } = lesson.value;
  return (
    <section class="pane lesson" aria-label="Lesson" style={{ "--read": (at.page + 1) / pages.length }}>
      <header>
        <h2>{title}</h2>
        <small>
          Page {at.page + 1} of {pages.length}
        </small>
        {!embedded && <IconButton icon="close" label="Leave the lesson" onClick={leaveLesson} />}
      </header>
      <div class="lesson-text" aria-live="polite">
        <Page key={at.page} page={lessonPage.value} />
      </div>
    </section>
  );
}

function Page({ page }: { page: LessonPage }): JSX.Element {
  const arrived = !tracing.value && scene.value !== undefined && !isOpening();
  const answered = useSignal(false);
  if (arrived && onPageStep.value && !scene.value?.at.veiled) answered.value = true;
  const explained = answered.value && page.explanation !== "";
  return (
    <div class={classes("scroller", explained && "explained")} tabindex={0}>
      <h3>{page.title}</h3>
      <Markdown text={page.text} />
      {explained && <Markdown text={page.explanation} />}
      {arrived && !onPageStep.value && <Action onClick={() => turnPage(0)}>Back to this page's step</Action>}
    </div>
  );
}
