// A table in its printed layout, which behaves like a spreadsheet.

import { classes, fieldOf, h } from "./dom.js";
import { redraw } from "./state.js";

/** @typedef {{row: number, column: number}} Position */
/** @typedef {{cell: GridCell, text: string}} Typed */

/**
 * @typedef {object} GridHost
 * @property {(typed: Typed[]) => void} submit
 * @property {(cell: GridCell) => {text: string, isBad: boolean} | undefined} typedIn What is shown in place of a cell's text.
 * @property {(cell: GridCell) => void} takeBack
 * @property {(count: number) => void} overflow So many pasted cells fell outside the table.
 */

/** @type {Record<string, Position>} */
const STEPS = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
  Home: { row: 0, column: -Infinity },
  End: { row: 0, column: Infinity },
  PageUp: { row: -Infinity, column: 0 },
  PageDown: { row: Infinity, column: 0 },
};

/** A table with more columns than this is drawn tightly. */
const ROOMY_COLUMNS = 13;

export class Grid {
  /** @type {Position} */
  #cursor = { row: 0, column: 0 };
  /** @type {Position} The other corner of the selection. */
  #anchor = this.#cursor;
  /** @type {{text: string, arrowsLeave: boolean} | null} */
  #entry = null;
  #shouldScroll = false;
  /** @type {HTMLElement | null} */
  #element = null;

  /**
   * @param {TableGrid} table
   * @param {GridHost} host
   */
  constructor(table, host) {
    this.table = table;
    this.host = host;
  }

  get cell() {
    return this.#cellAt(this.#within(this.#cursor));
  }

  draw() {
    const { table } = this;
    const props = {
      class: table.columns.length > ROOMY_COLUMNS && "wide",
      role: "grid",
      tabindex: 0,
      "aria-label": table.name,
      "aria-activedescendant": "cursor",
      onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
      drawn: (/** @type {HTMLElement} */ element) => this.#settle(element),
    };
    return h("div.sheet", {}, h("table.grid", props,
      h("thead", {}, this.#headerRows()),
      h("tbody", {}, table.cells.map((cells, row) => h("tr", {},
        table.rows[row]?.map((label) => h("th", { scope: "row" }, label)),
        cells.map((cell, column) => this.#drawCell(cell, { row, column })))))));
  }

  /**
   * Browsers send these to the document, when no text field has the focus.
   * @param {ClipboardEvent} event
   */
  useClipboard(event) {
    if (document.activeElement !== this.#element || !event.clipboardData) {
      return;
    }
    event.preventDefault();
    if (event.type === "paste") {
      this.#paste(event.clipboardData.getData("text/plain"));
    } else {
      const lines = this.#selection().map((cells) => cells.map((cell) => cell.text).join("\t"));
      event.clipboardData.setData("text/plain", lines.join("\n"));
    }
  }

  #headerRows() {
    const { top_names, left_names, columns } = this.table;
    return top_names.map((name, level) => h("tr", {},
      h("th.axis", { colspan: Math.max(left_names.length, 1) }, name),
      spans(columns, level).map(({ label, width }) => h("th", { scope: "col", colspan: width }, h("span", {}, label)))));
  }

  /**
   * @param {GridCell} cell
   * @param {Position} position
   */
  #drawCell(cell, position) {
    const isCursor = cell === this.cell;
    const typed = this.host.typedIn(cell);
    const marks = classes({
      cursor: isCursor,
      edited: cell.saved !== null,
      bad: typed?.isBad,
      disordered: cell.disorder.length > 0,
      matters: cell.matters,
      overruled: cell.overruled !== null,
    });
    const props = {
      id: isCursor && "cursor",
      class: marks,
      style: `--fill: ${cell.fill}; --ink: ${cell.ink}`,
      "aria-selected": String(this.#isSelected(position)),
      "aria-invalid": typed?.isBad && "true",
      "data-cell": cell.labels.join(","),
      onmousedown: (/** @type {MouseEvent} */ event) => this.#point(event, position),
      onmouseenter: (/** @type {MouseEvent} */ event) => event.buttons === 1 && !this.#entry && this.#moveTo(position, true),
      ondblclick: () => this.#entry || this.#begin(typed?.text ?? cell.text, false),
    };
    return h("td", props,
      h("span", {}, typed?.text ?? cell.text),
      h("small", {}, typed ? "" : cell.meaning),
      isCursor && this.#entry && h("input", {
        value: this.#entry.text,
        "aria-label": cell.title,
        onblur: (event) => this.#commit(fieldOf(event).value),
      }));
  }

  /** @param {HTMLElement} element */
  #settle(element) {
    this.#element = element;
    element.querySelector("input")?.focus();
    if (this.#shouldScroll) {
      this.#shouldScroll = false;
      element.querySelector("#cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
  }

  /**
   * @param {MouseEvent} event
   * @param {Position} position
   */
  #point(event, position) {
    if (event.target instanceof HTMLInputElement) {
      return;
    }
    event.preventDefault();
    this.#element?.focus();
    this.#moveTo(position, event.shiftKey);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const isHandled = this.#entry ? this.#pressInEntry(event) : this.#pressOnCell(event);
    if (isHandled) {
      event.preventDefault();
    }
  }

  /** @param {KeyboardEvent} event */
  #pressInEntry(event) {
    if (event.key === "Escape") {
      this.#entry = null;
      this.#element?.focus();
      redraw();
      return true;
    }
    const isArrow = event.key.startsWith("Arrow") && this.#entry?.arrowsLeave;
    if (event.isComposing || !(isArrow || event.key === "Enter" || event.key === "Tab")) {
      return false;
    }
    // Losing the focus commits the entry.
    this.#element?.focus();
    return this.#travel(event);
  }

  /** @param {KeyboardEvent} event */
  #pressOnCell(event) {
    const { cell } = this;
    const isCommand = (event.ctrlKey && !event.altKey) || event.metaKey;
    if (!cell || isCommand) {
      return false;
    }
    if (event.key === "F2") {
      this.#begin(this.host.typedIn(cell)?.text ?? cell.text, false);
    } else if (event.key === "Backspace" || event.key === "Delete") {
      this.#begin("", true);
    } else if (event.key === "Escape") {
      this.#selection().flat().forEach(this.host.takeBack);
      redraw();
    } else if ([...event.key].length === 1) {
      this.#begin(event.key, true);
    } else {
      return this.#travel(event);
    }
    return true;
  }

  /**
   * Tab runs along the rows, and leaves the table at either end.
   * @param {KeyboardEvent} event
   */
  #travel({ key, shiftKey }) {
    const { row, column } = this.#within(this.#cursor);
    const onward = shiftKey ? -1 : 1;
    if (key === "Tab") {
      const width = this.table.columns.length;
      const next = row * width + column + onward;
      const isInside = next >= 0 && next < width * this.table.cells.length;
      if (isInside) {
        this.#moveTo({ row: Math.floor(next / width), column: next % width }, false);
      }
      return isInside;
    }
    const step = key === "Enter" ? { row: onward, column: 0 } : STEPS[key];
    if (step) {
      this.#moveTo({ row: row + step.row, column: column + step.column }, shiftKey && key !== "Enter");
    }
    return step !== undefined;
  }

  /**
   * @param {Position} position
   * @param {boolean} extendsSelection
   */
  #moveTo(position, extendsSelection) {
    this.#cursor = this.#within(position);
    if (!extendsSelection) {
      this.#anchor = this.#cursor;
    }
    this.#shouldScroll = true;
    redraw();
  }

  /**
   * @param {string} text
   * @param {boolean} arrowsLeave As in a spreadsheet, they do after typing over a cell, and not after F2.
   */
  #begin(text, arrowsLeave) {
    this.#entry = { text, arrowsLeave };
    redraw();
  }

  /** @param {string} text */
  #commit(text) {
    const { cell } = this;
    if (this.#entry && cell) {
      this.#entry = null;
      this.host.submit([{ cell, text }]);
    }
  }

  /**
   * A block goes in from the selection's first cell. One value fills the selection.
   * @param {string} clipboard
   */
  #paste(clipboard) {
    const block = clipboard.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t"));
    const [only, ...others] = block.flat();
    if (only !== undefined && others.length === 0) {
      this.host.submit(this.#selection().flat().map((cell) => ({ cell, text: only })));
      return;
    }
    const { first } = this.#corners();
    const typed = block.flatMap((texts, down) => texts.flatMap((text, across) => {
      const cell = this.#cellAt({ row: first.row + down, column: first.column + across });
      return cell ? [{ cell, text }] : [];
    }));
    const outside = others.length + 1 - typed.length;
    if (outside > 0) {
      this.host.overflow(outside);
    } else {
      this.host.submit(typed);
    }
  }

  #corners() {
    const cursor = this.#within(this.#cursor);
    const anchor = this.#within(this.#anchor);
    return {
      first: { row: Math.min(cursor.row, anchor.row), column: Math.min(cursor.column, anchor.column) },
      last: { row: Math.max(cursor.row, anchor.row), column: Math.max(cursor.column, anchor.column) },
    };
  }

  #selection() {
    const { first, last } = this.#corners();
    return this.table.cells.slice(first.row, last.row + 1).map((cells) => cells.slice(first.column, last.column + 1));
  }

  /** @param {Position} position */
  #isSelected({ row, column }) {
    const { first, last } = this.#corners();
    return row >= first.row && row <= last.row && column >= first.column && column <= last.column;
  }

  /** @param {Position} position */
  #within({ row, column }) {
    return {
      row: Math.max(0, Math.min(row, this.table.cells.length - 1)),
      column: Math.max(0, Math.min(column, this.table.columns.length - 1)),
    };
  }

  /** @param {Position} position */
  #cellAt({ row, column }) {
    return this.table.cells[row]?.[column];
  }
}

/**
 * The headers of one level, each over the columns that share it and all the headers above it.
 * @param {string[][]} columns
 * @param {number} level
 */
function spans(columns, level) {
  /** @type {{label: string, width: number, above: string}[]} */
  const all = [];
  for (const labels of columns) {
    const above = JSON.stringify(labels.slice(0, level + 1));
    const last = all.at(-1);
    if (last?.above === above) {
      last.width += 1;
    } else {
      all.push({ label: labels[level] ?? "", width: 1, above });
    }
  }
  return all;
}
