// The commands that are needed now and then.

import type { JSX } from "preact";
import { editFromHere } from "../ask/experiments";
import { inquire, inquiry, openTool } from "../state/inquiry";
import { predicting, presenting } from "../state/modes";
import { reportFailure } from "../state/notice";
import { togglePresenting } from "../state/panes";
import { togglePredicting } from "../state/stepping";
import { toggleTheme } from "../state/theme";
import { dialog, openReference } from "./dialogs";
import { Icon, type IconName } from "./Icon";

const ID = "menu";

export function Menu(): JSX.Element {
  return (
    <>
      <button type="button" class="icon-button" aria-label="More" title="More" popovertarget={ID}>
        <Icon name="menu" />
      </button>
      <div class="menu" id={ID} popover="auto">
        <Item icon="lesson" label="Lessons…" onClick={() => (dialog.value = "lessons")} />
        <Item icon="target" label="Predict each step" on={predicting.value} onClick={togglePredicting} />
        <Item icon="screen" label="Present" on={presenting.value} onClick={togglePresenting} />
        <hr />
        <Item icon="search" label="Find steps" onClick={() => openTool("find")} />
        <Item
          icon="chart"
          label="Chart"
          on={inquiry.value.chart === true}
          onClick={() => inquire({ chart: !inquiry.value.chart })}
        />
        <Item icon="play" label="Step through the run" onClick={() => openTool("execute")} />
        <Item icon="check" label="Check every step" onClick={() => openTool("check")} />
        <Item icon="columns" label="Compare pipelines" onClick={() => openTool("compare")} />
        <Item icon="file" label="Grade a program" onClick={() => openTool("grade")} />
        <Item icon="edit" label="Edit from this step" onClick={() => editFromHere().catch(reportFailure)} />
        <hr />
        <Item icon="save" label="Export…" onClick={() => (dialog.value = "export")} />
        <Item icon="print" label="Print…" onClick={() => print()} />
        <hr />
        <Item icon="book" label="Reference…" onClick={() => openReference()} />
        <Item icon="theme" label="Switch between light and dark" onClick={toggleTheme} />
      </div>
    </>
  );
}

interface Props {
  icon: IconName;
  label: string;
  on?: boolean;
  onClick: () => void;
}

function Item({ icon, label, on, onClick }: Props): JSX.Element {
  function choose(): void {
    // Closing first gives the focus back to the menu's button, where a dialog will then return it.
    document.getElementById(ID)?.hidePopover();
    onClick();
  }

  return (
    <button type="button" aria-pressed={on} onClick={choose}>
      <Icon name={icon} /> {label} {on && <Icon name="check" />}
    </button>
  );
}
