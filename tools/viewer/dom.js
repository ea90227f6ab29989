// Finds and makes elements. Names come from users' files, so they only ever go in as text.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
}

/** @param {string} id */
export const byId = (id) => element(id, HTMLElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

/**
 * Adds one at a time, since a list may be longer than a call can have arguments.
 * @template {Element} T
 * @param {T} parent
 * @param {Node[]} children
 * @returns {T}
 */
export function filled(parent, children) {
    parent.replaceChildren();
    for (const child of children) parent.append(child);
    return parent;
}

/**
 * A fold whose content is made when it is first opened.
 * @param {string} summary
 * @param {() => Node} content
 * @param {boolean} open
 */
export function fold(summary, content, open = false) {
    const details = make("details", { open }, make("summary", {}, summary));
    const fill = () => details.open && details.children.length === 1 && details.append(content());
    details.addEventListener("toggle", fill);
    fill();
    return details;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {number} value
 * @param {number} decimals
 */
export const trimmed = (value, decimals) => String(Number(value.toFixed(decimals)));

/**
 * @param {string | undefined} text
 * @param {number} otherwise
 */
export const numberOr = (text, otherwise) => (text && Number.isFinite(Number(text)) ? Number(text) : otherwise);
