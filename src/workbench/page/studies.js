// The studies, each with a small form in place of its flags.

import { fieldOf, h } from "./dom.js";
import { ask, isOutdated, jobOf, jobProgress } from "./job.js";
import { tabs } from "./parts.js";
import { ResultPanel } from "./result.js";
import { go, link, route } from "./route.js";
import { formOf, redraw } from "./state.js";

/**
 * @typedef {object} StudyForm
 * @property {JobKind} kind
 * @property {string} label
 * @property {string} about
 * @property {(form: Form | null) => Child} fields
 * @property {(scenario: string, text: (name: string) => string) => Question} question
 */

/** @type {[StudyForm, ...StudyForm[]]} */
const STUDIES = [
  {
    kind: "sweep",
    label: "Sweep",
    about: "How does the fight change as one stat, setting or cell does?",
    fields: (form) => [inputList(form), textField("values", "Values", "around where it stands"), metricField(form)],
    question: (scenario, text) => ({
      kind: "sweep",
      scenario,
      input: JSON.parse(text("input")),
      values: text("values"),
      metric: text("metric"),
    }),
  },
  {
    kind: "matchups",
    label: "Matchups",
    about: "Every unit against every other.",
    fields: (form) => [textField("budget", "Points a side", "as they are listed"), metricField(form), rosterBox(form)],
    question: (scenario, text) => ({
      kind: "matchups",
      scenario,
      budget: text("budget"),
      every_row: text("every_row") !== "",
      metric: text("metric"),
    }),
  },
  {
    kind: "price",
    label: "Price",
    about: "What should each unit cost? Each needs a cost to start from, which you can give it under Scenario.",
    fields: (form) => [
      textField("budget", "Points a side", "four of the dearest"),
      tickBox("stats", "Also price each stat"),
      rosterBox(form),
    ],
    question: (scenario, text) => ({
      kind: "price",
      scenario,
      budget: text("budget"),
      every_row: text("every_row") !== "",
      with_stats: text("stats") !== "",
    }),
  },
  {
    kind: "audit",
    label: "Audit",
    about: "Which cells matter, and which are out of order?",
    fields: (form) => metricField(form),
    question: (scenario, text) => ({ kind: "audit", scenario, metric: text("metric") }),
  },
  {
    kind: "trace",
    label: "Trace",
    about: "One fight, roll by roll.",
    fields: (form) => [
      textField("seed", "Seed", "the scenario's"),
      metricField(form, "condition", "A fight in which", "anything happens"),
      tickBox("brief", "One line for each action"),
    ],
    question: (scenario, text) => ({
      kind: "trace",
      scenario,
      seed: text("seed"),
      condition: text("condition"),
      is_brief: text("brief") !== "",
    }),
  },
  {
    kind: "odds",
    label: "Dice",
    about: "The exact odds of dice, or of a rule of this game. Give each a line of its own.",
    fields: () => [
      h("label.long", {}, h("span", {}, "Rolls"), h("textarea", { name: "rolls", rows: 3, required: true, placeholder: "3d6\n4d6dl1" })),
      tickBox("rules", "Use this scenario's rules"),
    ],
    question: (scenario, text) => ({
      kind: "odds",
      scenario: text("rules") ? scenario : null,
      rolls: text("rolls").split("\n").filter((line) => line.trim()),
    }),
  },
];

const result = new ResultPanel();

/** @type {{title: string, input: SweptInput} | null} The cell that was last sent here from its table. */
let sweptCell = null;
let sweptInput = "";

/**
 * Opens the sweep of a cell, and starts it.
 * @param {string} scenario
 * @param {string} table
 * @param {GridCell} cell
 */
export function sweepCell(scenario, table, { title, labels }) {
  sweptCell = { title, input: { of: "cell", table, labels } };
  sweptInput = JSON.stringify(sweptCell.input);
  go({ screen: "studies", item: "sweep" });
  return ask({ kind: "sweep", scenario, input: sweptCell.input, values: "", metric: "" });
}

/** @param {ScenarioStatus} scenario */
export function studies({ file }) {
  const study = STUDIES.find(({ kind }) => kind === route().item) ?? STUDIES[0];
  const submit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const values = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    void ask(study.question(file, (name) => String(values.get(name) ?? "").trim()));
  };
  const links = STUDIES.map((each) => ({ label: each.label, href: link({ item: each.kind }), isOpen: each === study }));
  return h("main.studies", {},
    tabs("Studies", links),
    h("p", {}, study.about),
    h("form.fields", { key: study.kind, onsubmit: submit }, study.fields(formOf(file)), h("button.primary", {}, "Run")),
    jobProgress(study.kind),
    answer(study.kind));
}

/** @param {JobKind} kind */
function answer(kind) {
  const job = jobOf(kind);
  if (job?.state !== "answered") {
    return null;
  }
  return h("div", {},
    isOutdated(job) && h("p.message.warning", {}, "This is from before your last edit. Run it again."),
    result.draw({ of: "job", kind }, job.id, isOutdated(job)));
}

/** @param {Form | null} form */
function inputList(form) {
  const option = (/** @type {Field} */ { place, label }) =>
    h("option", { value: JSON.stringify({ of: "value", place }) }, "unit" in place ? `${place.unit}: ${label}` : label);
  const canVary = (/** @type {Field} */ { place }) => !("name" in place && place.name === "side");
  const remember = (/** @type {Event} */ event) => {
    sweptInput = fieldOf(event).value;
    redraw();
  };
  return h("label.long", {},
    h("span", {}, "What to vary"),
    h("select", { name: "input", required: true, value: sweptInput, onchange: remember },
      h("option", { value: "" }, "(choose, or pick a cell in Tables)"),
      sweptCell && h("option", { value: JSON.stringify(sweptCell.input) }, sweptCell.title),
      form?.units.map((unit) => h("optgroup", { label: unit.name }, unit.fields.filter(canVary).map(option))),
      form && h("optgroup", { label: "Settings" }, form.settings.map(option))));
}

/** @param {Form | null} form */
function rosterBox(form) {
  return form && form.roster.length > 0 && tickBox("every_row", "Every unit of the roster");
}

/** @param {Form | null} form */
function metricField(form, name = "metric", label = "What to measure", placeholder = "who wins") {
  return [
    textField(name, label, placeholder, "metrics"),
    h("datalist", { id: "metrics" }, form?.metrics.map((value) => h("option", { value }))),
  ];
}

/**
 * @param {string} name
 * @param {string} label
 * @param {string} placeholder
 * @param {string} [list]
 */
function textField(name, label, placeholder, list) {
  return h("label", {}, h("span", {}, label), h("input", { name, placeholder, list, autocomplete: "off" }));
}

/**
 * @param {string} name
 * @param {string} label
 */
function tickBox(name, label) {
  return h("label.tick", {}, h("input", { type: "checkbox", name }), label);
}
