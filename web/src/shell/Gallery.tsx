import type { JSX } from "preact";
import { openDraft, openExample, origin } from "../state/documents";
import { type Draft, deleteDraft, drafts } from "../state/drafts";
import { EXAMPLES } from "../state/examples";
import { reportFailure } from "../state/notice";
import { Dialog } from "./Dialog";
import { IconButton } from "./Icon";

export function Gallery({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Examples" wide onClose={onClose}>
      <div class="cards">
        {EXAMPLES.map((example) => (
          <button
            type="button"
            key={example.file}
            onClick={() => openExample(example).catch(reportFailure).then(onClose)}
          >
            <b>{example.title}</b>
            <span>{example.about}</span>
            <code>{example.pipeline}</code>
          </button>
        ))}
      </div>
      {drafts.value.length > 0 && <h3>Your drafts, kept in this browser</h3>}
      <ul class="drafts">
        {drafts.value.map((draft) => (
          <DraftRow key={draft.id} draft={draft} onOpen={onClose} />
        ))}
      </ul>
    </Dialog>
  );
}

function DraftRow({ draft, onOpen }: { draft: Draft; onOpen: () => void }): JSX.Element {
  const isOpen = origin.value?.kind === "draft" && origin.value.id === draft.id;
  const opening = draft.workspace.source.slice(0, 200).replace(/\s+/g, " ").trim() || "(empty)";
  const saved = new Date(draft.savedAt).toLocaleString(undefined, {
    dateStyle: "medium",
    timeStyle: "short",
  });

  function open(): void {
    openDraft(draft);
    onOpen();
  }

  return (
    <li>
      <button type="button" onClick={open}>
        <code>{opening}</code>
        <small>{draft.stored ? (isOpen ? "open now" : saved) : "not saved"}</small>
      </button>
      {!isOpen && (
        <IconButton
          icon="close"
          label="Delete this draft"
          onClick={() => confirm("Delete this draft for good?") && deleteDraft(draft.id)}
        />
      )}
    </li>
  );
}
