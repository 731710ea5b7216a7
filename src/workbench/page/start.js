// A folder with no scenario: a choice of built-in games, and a place to drop one's own tables.

import { call, upload } from "./api.js";
import { fieldOf, h } from "./dom.js";
import { button, mistakes, titled } from "./parts.js";
import { go } from "./route.js";
import { Fetched, attempt, inTurn, isBehind, revision, sendEdit } from "./state.js";

/** @type {Fetched<StartChoices>} */
const choices = new Fetched();

export function start() {
  const found = choices.follow("games", revision(), () => call("games", {}));
  return h("main.start", { ondragover: (event) => event.preventDefault(), ondrop: drop },
    h("h1", {}, "Start a game in this folder"),
    h("label.drop", {},
      h("b", {}, "Drop your own tables here, or choose them"),
      h("span.quiet", {}, "An Excel or LibreOffice workbook, CSV files or a Markdown page. You can also start without any."),
      h("input", { type: "file", multiple: true, onchange: (event) => bring(fieldOf(event).files) })),
    found && found.sheets.length > 0 && h("p", {}, "Your tables: ", h("b", {}, found.sheets.join(", "))),
    mistakes(found?.mistakes ?? choices.mistakes),
    h("h2", {}, "Which game is nearest to yours?"),
    found && h("div.cards", {}, found.games.map((game) => card(game, found.sheets))),
    h("p.quiet", {}, "Nothing is written to the folder until you save."));
}

/**
 * @param {GameChoice} game
 * @param {string[]} sheets
 */
function card(game, sheets) {
  const fits = game.fitting.length > 0;
  const begin = () => attempt(async () => {
    await sendEdit({ kind: "start", game: game.name, sheets: fits ? sheets : [] });
    go({ screen: "overview" });
  });
  return h("section.card", { key: game.name, "data-game": game.name },
    h("h2", {}, titled(game.name)),
    h("p", {}, game.about),
    fits && h("p.fit", {}, `✓ Your sheets fit ${game.fitting.length} of its ${game.tables} tables: ${game.fitting.join(", ")}`),
    button(fits ? "Start with my tables" : sheets.length > 0 ? "Start without my tables" : "Start", begin, {
      class: fits && "primary",
      disabled: !choices.isFresh || isBehind(),
    }));
}

/** @param {DragEvent} event */
function drop(event) {
  event.preventDefault();
  bring(event.dataTransfer?.files ?? null);
}

/** @param {FileList | null} files */
function bring(files) {
  for (const file of files ?? []) {
    void attempt(() => inTurn(() => upload(file)));
  }
}
