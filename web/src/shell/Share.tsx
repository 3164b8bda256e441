import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { digits } from "../lib/numbers";
import { saveWorkspace } from "../state/documents";
import { linkTo, withInputs } from "../state/links";
import { reportFailure } from "../state/notice";
import { snapshot } from "../state/snapshot";
import { Dialog } from "./Dialog";
import { Icon } from "./Icon";

/** Chat and mail tools are known to cut links that are longer. */
const SAFE_LENGTH = 2000;

export function Share({ onClose }: { onClose: () => void }): JSX.Element {
  const link = useSignal("");
  const frame = useSignal("");
  const status = useSignal("");

  async function copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      status.value = `Copied the ${text === link.value ? "link" : "HTML"} to the clipboard.`;
    } catch {
      status.value = "Select the text and copy it.";
    }
  }

  async function share(): Promise<void> {
    const workspace = snapshot();
    link.value = await linkTo(workspace);
    await copy(link.value);
    frame.value = frameFor(await linkTo(withInputs(workspace, false), "?embed"));
  }

  useEffect(() => void share().catch(reportFailure), []);

  return (
    <Dialog title="Share this step" onClose={onClose}>
      <p>The link holds the program, the passes and the step. Nothing is uploaded.</p>
      <Copyable label="Link" text={link.value} action="Copy" kind="primary" copy={copy} />
      <p class="hint" role="status">
        {status.value}
      </p>
      {link.value.length > SAFE_LENGTH && (
        <div class="notice long-link" role="note">
          <p>
            This link has {digits(link.value.length)} characters, and some chat tools cut links this long.
            Send a file instead: dropped on this page, it opens the same way.
          </p>
          <button type="button" class="outlined" onClick={() => saveWorkspace().catch(reportFailure)}>
            <Icon name="save" /> Save as a file
          </button>
        </div>
      )}
      <h3>Embed it in course notes</h3>
      <Copyable label="HTML to embed" text={frame.value} action="Copy HTML" kind="outlined" copy={copy} />
    </Dialog>
  );
}

function frameFor(address: string): string {
  const frame = document.createElement("iframe");
  const attributes = { src: address, title: "Passwalk", loading: "lazy", width: "100%", height: "600" };
  for (const [name, value] of Object.entries(attributes)) frame.setAttribute(name, value);
  frame.style.border = "0";
  return frame.outerHTML;
}

interface Props {
  label: string;
  text: string;
  action: string;
  kind: string;
  copy: (text: string) => void;
}

function Copyable({ label, text, action, kind, copy }: Props): JSX.Element {
  return (
    <div class="share">
      <input aria-label={label} readOnly value={text} onFocus={(event) => event.currentTarget.select()} />
      <button type="button" class={kind} onClick={() => copy(text)}>
        {action}
      </button>
    </div>
  );
}
