// Error over time, then a row for each event and each kind of finding. Names stand in a column, so none covers another.
import { describeLength, describeTime, surfaceCurve } from "./clip.js";
import { byId, trimmed } from "./dom.js";

/** @import {Clip, Timed} from "./clip.js" */
/** @import {Message} from "./report.js" */
/** @typedef {(tag: string, attributes: Record<string, string | number>, text?: string, tip?: string) => SVGElement} Add */
/**
 * @template {Timed} [Played=Clip]
 * @typedef {{clip: Played, add: Add, xOf: (time: number) => number, width: number}} Sheet
 */
/**
 * A row with a `subject` has a name too long for the column, which gets a line of its own.
 * @typedef {{label: string, changed: boolean, height: number, draw: (top: number) => void, subject?: string}} Row
 */

export const timeline = byId("timeline");
export const gutter = { left: 150, right: 16 };
const svgNamespace = timeline.children[0].namespaceURI;

/** @type {WeakMap<Clip, number[][]>} */
const surfaceCurves = new WeakMap();

/** @param {string} tag */
export const svgElement = (tag) => /** @type {SVGElement} */ (document.createElementNS(svgNamespace, tag));

/**
 * @param {SVGElement} parent
 * @returns {Add}
 */
export const adderTo = (parent) => (tag, attributes, text = "", tip = "") => {
    const made = parent.appendChild(Object.assign(svgElement(tag), { textContent: text }));
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    if (tip) made.append(Object.assign(svgElement("title"), { textContent: tip }));
    return made;
};

/**
 * @param {string} text
 * @param {number} room in characters
 */
export const shortened = (text, room) => (text.length > room ? `${text.slice(0, Math.max(room - 1, 0))}…` : text);

/**
 * @param {Timed} clip
 * @param {number} time
 */
const timelineX = (clip, time) => gutter.left + (time / (clip.length || 1)) * (byId("player").clientWidth - gutter.left - gutter.right);

/**
 * @param {Timed} clip
 * @param {number} clientX
 */
export const timeUnder = (clip, clientX) =>
    ((clientX - timeline.getBoundingClientRect().left - gutter.left) / (timelineX(clip, clip.length || 1) - gutter.left)) * clip.length;

/**
 * @param {Sheet<Timed>} sheet
 * @returns {Row}
 */
function rulerRow({ clip, add, xOf, width }) {
    const frames = clip.length * clip.rate;
    const least = Math.max((frames * 110) / (width - gutter.left), 1);
    const power = 10 ** Math.floor(Math.log10(least));
    const step = power * ([1, 2, 5].find((by) => by * power >= least) ?? 10);
    const draw = (/** @type {number} */ top) => {
        for (let frame = 0; frame <= frames + 1e-6; frame += step) {
            const x = xOf(frame / clip.rate);
            add("line", { class: "rule", x1: x, x2: x, y1: top, y2: "100%" });
            if (x < width - 75) add("text", { class: "faint", x: x + 3, y: top + 12 }, `${frame} (${trimmed(frame / clip.rate, 2)} s)`);
        }
    };
    return { label: `frame, at ${trimmed(clip.rate, 3)} fps`, changed: false, height: 18, draw };
}

/**
 * @param {Sheet} sheet
 * @returns {Row[]}
 */
function errorRows({ clip, add, xOf }) {
    const { change } = clip;
    const most = change ? Math.max(change.pose.error, change.surface.error) : 0;
    if (!change || most <= change.tolerance / 100) return [];
    const surface = surfaceCurves.get(clip) ?? surfaceCurve(clip);
    surfaceCurves.set(clip, surface);
    const height = 68;
    const draw = (/** @type {number} */ top) => {
        const yOf = (/** @type {number} */ error) => top + height - 4 - (error / Math.max(most, 1.5 * change.tolerance)) * (height - 10);
        const y = yOf(change.tolerance);
        add("line", { class: "tolerance", x1: xOf(0), x2: xOf(clip.length), y1: y, y2: y });
        /** @type {[string, number[][], string][]} */
        const lines = [["pose", change.curve, describeLength(clip, change.pose.error)], ["surface", surface, describeLength(clip, change.surface.error)]];
        lines.filter(([, curve]) => curve.length > 0).forEach(([name, curve, size], i) => {
            add("polyline", { class: name, points: curve.map(([time, error]) => `${xOf(time)},${yOf(error)}`).join(" ") });
            add("line", { class: name, x1: 4, x2: 20, y1: top + 26 + 15 * i, y2: top + 26 + 15 * i });
            add("text", { class: "faint", x: 24, y: top + 30 + 15 * i }, `${name} ${size}`);
        });
        add("text", { class: "faint", x: 24, y: top + 60 }, `tolerance ${describeLength(clip, change.tolerance)}`);
        add("line", { class: "tolerance", x1: 4, x2: 20, y1: top + 56, y2: top + 56 });
    };
    return [{ label: "error", changed: false, height, draw }];
}

/**
 * A dot, or a bar for what lasts.
 * @param {Sheet} sheet
 * @param {string} style
 * @param {{time: number, until?: number | null}} when
 * @param {number} y
 * @param {string} tip
 */
function addMark({ clip, add, xOf }, style, { time, until }, y, tip) {
    const x = xOf(time);
    const width = until ? Math.max(xOf(Math.min(until, clip.length)) - x, 3) : 9;
    add("rect", { class: style, x: until ? x : x - 4.5, y: y - 4.5, width, height: 9, rx: until ? 1 : 4.5, "data-time": time }, "", tip);
}

/**
 * Before is hollow and above, after is filled and below, and a line joins the two places of what moved.
 * @param {Sheet} sheet
 * @returns {Row[]}
 */
function eventRows(sheet) {
    const { clip, add, xOf, width } = sheet;
    const sides = [clip.before?.events ?? [], clip.after.events];
    const names = new Set(sides.flat().map((event) => event.name));
    return [...names].map((name) => {
        const [before, after] = sides.map((events) => events.filter((event) => event.name === name));
        const moved = (clip.change?.moved ?? []).filter((each) => (names.has(each.name) ? each.name : each.name.replace(/\.(begin|end)$/, "")) === name);
        const changed = clip.before !== undefined && (moved.length > 0 || before.length !== after.length);
        const draw = (/** @type {number} */ top) => {
            const [upper, lower] = changed ? [top + 9, top + 29] : [top + 10, top + 10];
            let free = 0;
            for (const { from, to } of moved.sort((a, b) => a.from - b.from)) {
                const frames = trimmed((to - from) * clip.rate, 2);
                const words = `${to > from ? "+" : ""}${frames} frame${Math.abs(Number(frames)) === 1 ? "" : "s"}`;
                add("line", { class: "join", x1: xOf(from), y1: upper, x2: xOf(to), y2: lower }, "", words);
                const right = xOf(Math.max(from, to)) + 9;
                const x = right + 80 < width ? right : xOf(Math.min(from, to)) - 80;
                if (x < free) continue;  // the line's tip and the list below have it
                add("text", { class: "changed", x, y: top + 23 }, words);
                free = x + 80;
            }
            for (const event of changed ? before : []) addMark(sheet, "before", event, upper, `${name} before: ${describeTime(clip, event.time)}`);
            for (const event of after) addMark(sheet, "after", event, lower, `${name}: ${describeTime(clip, event.time)}`);
            if (changed) ["before", "after"].forEach((side, i) => add("text", { class: "faint", x: gutter.left - 9, y: (i ? lower : upper) + 4, "text-anchor": "end" }, side));
        };
        return { label: name, changed, height: changed ? 38 : 20, draw };
    });
}

/**
 * The findings that neither the curve nor a track's or an event's own row shows.
 * @param {Sheet} sheet
 * @param {Message[]} messages
 * @returns {Row[]}
 */
function findingRows(sheet, messages) {
    /** @type {Map<string, (Message & {time: number})[]>} */
    const byKind = new Map();
    for (const message of messages) {
        const { kind, time } = message;
        if (time === null || time < 0 || time > sheet.clip.length || /^(pose|surface|event-(moved|added|removed))$/.test(kind)) continue;
        if (sheet.clip.tracks.some((track) => track.changed && track.subject === message.subject) && /^(value|visibility|weights)$/.test(kind)) continue;
        if (!byKind.has(kind)) byKind.set(kind, []);
        byKind.get(kind)?.push({ ...message, time });
    }
    return [...byKind].map(([kind, all]) => ({
        label: new Set(all.map((each) => each.subject)).size === 1 && all[0].subject ? `${kind}: ${all[0].subject}` : kind,
        changed: true,
        height: 20,
        draw: (top) => all.forEach((each) => addMark(sheet, "finding", each, top + 10, each.text)),
    }));
}

/**
 * What changed comes first. A joint's own curves follow the error and the events, which say more.
 * @param {Sheet} sheet
 * @param {Message[]} messages
 * @param {(ofJoints: boolean) => Row[]} tracks
 */
export function clipRows(sheet, messages, tracks) {
    const named = [...tracks(false), ...findingRows(sheet, messages), ...eventRows(sheet), ...tracks(true)];
    return [...errorRows(sheet), ...named.sort((a, b) => Number(b.changed) - Number(a.changed))];
}

/**
 * @template {Timed} Played
 * @param {Played} clip
 * @param {(sheet: Sheet<Played>) => Row[]} rowsOf
 */
export function drawTimeline(clip, rowsOf) {
    const drawing = svgElement("svg");
    const add = adderTo(drawing);
    const width = byId("player").clientWidth;
    const [start, end] = [timelineX(clip, 0), timelineX(clip, clip.length || 1)];
    const sheet = { clip, add, width, xOf: (/** @type {number} */ time) => start + (time / (clip.length || 1)) * (end - start) };
    let top = 0;
    for (const [index, row] of [rulerRow(sheet), ...rowsOf(sheet)].entries()) {
        const band = add("rect", { class: index % 2 === 1 ? "band" : "clear", y: top, width, height: row.height });
        if (row.subject !== undefined) band.dataset.subject = row.subject;
        drawing.prepend(band);
        const room = row.subject !== undefined ? width / 8 : row.height === 38 ? 12 : 19;
        add("text", { class: row.changed ? "changed" : "", x: 4, y: top + 14 }, shortened(row.label, room), row.label);
        row.draw(top);
        top += row.height;
    }
    add("line", { class: "playhead", y1: 0, y2: top });
    Object.assign(drawing.style, { width: `${width}px`, height: `${top}px` });
    timeline.replaceChildren(drawing);
}

/**
 * @param {Timed} clip
 * @param {number} time
 */
export function movePlayhead(clip, time) {
    timeline.querySelector(".playhead")?.setAttribute("transform", `translate(${timelineX(clip, time)})`);
}

/**
 * Marks the rows that a finding is about, and with `scrolls` brings the first into the timeline's view.
 * @param {string | undefined} subject
 * @param {boolean} scrolls
 */
export function markRows(subject, scrolls) {
    const bands = [...timeline.querySelectorAll("[data-subject]")];
    const first = bands.filter((band) => band.classList.toggle("chosen", band.getAttribute("data-subject") === subject)).at(-1);
    if (!first || !scrolls) return;
    const [top, height] = ["y", "height"].map((name) => Number(first.getAttribute(name)));
    timeline.scrollTop = top + height > timeline.clientHeight ? top : 0;
}
