import type { JSX } from "preact";
import { Banners } from "../ask/Banners";
import { forgetWayBack, openDraft, origin, wayBack } from "../state/documents";
import { notice } from "../state/notice";
import { currentTrace } from "../state/tracing";
import { Action } from "./Action";
import { IconButton } from "./Icon";
import { Sentence } from "./Sentence";

export function Notices(): JSX.Element {
  const warning = currentTrace.value?.outline.warning;
  const draft = wayBack.value;
  return (
    <div class="notices">
      <Banners />
      {notice.value && (
        <div class="notice" role="alert">
          <p>
            <Sentence text={notice.value} />
          </p>
          <IconButton icon="close" label="Dismiss" onClick={() => (notice.value = undefined)} />
        </div>
      )}
      {warning && (
        <div class="notice" role="alert">
          <p>
            <Sentence text={warning} />
          </p>
        </div>
      )}
      {draft && (
        <div class="notice calm">
          <p>
            {origin.value?.kind === "draft"
              ? "This is a new draft; the earlier one is kept."
              : "Your draft is kept."}{" "}
            <Action onClick={() => openDraft(draft)}>Back to your draft</Action>
          </p>
          <IconButton
            icon="close"
            label="Hide this; drafts are listed under Examples"
            onClick={forgetWayBack}
          />
        </div>
      )}
    </div>
  );
}
