// A row on the timeline for each track, with both versions where they differ.
import { describeTime, nearestMoment } from "./clip.js";
import { counted } from "./dom.js";
import { propsAt, thumbnailOf } from "./props.js";
import { gutter, shortened } from "./timeline.js";

/** @import {Side} from "./pose.js" */
/** @import {Row, Sheet} from "./timeline.js" */
/** @typedef {{times: Float32Array, values: Float32Array, texts: string[], end: number}} Line a curve has values, and the rest texts */
/** @typedef {{from: number, until: number, worst: number, was: string, now: string}} Difference */
/**
 * One that didn't change has no `before`.
 * @typedef {{name: string, subject: string, kind: "curve" | "switch" | "sprite" | "text", changed: boolean, isOfJoint: boolean,
 *            before: Line | null, after: Line | null, differences: Difference[]}} Track
 */

const nameHeight = 19;

/** @param {number} value */
const plotted = (value) => String(Number((Math.abs(value) < 1e-6 ? 0 : value).toPrecision(4)));

/**
 * @param {Sheet} sheet
 * @param {Track} track
 * @param {number} top
 * @param {number} height
 */
function drawCurves({ add, xOf }, { before, after }, top, height) {
    const values = [...(before?.values ?? []), ...(after?.values ?? [])];
    const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
    const yOf = (/** @type {number} */ value) => top + 6 + (height - 14) * (high > low ? (high - value) / (high - low) : 0.5);
    for (const value of new Set([low, high])) add("text", { class: "faint", x: gutter.left - 9, y: yOf(value) + 4, "text-anchor": "end" }, plotted(value));
    for (const [side, line] of Object.entries({ before, after })) {
        if (!line) continue;
        const points = Array.from(line.times, (time, i) => `${xOf(Math.min(time, line.end)).toFixed(1)},${yOf(line.values[i]).toFixed(1)}`);
        add("polyline", { class: `curve ${side}`, points: points.join(" ") });
        if (before && after) add("text", { class: `key ${side}`, x: 4, y: top + (side === "before" ? 12 : 28) }, side === "before" ? "╍ before" : "━ after");
    }
}

/**
 * The sprite that a track picks at that time, as the address of a picture.
 * @param {Sheet} sheet
 * @param {Side | undefined} side
 * @param {Track} track
 * @param {number} time
 */
function thumbnail({ clip }, side, { name, subject }, time) {
    const near = nearestMoment(clip, time);
    for (const { item } of side ? propsAt(side, clip.times[near] < time - 1e-4 && near + 1 < clip.times.length ? near + 1 : near) : []) {
        if ("uvs" in item && item.picture && (item.tracks?.includes(name) || item.tracks?.includes(subject))) return thumbnailOf(item.picture);
    }
    return "";
}

/**
 * @param {Sheet} sheet
 * @param {Track} track
 * @param {"before" | "after"} side
 * @param {number} top
 * @param {number} height
 */
function drawHeld(sheet, track, side, top, height) {
    const { clip, add, xOf } = sheet;
    const line = track[side];
    if (!line) return;
    if (track.before && track.after) add("text", { class: "faint", x: gutter.left - 9, y: top + height / 2 + 4, "text-anchor": "end" }, side);
    for (const [i, text] of line.texts.entries()) {
        const [time, x] = [line.times[i], xOf(line.times[i])];
        const width = Math.max(xOf(line.times[i + 1] ?? line.end) - x - 1, 1);
        const strength = track.kind === "switch" ? ((text === "on") !== track.name.endsWith("disabled") ? "on" : "off") : i % 2 === 0 ? "even" : "odd";
        add("rect", { class: `held ${side} ${strength}`, x, y: top + 1, width, height: height - 2, "data-time": time }, "", `${text}, from ${describeTime(clip, time)}`);
        const href = height > 20 && width > height ? thumbnail(sheet, clip[side], track, time) : "";
        if (href) add("image", { href, x, y: top + 1, width: height - 2, height: height - 2 });
        const room = Math.floor((width - (href ? height : 0) - 4) / 6.6);
        // The end of a sprite's name tells it from the next.
        const name = track.kind === "sprite" ? text.replace(/ \([^(]*\)$/, "") : text;
        const words = track.kind === "sprite" && name.length > room ? `…${name.slice(name.length - room + 1)}` : shortened(name, room);
        if (room >= Math.min(name.length, 2)) add("text", { class: "within", x: x + 3 + (href ? height - 2 : 0), y: top + height / 2 + 4 }, words);
    }
}

/**
 * @param {Sheet} sheet
 * @param {boolean} ofJoints
 * @returns {Row[]}
 */
export function trackRows(sheet, ofJoints) {
    const { clip, add, xOf } = sheet;
    const rows = clip.tracks.filter((track) => track.isOfJoint === ofJoints).map((track) => {
        const sides = /** @type {const} */ (["before", "after"]).filter((side) => track[side]);
        const band = track.kind === "sprite" && clip.spriteBox && (track.changed || !clip.before) ? 32 : 17;
        const height = track.kind === "curve" ? (track.changed ? 50 : 36) : band * sides.length + 3;
        const draw = (/** @type {number} */ top) => {
            for (const { from, until } of track.differences) {
                add("rect", { class: "differs", x: xOf(from), y: top + nameHeight - 2, width: Math.max(xOf(until) - xOf(from), 2), height: height + 1 });
            }
            if (track.kind === "curve") drawCurves(sheet, track, top + nameHeight, height);
            else sides.forEach((side, i) => drawHeld(sheet, track, side, top + nameHeight + band * i, band));
        };
        const news = !track.changed || sides.length === 2 ? "" : track.after ? " (added)" : " (removed)";
        return { label: track.name + news, subject: track.subject, changed: track.changed, height: nameHeight + height, draw };
    });
    const rest = { label: `and ${counted(clip.tracksLeftOut, "more row")}, with no change`, subject: "", changed: false, height: nameHeight, draw() {} };
    return ofJoints && clip.tracksLeftOut > 0 ? [...rows, rest] : rows;
}
