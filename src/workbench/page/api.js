// Calls to the server. The token of this run is part of the page's own address, so every relative address carries it.

/** The server understood, and said no. */
export class Refusal extends Error {
  /** @param {Message[]} messages */
  constructor(messages) {
    super(messages[0]?.text);
    this.messages = messages;
  }
}

/**
 * @template {keyof Calls} Name
 * @param {Name} name
 * @param {Calls[Name][0]} fields
 * @returns {Promise<Calls[Name][1]>}
 */
export function call(name, fields) {
  return post("call", JSON.stringify({ call: name, ...fields }));
}

/**
 * Adds a file to the unsaved ones.
 * @param {File} file
 * @returns {Promise<Edited>}
 */
export function upload(file) {
  return post(`upload/${encodeURIComponent(file.name)}`, file);
}

/**
 * @param {unknown} error
 * @returns {Message[]}
 */
export function messagesOf(error) {
  if (error instanceof Refusal) {
    return error.messages;
  }
  return [plainMessage("The workbench did not answer. Is `simulate open` still running?")];
}

/**
 * @param {string} text
 * @returns {Message}
 */
export function plainMessage(text) {
  return { text, place: null, file: null, line: null, hint: null, notes: [] };
}

/**
 * @param {string} address
 * @param {BodyInit} body
 */
async function post(address, body) {
  const response = await fetch(address, { method: "POST", body });
  if (response.ok) {
    return response.json();
  }
  const hasMessages = response.headers.get("content-type") === "application/json";
  throw new Refusal(hasMessages ? await response.json() : [plainMessage(await response.text())]);
}
