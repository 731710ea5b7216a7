// A report as the command line would write it, with the command that gives it and a way to save it.

import { call } from "./api.js";
import { classes, h } from "./dom.js";
import { button, mistakes, warnings } from "./parts.js";
import { Fetched, attempt, state } from "./state.js";

/** @type {WeakMap<HTMLElement, string>} */
const shownIn = new WeakMap();

export class ResultPanel {
  /** @type {Fetched<ShownResult>} */
  fetched = new Fetched();

  /**
   * @param {ResultOf} result
   * @param {number} version
   * @param {boolean} isStale Whether there has been an edit since.
   */
  draw(result, version, isStale) {
    const shown = this.fetched.follow(JSON.stringify(result), version, () => call("result", { result }));
    if (!shown) {
      return mistakes(this.fetched.mistakes);
    }
    const { html } = shown;
    const isOld = isStale || !this.fetched.isFresh;
    return h("section.result", { class: classes({ stale: isOld }), "aria-busy": isOld && "true" },
      h("div.command", {},
        h("code", { title: state.status?.unsaved_files ? "It gives this result once you have saved" : null }, shown.command),
        button("Copy", () => navigator.clipboard.writeText(shown.command), { class: "plain" }),
        button("Save report", () => saveReport(result), { class: "plain", disabled: isOld })),
      warnings(shown.warnings),
      html ? h("div.report", { drawn: (host) => show(host, html) }) : h("pre", {}, shown.text));
  }
}

/** @param {ResultOf} result */
function saveReport(result) {
  return attempt(async () => {
    state.notice = await call("save_report", { result });
  });
}

/**
 * The server has escaped all of a user's text in the report's page. Its styles stay within the shadow root.
 * @param {HTMLElement} host
 * @param {string} html
 */
function show(host, html) {
  if (shownIn.get(host) === html) {
    return;
  }
  shownIn.set(host, html);
  const page = new DOMParser().parseFromString(html, "text/html");
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open" });
  root.replaceChildren(...page.head.querySelectorAll("style"), smallerType(), ...page.body.children);
}

function smallerType() {
  const style = document.createElement("style");
  style.textContent = "h1 { font-size: 1.25rem } h2, figcaption b { font-size: 1rem; margin-top: 1.2rem } .finding { font-size: 1rem }";
  return style;
}
