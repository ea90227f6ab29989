// What is shown, kept in the address, so that Back, Forward and links all restore it.

/**
 * Whatever is missing has its default: the worst case, its worst moment, and a view that suits the clip.
 * `cause` is the index of one of the case's messages, and `hide` has the name of a mesh on each line.
 * @typedef {{case?: string, cause?: string, scene?: string, t?: string, joint?: string, mode?: string, view?: string, zoom?: string,
 *            pan?: string, bones?: string, solid?: string, hide?: string, whole?: string, search?: string, kind?: string}} Address
 */

/** @returns {Address} */
export const parseAddress = (hash = location.hash) => Object.fromEntries(new URLSearchParams(hash.slice(1)));

/** @param {Address} address */
export const hashOf = (address) => `#${new URLSearchParams(Object.entries(address).filter(([, value]) => value))}`;

/**
 * @param {string} id of a case
 * @param {{cause?: number, scene?: number, time?: number | null, joint?: string}} place
 */
export const linkTo = (id, { cause, scene = 0, time = null, joint = "" } = {}) =>
    hashOf({ case: id, cause: String(cause ?? ""), scene: scene > 0 ? String(scene) : "", t: time === null ? "" : String(time), joint });

/** @type {{timer: number, hash: string}} */
const unsaved = { timer: 0, hash: "" };

/** Browsers refuse a burst of changes to the history, so those after the first wait a moment. */
function saveAddress() {
    clearTimeout(unsaved.timer);
    unsaved.timer = unsaved.hash ? window.setTimeout(saveAddress, 350) : 0;
    if (unsaved.hash) history.replaceState(null, "", unsaved.hash);
    unsaved.hash = "";
}

/**
 * For a change within what is shown, such as a step of a frame, which Back shouldn't stop at.
 * @param {Address} address
 */
export function replaceAddress(address) {
    unsaved.hash = hashOf(address);
    if (!unsaved.timer) saveAddress();
}

/** @param {Address} address */
export function pushAddress(address) {
    saveAddress();
    if (hashOf(address) !== location.hash) history.pushState(null, "", hashOf(address));
}

/** @param {(address: Address) => void} restore */
export function onAddressChange(restore) {
    window.addEventListener("popstate", () => {
        unsaved.hash = "";
        restore(parseAddress());
    });
}
