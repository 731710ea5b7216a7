// A field of a scenario's form. A value that the server refuses stays in it, marked, with the fix below.

import { messagesOf } from "./api.js";
import { classes, fieldOf, h } from "./dom.js";
import { messageBox } from "./parts.js";
import { redraw, sendEdit } from "./state.js";

/** @type {Map<string, {text: string, message: Message | undefined}>} By the key of each field. */
const refused = new Map();

/** With more fields than this for single labels of its stats, a unit has them folded away. */
const MOST_LABELS_IN_SIGHT = 10;

/**
 * @typedef {object} Entry
 * @property {string} scenario
 * @property {string} key Of this field among those of the scenario.
 * @property {string} value
 * @property {(text: string) => ScenarioChange} change
 * @property {string[]} [alongWith] The keys of other fields, whose refused values the change tries again.
 */

/**
 * The props that make an `input` or a `select` edit a scenario. Escape takes a refused value back.
 * @param {Entry} entry
 * @returns {Props}
 */
export function editing(entry) {
  const key = `${entry.scenario} ${entry.key}`;
  const bad = refused.get(key);
  return {
    key,
    value: bad?.text ?? entry.value,
    "aria-invalid": bad && "true",
    onchange: (event) => submit(entry, key, fieldOf(event).value),
    onkeydown: (event) => {
      if (event.key === "Escape") {
        fieldOf(event).value = entry.value;
        refused.delete(key);
        redraw();
      }
    },
  };
}

/**
 * Why the value in a field was not taken, if it was not.
 * @param {Pick<Entry, "scenario" | "key">} entry
 */
export function refusal({ scenario, key }) {
  const message = refused.get(`${scenario} ${key}`)?.message;
  return message && messageBox({ ...message, place: null }, "mistake");
}

/** @param {Pick<Entry, "scenario" | "key">} entry */
export function refusedText({ scenario, key }) {
  return refused.get(`${scenario} ${key}`)?.text;
}

/**
 * @param {string} scenario
 * @param {Field[]} fields
 */
export function fieldSet(scenario, fields) {
  const ofLabels = fields.filter(({ place }) => "label" in place && place.label !== null);
  const folded = ofLabels.length > MOST_LABELS_IN_SIGHT ? ofLabels : [];
  const inSight = fields.filter((field) => !folded.includes(field));
  const grid = (/** @type {Field[]} */ some) => h("div.fields", {}, some.map((field) => labelled(field, entryOf(scenario, field))));
  return h("div", {},
    grid(inSight),
    folded.length > 0 && h("details", {}, h("summary", {}, summaryOf(folded)), grid(folded)),
    fields.map((field) => refusal(entryOf(scenario, field))));
}

/** @param {Field[]} folded */
function summaryOf(folded) {
  const stats = new Set(folded.map(({ place }) => ("name" in place ? place.name.replaceAll("_", " ") : "")));
  const given = folded.filter((field) => field.given !== null).length;
  return [...stats].join(", ") + (given > 0 ? ` (${given} set here)` : "");
}

/**
 * @param {string} scenario
 * @param {Field} field
 * @returns {Entry}
 */
function entryOf(scenario, { place, given }) {
  return {
    scenario,
    key: JSON.stringify(place),
    value: given ?? "",
    change: (text) => ({ kind: "value", place, text }),
  };
}

/**
 * @param {Field} field
 * @param {Entry} entry
 */
function labelled(field, entry) {
  const isLong = (field.given ?? field.usual ?? "").length > 18 && !field.choices;
  const props = { ...editing(entry), name: field.label };
  const control = field.choices
    ? h("select", props,
      h("option", { value: "" }, field.usual === null ? "(choose)" : `(${field.usual})`),
      field.choices.map((value) => h("option", { value }, value)))
    : h("input", { ...props, placeholder: field.usual, autocomplete: "off", spellcheck: "false" });
  return h("label", { class: classes({ usual: field.given === null, long: isLong }), title: field.about },
    h("span", {}, field.label),
    control);
}

/**
 * @param {Entry} entry
 * @param {string} key
 * @param {string} text
 */
async function submit({ scenario, change, alongWith = [] }, key, text) {
  try {
    await sendEdit({ kind: "scenario", scenario, change: change(text) });
    refused.delete(key);
    alongWith.forEach((other) => refused.delete(`${scenario} ${other}`));
  } catch (error) {
    refused.set(key, { text, message: messagesOf(error)[0] });
  }
  redraw();
}
