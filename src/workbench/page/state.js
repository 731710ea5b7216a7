// What the page knows, and the ways in which it changes. The server holds everything that has to survive a reload.

import { call, messagesOf } from "./api.js";

export const state = {
  /** @type {Status | null} */
  status: null,
  isConnected: true,
  /** Edits that the server has yet to answer. */
  editsOnTheirWay: 0,
  /** The revision that the last edit made. */
  awaitedRevision: 0,
  /** @type {Message[]} What went wrong with the last thing that was tried. */
  alerts: [],
  /** Something that went well. */
  notice: "",
};

let draw = () => {};
let isDrawing = false;

/** Edits reach the server in the order in which they were made. */
let lastEdit = Promise.resolve();

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
}

export function redraw() {
  // Taking a field away makes it lose focus, and what handles that may ask for a drawing within this one.
  if (isDrawing) {
    queueMicrotask(redraw);
    return;
  }
  isDrawing = true;
  try {
    draw();
  } finally {
    isDrawing = false;
  }
}

export function revision() {
  return state.status?.revision ?? 0;
}

/** Whether there is an edit that the status does not show yet. */
export function isBehind() {
  return state.editsOnTheirWay > 0 || revision() < state.awaitedRevision || !state.isConnected;
}

/** @param {ScenarioStatus} scenario */
export function freshnessOf(scenario) {
  return isBehind() ? "stale" : scenario.freshness;
}

/**
 * @param {() => Promise<Edited>} send
 * @returns {Promise<Edited>}
 */
export async function inTurn(send) {
  state.editsOnTheirWay += 1;
  state.alerts = [];
  state.notice = "";
  redraw();
  const answer = lastEdit.then(send);
  lastEdit = answer.then(() => {}, () => {});
  try {
    const edited = await answer;
    state.awaitedRevision = edited.revision;
    return edited;
  } finally {
    state.editsOnTheirWay -= 1;
    redraw();
  }
}

/** @param {Edit} edit */
export function sendEdit(edit) {
  return inTurn(() => call("edit", { edit }));
}

/** Waits until every edit that has been made is on the server. */
export function editsArrived() {
  return lastEdit;
}

/**
 * Does something, and shows at the top of the page why, if it fails.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    state.alerts = messagesOf(error);
  }
  redraw();
}

/**
 * Something that the server works out when asked. It is asked again whenever its version changes.
 * @template T
 */
export class Fetched {
  /** @type {T | null} */
  data = null;
  /** @type {Message[]} */
  mistakes = [];
  #subject = "";
  #wanted = "";
  #held = "";
  #isAsking = false;

  /**
   * Until a new version arrives the old one stays, but nothing stays of another subject.
   * @param {string} subject
   * @param {string | number} version
   * @param {() => Promise<T>} ask
   */
  follow(subject, version, ask) {
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#held = "";
      this.data = null;
      this.mistakes = [];
    }
    this.#wanted = `${subject} ${version}`;
    if (!this.isFresh && !this.#isAsking) {
      void this.#fetch(ask);
    }
    return this.data;
  }

  get isFresh() {
    return this.#held === this.#wanted;
  }

  /** @param {() => Promise<T>} ask */
  async #fetch(ask) {
    const subject = this.#subject;
    const version = this.#wanted;
    this.#isAsking = true;
    const answer = await ask().then(
      (data) => ({ data, mistakes: [] }),
      (error) => ({ data: null, mistakes: messagesOf(error) }),
    );
    this.#isAsking = false;
    if (subject === this.#subject) {
      this.data = answer.data;
      this.mistakes = answer.mistakes;
      this.#held = version;
    }
    redraw();
  }
}

/** @type {Fetched<Form>} */
export const form = new Fetched();

/**
 * The form of a scenario, which also lists its tables and metrics.
 * @param {string} scenario
 */
export function formOf(scenario) {
  return form.follow(scenario, revision(), () => call("form", { scenario }));
}
