// Small pieces that several screens show.

import { h } from "./dom.js";

const VERDICTS = {
  pass: "✓ Passes",
  fail: "✕ Fails",
  inconclusive: "? Too near to call",
};

/**
 * A sentence of the server's, whose names stand between backticks.
 * @param {string} text
 */
export function sentence(text) {
  return text.split("`").map((part, place) => (place % 2 === 1 ? h("code", {}, part) : part));
}

/**
 * @param {Message} message
 * @param {"mistake" | "warning"} kind
 */
export function messageBox(message, kind) {
  const advice = [message.hint, ...message.notes];
  return h(`div.message.${kind}`, { role: kind === "mistake" ? "alert" : null },
    h("p", {},
      h("b", {}, kind === "mistake" ? "Mistake: " : "Warning: "),
      sentence(message.text),
      message.place && h("span.quiet", {}, ` (${message.place})`)),
    advice.map((line) => line && h("p.advice", {}, sentence(line))));
}

/** @param {Message[]} messages */
export function mistakes(messages) {
  const boxes = messages.map((message, place) => messageBox(withNewAdvice(message, messages[place - 1]), "mistake"));
  return h("div", {}, boxes);
}

/**
 * Advice that the message before has just given is left out.
 * @param {Message} message
 * @param {Message | undefined} before
 */
function withNewAdvice(message, before) {
  const hint = message.hint === before?.hint ? null : message.hint;
  return { ...message, hint, notes: message.notes.filter((note) => !before?.notes.includes(note)) };
}

/** @param {Message[]} messages */
export function warnings(messages) {
  return messages.length > 0 && h("details.warnings", {},
    h("summary", {}, `⚠ ${counted(messages.length, "warning")}`),
    messages.map((message) => messageBox(message, "warning")));
}

/** @param {Verdict} verdict */
export function verdictBadge(verdict) {
  return h(`span.badge.${verdict}`, {}, VERDICTS[verdict]);
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {Props} props
 */
export function button(label, action, props = {}) {
  return h("button", { type: "button", onclick: action, ...props }, label);
}

/**
 * Links, of which one is to the present item.
 * @param {string} name
 * @param {{label: string, href: string, isOpen: boolean}[]} links
 */
export function tabs(name, links) {
  return h("nav.tabs", { "aria-label": name },
    links.map(({ label, href, isOpen }) => h("a", { href, "aria-current": isOpen && "page" }, label)));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * `regular_hit` as `Regular hit`.
 * @param {string} name
 */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}
