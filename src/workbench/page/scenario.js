// A scenario: the ranges that are wanted and the line-up as a form, beside the result.

import { fieldOf, h } from "./dom.js";
import { editing, fieldSet, refusal, refusedText } from "./field.js";
import { button, mistakes, verdictBadge, warnings } from "./parts.js";
import { ResultPanel } from "./result.js";
import { go, link } from "./route.js";
import { attempt, form, formOf, freshnessOf, sendEdit } from "./state.js";

const result = new ResultPanel();

/** @param {ScenarioStatus} scenario */
export function scenarioScreen(scenario) {
  const { file } = scenario;
  const fields = formOf(file);
  const isStale = freshnessOf(scenario) === "stale";
  return h("main.split", {},
    h("div.form", { key: file }, fields ? lineUp(scenario, fields) : unreadable(scenario)),
    h("div.outcome", {},
      mistakes(scenario.mistakes),
      warnings(scenario.warnings),
      scenario.glance && result.draw({ of: "scenario", scenario: file }, scenario.result, isStale)));
}

/**
 * Adds a copy of a scenario, and opens it.
 * @param {ScenarioStatus} like
 */
export function newScenarioButton(like) {
  const add = async () => {
    const name = prompt(`The new scenario starts as a copy of “${like.name}”. What is it called?`);
    if (name) {
      const { added } = await sendEdit({ kind: "add_scenario", like: like.file, name });
      go({ screen: "scenario", scenario: added ?? like.file });
    }
  };
  return button("New scenario", () => attempt(add));
}

/** @param {ScenarioStatus} scenario */
function unreadable({ file }) {
  return form.mistakes.length > 0 && h("p", {},
    "There is no form until the mistake is mended. ",
    h("a", { href: link({ screen: "rules", item: file }) }, "Open it as text."));
}

/**
 * @param {ScenarioStatus} scenario
 * @param {Form} fields
 */
function lineUp(scenario, fields) {
  const { file } = scenario;
  /** @type {import("./field.js").Entry} */
  const name = {
    scenario: file,
    key: "name",
    value: fields.name,
    change: (text) => ({ kind: "value", place: { of: "name" }, text }),
  };
  return [
    h("div.spread", {},
      h("input.title", { ...editing(name), "aria-label": "Name of the scenario" }),
      newScenarioButton(scenario)),
    refusal(name),
    h("h2", {}, "What you want"),
    wantedRanges(scenario, fields),
    h("h2", {}, "Who fights"),
    h("div", {}, fields.units.map((unit) => unitCard(file, unit))),
    h("div.row", {},
      button("Add a unit", () => change(file, { kind: "add_unit" })),
      fields.roster.length > 0 && rosterList(file, fields.roster)),
    h("h2", {}, "Settings"),
    fieldSet(file, [...fields.settings, ...fields.options]),
    h("p.quiet", {}, "Grey values are the defaults. Empty a field to go back to its default."),
  ];
}

/**
 * @param {ScenarioStatus} scenario
 * @param {Form} fields
 */
function wantedRanges(scenario, { expectations, metrics }) {
  const range = { metric: metrics[0] ?? "rounds", min: "45%", max: "55%" };
  const add = () => change(scenario.file, { kind: "want", number: expectations.length, range });
  return h("div", {},
    h("datalist", { id: "metrics" }, metrics.map((value) => h("option", { value }))),
    h("div", {}, expectations.map((wanted, number) => wantedRow(scenario, wanted, number))),
    h("div.row", {},
      button("Add a range", add),
      expectations.length > 0 && h("a", { href: link({ screen: "tables" }) }, "Balance a table to meet it")));
}

/**
 * @param {ScenarioStatus} scenario
 * @param {WantedRange} wanted
 * @param {number} number
 */
function wantedRow(scenario, wanted, number) {
  const { file } = scenario;
  const keyOf = (/** @type {string} */ part) => `range ${number} ${part}`;
  const parts = Object.keys(wanted);
  // A least value that was above the most may no longer be.
  const held = () => Object.fromEntries(parts.map((part) => [part, refusedText({ scenario: file, key: keyOf(part) })]));
  /** @type {(part: keyof WantedRange, props: Props) => Markup} */
  const input = (part, props) => h("input", {
    ...props,
    ...editing({
      scenario: file,
      key: keyOf(part),
      value: wanted[part],
      change: (text) => ({ kind: "want", number, range: { ...held(), [part]: text } }),
      alongWith: parts.map(keyOf),
    }),
  });
  const verdict = freshnessOf(scenario) !== "stale" && scenario.check?.expectations[number]?.verdict;
  return h("div", {},
    h("div.wanted", {},
      input("metric", { list: "metrics", "aria-label": "Metric" }),
      "from",
      input("min", { "aria-label": "At least" }),
      "to",
      input("max", { "aria-label": "At most" }),
      h("span", {}, verdict && verdictBadge(verdict)),
      button("✕", () => change(file, { kind: "want", number, range: null }), {
        class: "plain",
        "aria-label": "Remove this range",
      })),
    parts.map((part) => refusal({ scenario: file, key: keyOf(part) })));
}

/**
 * @param {string} scenario
 * @param {UnitForm} unit
 */
function unitCard(scenario, { name: unit, fields }) {
  /** @type {import("./field.js").Entry} */
  const name = {
    scenario,
    key: `unit ${unit}`,
    value: unit,
    change: (text) => ({ kind: "rename_unit", unit, name: text }),
  };
  return h("section.card.unit", { "data-unit": unit },
    h("div.spread", {},
      h("input.title", { ...editing(name), "aria-label": "Name of the unit" }),
      button("Copy", () => change(scenario, { kind: "copy_unit", unit }), { class: "plain" }),
      button("Remove", () => change(scenario, { kind: "remove_unit", unit }), { class: "plain" })),
    refusal(name),
    fieldSet(scenario, fields));
}

/**
 * @param {string} scenario
 * @param {string[]} roster
 */
function rosterList(scenario, roster) {
  const enlist = (/** @type {Event} */ event) => {
    const list = fieldOf(event);
    void change(scenario, { kind: "enlist", unit: list.value });
    list.value = "";
  };
  return h("select", { "aria-label": "Add a unit from the roster", onchange: enlist },
    h("option", { value: "" }, "Add from the roster…"),
    roster.map((value) => h("option", { value }, value)));
}

/**
 * @param {string} scenario
 * @param {ScenarioChange} what
 */
function change(scenario, what) {
  return attempt(() => sendEdit({ kind: "scenario", scenario, change: what }));
}
