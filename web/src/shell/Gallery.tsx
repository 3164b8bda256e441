import type { JSX } from "preact";
import { openDraft, openExample, origin } from "../state/documents";
import { type Draft, deleteDraft, drafts } from "../state/drafts";
import { EXAMPLES, type Example } from "../state/examples";
import { reportFailure } from "../state/notice";
import { Dialog } from "./Dialog";
import { IconButton } from "./Icon";

const TOPICS = [...new Set(EXAMPLES.map(({ topic }) => topic))];

export function Gallery({ onClose }: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Examples" wide onClose={onClose}>
      {drafts.value.length > 0 && <h3>Your drafts, kept in this browser</h3>}
      <ul class="drafts">
        {drafts.value.map((draft) => (
          <DraftRow key={draft.id} draft={draft} onOpen={onClose} />
        ))}
      </ul>
      {TOPICS.map((topic) => (
        <section key={topic} aria-label={topic}>
          <h3>{topic}</h3>
          <div class="cards">
            {EXAMPLES.filter((example) => example.topic === topic).map((example) => (
              <Card key={example.file} example={example} onOpen={onClose} />
            ))}
          </div>
        </section>
      ))}
    </Dialog>
  );
}

function Card({ example, onOpen }: { example: Example; onOpen: () => void }): JSX.Element {
  return (
    <button type="button" onClick={() => openExample(example).catch(reportFailure).then(onOpen)}>
      <b>{example.title}</b>
      <span>{example.about}</span>
      <code>{example.pipeline.replaceAll(",", ", ")}</code>
    </button>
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
