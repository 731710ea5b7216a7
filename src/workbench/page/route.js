// Which screen is open. It is kept in the address, so that a reload and the Back button work.

/**
 * @typedef {object} Route
 * @property {string} screen
 * @property {string} scenario Its file.
 * @property {string} item A table, a study or a file.
 */

/** @returns {Route} */
export function route() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return {
    screen: fields.get("screen") ?? "overview",
    scenario: fields.get("scenario") ?? "",
    item: fields.get("item") ?? "",
  };
}

/**
 * The address of the present route with some parts changed. Another screen has other items.
 * @param {Partial<Route>} changes
 */
export function link(changes) {
  const now = route();
  const item = changes.screen && changes.screen !== now.screen ? "" : now.item;
  return `#${new URLSearchParams({ ...now, item, ...changes })}`;
}

/** @param {Partial<Route>} changes */
export function go(changes) {
  location.hash = link(changes);
}
