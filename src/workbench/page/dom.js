// Each screen describes itself as markup, and `render` changes only the elements that differ. Focus, typing and open lists
// so survive a new result. Text only ever becomes text nodes.

/** Props that are state of an element, and not attributes. */
const STATES = ["value", "checked"];

/** @type {WeakMap<Node, Markup>} */
const drawnFrom = new WeakMap();

/**
 * @param {string} tag With any classes, as in `p.quiet`.
 * @param {Props} props
 * @param {Child[]} children
 * @returns {Markup}
 */
export function h(tag, props, ...children) {
  const [name = "div", ...classes] = tag.split(".");
  const allClasses = [...classes, props.class].filter(Boolean).join(" ");
  return { tag: name, props: { ...props, class: allClasses || null }, children: flatten(children) };
}

/**
 * The names whose conditions hold, for a `class`.
 * @param {Record<string, unknown>} conditions
 */
export function classes(conditions) {
  return Object.keys(conditions).filter((name) => conditions[name]).join(" ");
}

/**
 * What a field holds, for one of its events.
 * @param {Event} event
 */
export function fieldOf(event) {
  return /** @type {HTMLInputElement} */ (event.currentTarget);
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, ...children) {
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(parent, flatten(children), afterwards);
  afterwards.forEach((step) => step());
}

/**
 * A child that is left out keeps its place as empty text, so that those after it keep their elements.
 * @param {Child[]} children
 * @returns {(Markup | string)[]}
 */
function flatten(children) {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child || ""));
}

/**
 * @param {Element} parent
 * @param {(Markup | string)[]} children
 * @param {(() => void)[]} afterwards
 */
function patchChildren(parent, children, afterwards) {
  const nodes = [...parent.childNodes];
  for (const extra of nodes.slice(children.length)) {
    extra.remove();
  }
  children.forEach((child, place) => {
    const old = nodes[place];
    const node = typeof child === "string" ? patchText(old, child) : patchElement(old, child, afterwards);
    if (!old) {
      parent.append(node);
    } else if (node !== old) {
      old.replaceWith(node);
    }
  });
}

/**
 * @param {ChildNode | undefined} old
 * @param {string} text
 */
function patchText(old, text) {
  if (!(old instanceof Text)) {
    return new Text(text);
  }
  if (old.data !== text) {
    old.data = text;
  }
  return old;
}

/**
 * @param {ChildNode | undefined} old
 * @param {Markup} markup
 * @param {(() => void)[]} afterwards
 */
function patchElement(old, markup, afterwards) {
  const before = old && drawnFrom.get(old);
  const isSame = before?.tag === markup.tag && before.props.key === markup.props.key;
  const element = isSame ? /** @type {HTMLElement} */ (old) : document.createElement(markup.tag);
  const oldProps = isSame ? before.props : {};
  // The children come first, since a list can only take the value of an option that it has.
  patchChildren(element, markup.children, afterwards);
  for (const name of Object.keys({ ...oldProps, ...markup.props })) {
    if (markup.props[name] !== oldProps[name] && name !== "key" && name !== "drawn") {
      setProp(element, name, markup.props[name]);
    }
  }
  drawnFrom.set(element, markup);
  const { drawn } = markup.props;
  if (drawn) {
    afterwards.push(() => drawn(element));
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function setProp(element, name, value) {
  if (name.startsWith("on") || STATES.includes(name)) {
    Object.assign(element, { [name]: value ?? null });
  } else if (value === null || value === undefined || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : String(value));
  }
}
