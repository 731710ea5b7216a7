// How a scenario comes out, beside how it did when it was saved. The sidebar and the overview both show this.

import { h } from "./dom.js";
import { verdictBadge } from "./parts.js";
import { freshnessOf } from "./state.js";

const WORK_LEFT = { stale: "out of date…", rough: "sharpening…", sharp: "checking…" };

/**
 * The verdict of `simulate check`, or else why there is none.
 * @param {ScenarioStatus} scenario
 */
export function standing(scenario) {
  const freshness = freshnessOf(scenario);
  if (freshness !== "stale" && scenario.mistakes.length > 0) {
    return h("span.badge.fail", {}, "! Mistake");
  }
  if (freshness === "stale" || !scenario.check) {
    return h("span.badge.working", {}, scenario.glance ? WORK_LEFT[freshness] : "playing…");
  }
  const { verdict } = scenario.check;
  return verdict ? verdictBadge(verdict) : h("span.badge", {}, "No range set");
}

/** @param {ScenarioStatus} scenario */
export function endings(scenario) {
  const { glance } = scenario;
  if (!glance) {
    return null;
  }
  const isEdited = glance.endings.some((line) => line.saved);
  return h(`div.endings.${freshnessOf(scenario)}`, {},
    bar(glance.endings, (line) => line.value),
    isEdited && bar(glance.endings, (line) => line.saved?.value ?? 0, "saved"),
    h("table", {},
      isEdited && h("tr.quiet", {}, ["", "saved", "now"].map((heading) => h("th", {}, heading))),
      [...glance.endings, glance.rounds].map((line) => row(line, isEdited))));
}

/**
 * @param {GlanceLine[]} lines
 * @param {(line: GlanceLine) => number} share
 */
function bar(lines, share, kind = "now") {
  return h(`div.bar.${kind}`, { "aria-hidden": "true" },
    lines.map((line) => h("i", { style: `width: ${share(line) * 100}%; background: ${line.colour}` })));
}

/**
 * @param {GlanceLine} line
 * @param {boolean} isEdited
 */
function row(line, isEdited) {
  const { saved } = line;
  const arrow = saved?.change && (line.value > saved.value ? "▲ " : "▼ ");
  const [figure, interval] = line.text.split(" ±");
  return h("tr", { "data-ending": line.label },
    h("th", { title: line.label }, h("i.swatch", { style: `background: ${line.colour ?? "none"}` }), line.label),
    isEdited && h("td.quiet", {}, saved?.text ?? "–"),
    h("td.now", { class: arrow && "moved", title: saved?.change }, arrow, figure, interval && h("small", {}, ` ±${interval}`)));
}
