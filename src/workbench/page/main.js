// The frame of the page, and the loop that keeps it up to date with the server.

import { call } from "./api.js";
import { h, render } from "./dom.js";
import { overview } from "./overview.js";
import { button, counted, mistakes, tabs, titled } from "./parts.js";
import { link, route } from "./route.js";
import { rules } from "./rules.js";
import { conflicts, openSaveList, saveList } from "./save.js";
import { scenarioScreen } from "./scenario.js";
import { sidebar } from "./sidebar.js";
import { start } from "./start.js";
import { attempt, drawWith, inTurn, redraw, state } from "./state.js";
import { studies } from "./studies.js";
import { tables } from "./tables.js";

const SCREENS = ["overview", "scenario", "tables", "studies", "rules"];

/** Milliseconds between two looks at the status, and before another try at a server that did not answer. */
const BETWEEN_LOOKS = 15;
const BETWEEN_TRIES = 2000;

/** The scenario that the server was last told to play first. */
let focused = "";

function page() {
  const { status } = state;
  if (!status) {
    return notices();
  }
  const scenario = status.scenarios.find(({ file }) => file === route().scenario) ?? status.scenarios[0];
  if (scenario) {
    focusOn(scenario.file);
  }
  document.title = `${status.unsaved_files > 0 ? "• " : ""}${status.folder} – Needed Roll`;
  const hasSidebar = scenario && route().screen !== "overview";
  return [
    header(status),
    h("div.notices", {}, notices(), conflicts(status)),
    h("div.screen", {},
      hasSidebar && sidebar(status.scenarios, scenario),
      scenario ? screen(status, scenario) : start()),
    saveList(status),
  ];
}

/**
 * @param {Status} status
 * @param {ScenarioStatus} scenario
 */
function screen(status, scenario) {
  switch (route().screen) {
    case "scenario":
      return scenarioScreen(scenario);
    case "tables":
      return tables(scenario);
    case "studies":
      return studies(scenario);
    case "rules":
      return rules(scenario);
    default:
      return overview(status, scenario);
  }
}

/** @param {Status} status */
function header(status) {
  const links = SCREENS.map((name) => ({ label: titled(name), href: link({ screen: name }), isOpen: name === route().screen }));
  const hasUnsaved = status.unsaved_files > 0;
  return h("header", {},
    h("div.folder", {}, h("img", { src: "icon.svg", alt: "Needed Roll" }), h("b", {}, status.folder)),
    status.scenarios.length > 0 && tabs("Screens", links),
    h("div.row", {},
      h("span.quiet", { role: "status" }, state.notice || (hasUnsaved && `${counted(status.unsaved_files, "file")} not saved`)),
      button("Undo", () => step("undo"), { disabled: !status.can_undo, title: "Ctrl+Z" }),
      button("Redo", () => step("redo"), { disabled: !status.can_redo, title: "Ctrl+Y" }),
      button("Save…", openSaveList, { class: hasUnsaved && "primary", disabled: !hasUnsaved, title: "Ctrl+S" })));
}

function notices() {
  const dismiss = () => {
    state.alerts = [];
    redraw();
  };
  return [
    !state.isConnected && h("p.message.mistake", { role: "alert" },
      "The workbench has stopped. Run ", h("code", {}, "simulate open"), " again, and use its new page."),
    state.alerts.length > 0 && h("div.spread", {}, mistakes(state.alerts), button("Close", dismiss)),
  ];
}

/** @param {string} scenario */
function focusOn(scenario) {
  if (scenario !== focused) {
    focused = scenario;
    void attempt(() => call("focus", { scenario }));
  }
}

/** @param {"undo" | "redo"} way */
function step(way) {
  return attempt(() => inTurn(() => call(way, {})));
}

/**
 * A field in which something is being typed keeps its own undo.
 * @param {KeyboardEvent} event
 */
function shortcut(event) {
  if (!event.ctrlKey && !event.metaKey) {
    return;
  }
  const key = event.key.toLowerCase();
  const field = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement ? event.target : null;
  if (key === "s") {
    event.preventDefault();
    field?.blur();
    void openSaveList();
  } else if ((key === "z" || key === "y") && !field) {
    event.preventDefault();
    void step(key === "y" || event.shiftKey ? "redo" : "undo");
  }
}

/** The server answers as soon as its status differs from the one that the page has. */
async function followStatus() {
  for (;;) {
    try {
      state.status = await call("status", { after: state.status?.version ?? 0 });
      state.isConnected = true;
    } catch {
      state.isConnected = false;
    }
    redraw();
    await new Promise((resume) => setTimeout(resume, state.isConnected ? BETWEEN_LOOKS : BETWEEN_TRIES));
  }
}

const root = /** @type {HTMLElement} */ (document.getElementById("workbench"));
drawWith(() => render(root, page()));
addEventListener("hashchange", redraw);
addEventListener("keydown", shortcut);
void followStatus();
