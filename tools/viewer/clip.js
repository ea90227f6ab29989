// A clip ready to play: its moments, its frames, and the errors between its two versions.
import { trimmed } from "./dom.js";
import { poseAt } from "./pose.js";
import { loadProps } from "./props.js";
import { noEntity, unpackShared } from "./unpack.js";

/** @import {Mesh, Posed, Side} from "./pose.js" */
/** @import {Message} from "./report.js" */
/** @import {Track} from "./tracks.js" */
/** @import {StoredChange, StoredClip, StoredSide, Unpacked} from "./unpack.js" */
/** @typedef {Omit<StoredChange, "match" | "curve" | "pairs"> & {match: Uint32Array, curve: number[][], pairs: Uint32Array}} Change */
/** @typedef {{times: number[], length: number, rate: number}} Timed whatever has moments to step through */
/**
 * @typedef {Timed & {stride: number, metres: number, before?: Side, after: Side, change?: Change, spriteBox: number[] | null,
 *                    tracks: Track[], tracksLeftOut: number}} Clip
 */
/** @typedef {{before?: Posed, after: Posed, errors?: Float32Array}} Moment `errors` has one for each point after, or -1 */

const upMatrices = {
    y: [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0],
    z: [1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0, 0],
    "-y": [1, 0, 0, 0, -1, 0, 0, 0, -1, 0, 0, 0],
};

/**
 * @param {string} id
 * @returns {Promise<Mesh>}
 */
async function loadMesh(id) {
    const { json, floats, words } = await unpackShared(id);
    return {
        patches: json.patches.map((/** @type {any} */ patch) => ({ entity: patch.entity, corners: words(patch.corners) })),
        anchors: words(json.anchors),
        binds: floats(json.binds),
        positions: floats(json.positions),
        pullCounts: words(json.pullCounts),
        pullAnchors: words(json.pullAnchors),
        pullWeights: floats(json.pullWeights),
        morphPoints: words(json.morphPoints),
        morphShapes: words(json.morphShapes),
        morphOffsets: floats(json.morphOffsets),
    };
}

/**
 * @param {StoredSide} side
 * @param {Unpacked} data
 * @returns {Promise<Side>}
 */
async function loadSide(side, data) {
    const { json, floats } = data;
    return {
        ...side,
        outlines: Object.fromEntries(Object.entries(side.outlines).map(([shape, place]) => [shape, floats(place)])),
        mesh: side.mesh ? await loadMesh(side.mesh) : null,
        lanes: side.lanes.map((lane) => (Array.isArray(lane) ? floats(lane) : (lane ?? 0))),
        props: side.props && (await loadProps(side.props, data)),
        root: upMatrices[/** @type {StoredClip} */ (json).up],
    };
}

/**
 * @param {StoredChange} change
 * @param {Unpacked} data
 * @returns {Promise<Change>}
 */
async function loadChange(change, { floats, words }) {
    const pairs = change.pairs ? await unpackShared(change.pairs) : null;
    const curve = floats(change.curve);
    return {
        ...change,
        match: words(change.match),
        curve: Array.from({ length: curve.length / 2 }, (_, i) => [curve[2 * i], curve[2 * i + 1]]),
        pairs: pairs ? pairs.words(pairs.json.pairs) : new Uint32Array(),
    };
}

/**
 * @param {Unpacked} data
 * @returns {Promise<Clip>}
 */
export async function loadClip(data) {
    /** @type {StoredClip} */
    const stored = data.json;
    const line = (/** @type {any} */ own) => own && { ...own, times: data.floats(own.times), values: data.floats(own.values) };
    return {
        ...stored,
        tracks: stored.tracks.rows.map((row) => ({ ...row, before: line(row.before), after: line(row.after) })),
        tracksLeftOut: stored.tracks.leftOut,
        length: stored.times[stored.times.length - 1],
        before: stored.before && (await loadSide(stored.before, data)),
        after: await loadSide(stored.after, data),
        change: stored.change && (await loadChange(stored.change, data)),
    };
}

/**
 * The nearest stored moment, never a blend of two, which could hide a pop or invent a pose.
 * @param {Timed} clip
 * @param {number} time
 */
export function nearestMoment({ times }, time) {
    const next = times.findIndex((each) => each >= time);
    if (next < 0) return times.length - 1;
    return next > 0 && time - times[next - 1] < times[next] - time ? next - 1 : next;
}

/**
 * The time of the stored frame that is `frames` on, or of the clip's end.
 * @param {Timed} clip
 * @param {number} time
 * @param {number} frames
 */
export function steppedTime({ times, rate, length }, time, frames) {
    const slack = 0.01;
    const from = time * rate;
    const wanted = (frames > 0 ? Math.floor(from + slack) : Math.ceil(from - slack)) + frames;
    const whole = times.filter((each) => Math.abs(each * rate - Math.round(each * rate)) < 1e-6);
    if (frames > 0) return whole.find((each) => each * rate > wanted - slack) ?? length;
    return whole.reverse().find((each) => each * rate < wanted + slack) ?? 0;
}

/**
 * @param {Clip} clip
 * @param {number} index
 * @returns {Moment}
 */
export function momentOf(clip, index) {
    const before = clip.before && poseAt(clip.before, index);
    const after = poseAt(clip.after, index);
    if (!before || !clip.change) return { after };
    const { pairs } = clip.change;
    const errors = new Float32Array(after.points.length / 3).fill(-1);
    const [a, b] = [before.points, after.points];
    for (let i = 0; i < pairs.length; i += 2) {
        const ours = 3 * pairs[i], theirs = 3 * pairs[i + 1];
        const squared = (a[ours] - b[theirs]) ** 2 + (a[ours + 1] - b[theirs + 1]) ** 2 + (a[ours + 2] - b[theirs + 2]) ** 2;
        errors[pairs[i + 1]] = Math.max(errors[pairs[i + 1]], Math.sqrt(squared));
    }
    return { before, after, errors };
}

/** @param {Moment} moment */
export const surfaceErrorOf = ({ errors }) => errors?.reduce((most, error) => (error > most ? error : most), 0) ?? 0;

/**
 * The surface error on as many moments as can be deformed in a blink, and at its measured worst.
 * @param {Clip} clip
 */
export function surfaceCurve(clip) {
    if (!clip.change || clip.change.surface.entity === noEntity) return [];
    const { pairs, surface } = clip.change;
    const every = Math.ceil(clip.times.length / Math.min(Math.max(1e6 / pairs.length, 4), 200));
    const curve = clip.times.flatMap((time, i) => (i % every === 0 || time === clip.length ? [[time, surfaceErrorOf(momentOf(clip, i))]] : []));
    return [...curve, [surface.time, surface.error]].sort((a, b) => a[0] - b[0]);
}

/**
 * Where the error is largest, or for a clip whose motion is the same, where its worst finding is, or where one version ends.
 * @param {Clip} clip
 * @param {Message[]} messages
 */
export function worstTime({ change, length, before, after }, messages) {
    const largest = change && (change.surface.error > change.pose.error ? change.surface : change.pose);
    if (change && largest && largest.error > change.tolerance) return largest.time;
    const end = messages.some(({ kind }) => kind === "duration") ? Math.min(before?.duration ?? length, after.duration) : undefined;
    return messages.find(({ time }) => time !== null && time <= length)?.time ?? end ?? largest?.time ?? 0;
}

/**
 * @param {Timed} clip
 * @param {number} time
 */
export const describeTime = ({ rate }, time) => `${time.toFixed(3)} s (frame ${trimmed(time * rate, 1)})`;

/**
 * @param {Clip} clip
 * @param {number} length
 */
export function describeLength({ metres }, length) {
    const inMetres = length * metres;
    return inMetres >= 1 ? `${Number(inMetres.toPrecision(4))} m` : `${trimmed(Number((inMetres * 1000).toPrecision(4)), 3)} mm`;
}
