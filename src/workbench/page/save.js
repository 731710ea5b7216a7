// Saving: the list of what will change, and the choice to make when a file has changed on the disk too.

import { call } from "./api.js";
import { h } from "./dom.js";
import { button, counted, mistakes, sentence } from "./parts.js";
import { sendTyping } from "./rules.js";
import { Fetched, attempt, editsArrived, isBehind, redraw, revision, state } from "./state.js";

/** @type {Fetched<FileChange[]>} */
const changes = new Fetched();
let isOpen = false;

export async function openSaveList() {
  sendTyping();
  await editsArrived();
  isOpen = true;
  redraw();
}

/** @param {Status} status */
export function saveList(status) {
  if (!isOpen) {
    return null;
  }
  const files = changes.follow("changes", revision(), () => call("changes", {}));
  const canSave = changes.isFresh && !isBehind() && status.unsaved_files > 0 && status.conflicts.length === 0;
  const props = {
    "aria-label": "Save",
    onclose: close,
    drawn: (/** @type {HTMLElement} */ dialog) => {
      if (dialog instanceof HTMLDialogElement && !dialog.open && isOpen) {
        dialog.showModal();
      }
    },
  };
  return h("dialog", props,
    h("h1", {}, status.unsaved_files > 0 ? "Saving changes this, and nothing else" : "Everything is saved"),
    h("div.changes", { tabindex: 0 }, conflicts(status), mistakes(changes.mistakes), files?.map(fileChange)),
    h("div.spread", {},
      button("Discard all edits", discard, { class: "plain", disabled: status.unsaved_files === 0 }),
      h("div.row", {},
        button("Cancel", close),
        button(`Save ${counted(status.unsaved_files, "file")}`, () => save(status), { class: "primary", disabled: !canSave }))));
}

/** @param {Status} status */
export function conflicts(status) {
  return h("div", {}, status.conflicts.map((file) => {
    const settle = (/** @type {"mine" | "theirs"} */ keep) => attempt(async () => {
      state.alerts = await call("settle", { file, keep });
    });
    return h("div.message.warning.spread", { role: "alert" },
      h("p", {}, h("b", {}, file), " was changed outside the workbench, and you have unsaved edits to it."),
      h("div.row", {},
        button("Keep my edits", () => settle("mine")),
        button("Drop my edits", () => settle("theirs"))));
  }));
}

/** @param {FileChange} change */
function fileChange({ file, is_new, lines, cells, notes }) {
  return h("section", {},
    h("p", {}, h("b", {}, file), is_new && h("span.quiet", {}, " · a new file")),
    lines.map(({ is_added, text }) => h(is_added ? "ins" : "del", {}, `${is_added ? "+" : "−"} ${text}`)),
    cells.map(({ address, title, from, to }) =>
      h("p.cell", {}, h("code", {}, address), ` ${title}: ${from} → `, h("b", {}, to))),
    notes.map((note) => h("p.quiet", {}, sentence(note))));
}

/** @param {Status} status */
async function save({ revision: listed, unsaved_files }) {
  close();
  await attempt(async () => {
    await call("save", { revision: listed });
    state.notice = `Saved ${counted(unsaved_files, "file")}.`;
  });
}

async function discard() {
  if (confirm("Discard every edit that is not saved?")) {
    close();
    await attempt(() => call("discard", {}));
  }
}

function close() {
  isOpen = false;
  redraw();
}
