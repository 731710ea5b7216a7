// The rules and the scenario as text, with each mistake at its line.

import { call } from "./api.js";
import { fieldOf, h } from "./dom.js";
import { button, messageBox, mistakes, tabs } from "./parts.js";
import { link, route } from "./route.js";
import { Fetched, attempt, freshnessOf, isBehind, redraw, revision, sendEdit } from "./state.js";

/** Typing is sent once it has paused for so many milliseconds. */
const PAUSE = 250;

/** @type {Fetched<TextFile[]>} */
const fetched = new Fetched();

/** @type {{file: string, text: string, timer: number | null} | null} What was typed, until the server gives it back. */
let typed = null;

/** @param {ScenarioStatus} scenario */
export function rules(scenario) {
  const texts = fetched.follow(scenario.file, revision(), () => call("texts", { scenario: scenario.file }));
  if (typed?.timer === null && fetched.isFresh && !isBehind()) {
    typed = null;
  }
  const open = texts?.find(({ file }) => file === route().item) ?? texts?.[0];
  if (!texts || !open) {
    return h("main", {}, mistakes(fetched.mistakes));
  }
  const isCurrent = !typed && freshnessOf(scenario) !== "stale";
  /** @type {Remark[]} */
  const remarks = !isCurrent ? [] : [
    ...scenario.mistakes.map((message) => ({ message, kind: /** @type {const} */ ("mistake") })),
    ...scenario.warnings.map((message) => ({ message, kind: /** @type {const} */ ("warning") })),
  ];
  const links = texts.map((each) => ({ label: each.file, href: link({ item: each.file }), isOpen: each === open }));
  return h("main.rules", {},
    tabs("Files", links),
    whyLocked(scenario, open),
    editor(open, remarks.filter(({ message }) => message.file === open.file)),
    h("div.remarks", {}, remarks.map(remarkBox)));
}

/** Sends what has been typed at once, without waiting for a pause. */
export function sendTyping() {
  if (!typed || typed.timer === null) {
    return;
  }
  clearTimeout(typed.timer);
  typed.timer = null;
  const { file, text } = typed;
  void attempt(() => sendEdit({ kind: "text", file, text }));
}

/** @typedef {{message: Message, kind: "mistake" | "warning"}} Remark */

/**
 * @param {ScenarioStatus} scenario
 * @param {TextFile} open
 */
function whyLocked(scenario, { home }) {
  if (home === "built_in") {
    const copy = () => attempt(() => sendEdit({ kind: "copy_rules", scenario: scenario.file }));
    return h("p.row", {}, "These rules are built in.", button("Make a copy to edit", copy));
  }
  return home === "outside" && h("p", {}, "This file is outside the folder, so it can only be read here.");
}

/**
 * The text area lies over a copy of its lines, which carries the numbers and the marks.
 * @param {TextFile} open
 * @param {Remark[]} remarks
 */
function editor({ file, text: stored, home }, remarks) {
  const text = typed?.file === file ? typed.text : stored;
  const lines = text.split("\n").map((line, place) => {
    const remark = remarks.find(({ message }) => message.line === place + 1);
    return h("div.line", { id: `line-${place + 1}`, class: remark?.kind, "data-number": place + 1 },
      h("span.copy", {}, line),
      remark && h("span.remark", {}, remark.message.text.replaceAll("`", "")));
  });
  return h("div.editor", { key: file }, h("div.lines", {},
    h("div", { "aria-hidden": "true" }, lines),
    h("textarea", {
      value: text,
      readonly: home !== "folder",
      "aria-label": file,
      spellcheck: "false",
      wrap: "off",
      oninput: (event) => type(file, fieldOf(event).value),
      onblur: sendTyping,
    })));
}

/**
 * @param {string} file
 * @param {string} text
 */
function type(file, text) {
  clearTimeout(typed?.timer ?? undefined);
  typed = { file, text, timer: setTimeout(sendTyping, PAUSE) };
  redraw();
}

/** @param {Remark} remark */
function remarkBox({ message, kind }) {
  const showLine = () => document.getElementById(`line-${message.line}`)?.scrollIntoView({ block: "center" });
  const href = message.file && link({ item: message.file });
  return h("a", { href, onclick: () => setTimeout(showLine) }, messageBox(message, kind));
}
