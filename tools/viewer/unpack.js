// Reads what tools/reports/packing.cpp wrote, when it is first asked for.
import { element } from "./dom.js";

/** @typedef {[first: number, count: number]} Place where an array is among the words */
/** @typedef {{json: any, floats: (place: Place) => Float32Array, words: (place: Place) => Uint32Array}} Unpacked */

/** @typedef {{name: string, shape: string, tip?: number[], size?: number[], color?: string}} Entity */
/** @typedef {{name: string, time: number, until?: number}} ClipEvent */
/**
 * One version of a clip. A lane is a constant, or has a value for each stored moment. There are twelve for each entity
 * (position, rotation, scale, parent, shown), then one for each morph shape, and then those of the values.
 * @typedef {{duration: number, rate: number, entities: Entity[], outlines: Record<string, Place>, events: ClipEvent[],
 *            values: {name: string, lanes: number}[], shapes: number, mesh: string | null, lanes: (number | Place)[],
 *            props: {items: any[], moments: [Place, Place][]} | null}} StoredSide
 */
/** @typedef {{entity: number, error: number, time: number}} Worst in the clip's units, and an entity of the clip before */
/**
 * @typedef {{tolerance: number, reach: number, match: Place, joints: Worst[], meshes: Worst[], pose: Worst, surface: Worst, curve: Place,
 *            moved: {name: string, from: number, to: number}[], pairs: string | null}} StoredChange
 */
/**
 * Without `before` and `change`, it was compared with nothing. `stride` is how many frames apart the moments are.
 * `spriteBox` is the middle and the size of the view that holds its sprites, if it has any.
 * @typedef {{times: number[], stride: number, rate: number, up: "y" | "z" | "-y", metres: number, before?: StoredSide,
 *            after: StoredSide, change?: StoredChange, spriteBox: number[] | null, tracks: {rows: any[], leftOut: number}}} StoredClip
 */

export const noEntity = 0xffffffff;

/**
 * A page that would grow too large leaves out some sprites.
 * @param {string} id
 */
export const isStored = (id) => document.getElementById(`packed-${id}`) !== null;

/**
 * @param {string} id
 * @returns {Promise<Unpacked>}
 */
export async function unpack(id) {
    const text = atob(element(`packed-${id}`, HTMLScriptElement).text);
    const small = new Uint8Array(text.length);
    for (let i = 0; i < text.length; ++i) small[i] = text.charCodeAt(i);
    const stream = new Blob([small]).stream().pipeThrough(new DecompressionStream("deflate"));
    const plain = new Uint8Array(await new Response(stream).arrayBuffer());

    const end = plain.indexOf(0);
    const planes = plain.subarray(end + 1);
    const count = planes.length / 4;
    const words = new Uint32Array(count);
    for (let i = 0; i < count; ++i) words[i] = planes[i] | (planes[count + i] << 8) | (planes[2 * count + i] << 16) | (planes[3 * count + i] << 24);
    return {
        json: JSON.parse(new TextDecoder().decode(plain.subarray(0, end))),
        floats: ([first, length]) => new Float32Array(words.buffer, 4 * first, length),
        words: ([first, length]) => words.subarray(first, first + length),
    };
}

/** @type {Map<string, Promise<Unpacked>>} */
const sharedParts = new Map();

/**
 * The same for a part that many clips use, which is kept.
 * @param {string} id
 */
export function unpackShared(id) {
    const part = sharedParts.get(id) ?? unpack(id);
    sharedParts.set(id, part);
    return part;
}
