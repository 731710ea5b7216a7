// A scenario's tables, to edit and to balance.

import { call, messagesOf, plainMessage } from "./api.js";
import { balancing } from "./balance.js";
import { h } from "./dom.js";
import { Grid } from "./grid.js";
import { ask } from "./job.js";
import { button, counted, messageBox, mistakes, sentence, tabs, titled } from "./parts.js";
import { link, route } from "./route.js";
import { Fetched, form, formOf, isBehind, redraw, revision, sendEdit, state } from "./state.js";
import { sweepCell } from "./studies.js";

/** @type {Fetched<TableGrid>} */
const fetched = new Fetched();

/** @type {Map<string, string>} Text that is on its way to the server, by the title of its cell. */
const sent = new Map();

/** @type {Map<string, {text: string, message: Message}>} Text that the server did not take. */
const refused = new Map();

/** @type {Grid | null} */
let grid = null;

document.addEventListener("copy", (event) => grid?.useClipboard(event));
document.addEventListener("paste", (event) => grid?.useClipboard(event));

/** @param {ScenarioStatus} scenario */
export function tables(scenario) {
  const { file } = scenario;
  const names = formOf(file)?.tables;
  const name = names?.find((each) => each === route().item) ?? names?.[0];
  if (!names || !name) {
    return h("main", {}, names ? h("p", {}, "These rules have no tables.") : mistakes(form.mistakes));
  }
  const version = `${revision()} ${scenario.is_audited}`;
  const table = fetched.follow(`${file} ${name}`, version, () => call("table", { scenario: file, table: name }));
  if (fetched.isFresh && !isBehind()) {
    sent.clear();
  }
  const links = names.map((each) => ({ label: titled(each), href: link({ item: each }), isOpen: each === name }));
  return h("main.tables", {},
    tabs("Tables", links),
    mistakes([...fetched.mistakes, ...scenario.mistakes.slice(0, 1)]),
    table && editor(scenario, gridOf(file, table)),
    balancing(name));
}

/**
 * The cursor stays where it is for as long as the table is the same one.
 * @param {string} scenario
 * @param {TableGrid} table
 */
function gridOf(scenario, table) {
  /** @type {import("./grid.js").GridHost} */
  const host = {
    submit: (typed) => void submit(scenario, table.name, typed),
    typedIn,
    takeBack: (cell) => refused.delete(cell.title),
    overflow: (count) => {
      state.alerts = [plainMessage(`nothing was pasted, because ${counted(count, "cell")} would fall outside the table`)];
      redraw();
    },
  };
  grid = grid?.table.name === table.name ? Object.assign(grid, { table, host }) : new Grid(table, host);
  return grid;
}

/** @param {GridCell} cell */
function typedIn({ title }) {
  const text = sent.get(title) ?? refused.get(title)?.text;
  return text === undefined ? undefined : { text, isBad: !sent.has(title) };
}

/**
 * @param {ScenarioStatus} scenario
 * @param {Grid} sheet
 */
function editor(scenario, sheet) {
  const { table, cell } = sheet;
  const bad = table.cells.flat().flatMap(({ title }) => {
    const message = refused.get(title)?.message;
    return message ? [{ ...message, place: title, notes: ["The cell keeps its old value. Press Escape on it to see that again."] }] : [];
  });
  return h("div", {},
    h("div.spread", {},
      h("p", {}, h("b", {}, table.meaning), h("span.quiet", {}, ` · ${table.file}`),
        table.is_built_in && h("span.quiet", {}, " · An edit makes a copy in this folder.")),
      h("div.row", {},
        cell && button("Sweep this cell", () => sweepCell(scenario.file, table.name, cell)),
        button("Balance this", () => ask({ kind: "tune", scenario: scenario.file, table: table.name }), {
          class: "primary",
          title: "Find the fewest changes to this table that give every range that you want",
        }))),
    sheet.draw(),
    legend(scenario),
    mistakes(bad.slice(0, 3)),
    cell && inspector(cell));
}

/** @param {ScenarioStatus} scenario */
function legend(scenario) {
  return h("p.legend.quiet", {},
    h("span", {}, "Darker is higher"),
    h("span", {}, h("i.key.matters", {}), scenario.is_audited ? "matters most in this fight" : "finding the cells that matter…"),
    h("span", {}, h("i.key.disordered", {}), "out of order"),
    h("span", {}, h("i.key.edited", {}), "not saved"));
}

/** @param {GridCell} cell */
function inspector(cell) {
  return h("div.inspector", { "aria-live": "polite" },
    h("p", {},
      h("b", {}, cell.title),
      h("span.quiet", {}, ` · ${cell.address}`),
      cell.saved !== null && ` · saved as ${cell.saved}`),
    cell.matters && h("p", {}, sentence(cell.matters)),
    cell.overruled !== null && h("p", {}, `This scenario puts ${cell.overruled} in its place.`),
    cell.disorder.map((text) => messageBox(plainMessage(text), "warning")));
}

/**
 * @param {string} scenario
 * @param {string} table
 * @param {import("./grid.js").Typed[]} typed
 */
async function submit(scenario, table, typed) {
  for (const { cell, text } of typed) {
    sent.set(cell.title, text);
    refused.delete(cell.title);
  }
  const cells = typed.map(({ cell, text }) => ({ labels: cell.labels, text }));
  try {
    const edited = await sendEdit({ kind: "cells", scenario, table, cells });
    for (const { number, message } of edited.refused) {
      const bad = typed[number];
      if (bad) {
        sent.delete(bad.cell.title);
        refused.set(bad.cell.title, { text: bad.text, message });
      }
    }
  } catch (error) {
    state.alerts = messagesOf(error);
  }
  redraw();
}
