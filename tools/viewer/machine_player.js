// Shows a machine's graphs, and plays the moves of a counterexample on them.
import { linkTo } from "./address.js";
import { byId, counted, filled, make, trimmed } from "./dom.js";
import { drawGraph, partAround } from "./graph.js";
import { drawTimeline, shortened } from "./timeline.js";
import { unpackShared } from "./unpack.js";

/** @import {Timed} from "./clip.js" */
/** @import {Graph} from "./graph.js" */
/** @import {Case} from "./report.js" */
/** @import {Row, Sheet} from "./timeline.js" */
/** @import {Player} from "./viewer.js" */
/** @typedef {{time: number, label: string, missed: boolean}} PlayMark */
/** @typedef {{label: string, place: string, isSwitch: boolean, bars: number[], marks: PlayMark[]}} Lane each bar is a start, an end and a weight */
/** @typedef {{machine: string, subject: string, seconds: number, lanes: Lane[], moves: PlayMark[]}} Play */

/** Machines are played in frames of any length, so the page steps through a play at this rate. */
const playRate = 60;

/**
 * @param {Lane} lane
 * @param {number} time
 */
function weightAt({ bars }, time) {
    for (let at = bars.length - 3; at >= 0; at -= 3) {
        if (bars[at] <= time + 1e-5 && time < bars[at + 1] + 1e-5) return bars[at + 2];
    }
    return 0;
}

/**
 * @param {Sheet<Timed>} sheet
 * @param {Play} play
 * @returns {Row[]}
 */
function playRows({ add, xOf, width }, { lanes, moves, subject }) {
    /** @type {(marks: PlayMark[], y: number, dots: boolean) => void} */
    const drawMarks = (marks, y, dots) => {
        let free = 0;
        for (const { time, label, missed } of [...marks].sort((a, b) => a.time - b.time)) {
            const style = missed ? "missed" : label === subject ? "finding" : "after";
            if (dots) add("circle", { class: style, cx: xOf(time), cy: y - 4, r: 4.5, "data-time": time }, "", label);
            const x = Math.max(Math.min(xOf(time) + 8, width - 7 * label.length), free);
            add("text", { class: missed ? "lost" : "within", x, y: x < xOf(time) ? y - 11 : y }, shortened(label, (width - x) / 6.5));
            free = x + 7 * label.length + 8;
        }
    };
    const rows = lanes.map((lane) => ({
        label: lane.label,
        subject: lane.label,
        changed: lane.label === subject || lane.marks.some((mark) => mark.missed),
        height: 44,
        draw(/** @type {number} */ top) {
            for (let at = 0; at < lane.bars.length; at += 3) {
                const [from, to, weight] = lane.bars.slice(at, at + 3);
                const height = Math.max(22 * weight, 1);
                add("rect", { class: `weight ${lane.isSwitch ? "after" : "before"}`, x: xOf(from), y: top + 42 - height, width: xOf(to) - xOf(from), height });
            }
            drawMarks(lane.marks, top + 35, !lane.isSwitch);
        },
    }));
    return [{ label: "the game does", changed: false, height: 22, draw: (top) => drawMarks(moves, top + 15, true) }, ...rows];
}

/**
 * @param {Case} each
 * @param {{graphs: string, play?: Play}} stored
 * @returns {Promise<Player>}
 */
export async function machinePlayer(each, { graphs: part, play }) {
    /** @type {Graph[]} */
    const all = (await unpackShared(part)).json;
    const lanes = play?.lanes.filter((lane) => !lane.isSwitch) ?? [];
    const nodesOf = (/** @type {Lane} */ { place }) =>
        all.flatMap((graph) => graph.nodes).filter(({ id }) => id === place || id === `${play?.machine}/${place}`).map(({ id }) => id);
    const laneNodes = lanes.map(nodesOf);
    const visited = new Set(laneNodes.flat());
    const isNews = (/** @type {Graph} */ { nodes, edges }) => (play ? nodes.some(({ id }) => visited.has(id)) : [...nodes, ...edges].some(({ status }) => status !== "same"));
    const marks = play?.lanes.flatMap((lane) => lane.marks) ?? [];
    const length = marks.reduce((most, { time }) => Math.max(most, time), play?.seconds ?? 0);
    const steps = Math.min(Math.ceil(length * playRate), 20_000);
    const times = [...Array.from({ length: steps }, (_, i) => (steps < 20_000 ? i / playRate : (i * length) / steps)), length];
    const clip = { times, length, rate: playRate };
    const about = (/** @type {string[]} */ subjects) => each.messages.filter((message) => subjects.includes(message.subject));

    /** @param {boolean} whole */
    const drawGraphs = (whole) => {
        const wanted = whole || !all.some(isNews) ? all : all.filter(isNews);
        const shown = wanted.map((graph) => (whole ? graph : partAround(graph, visited)));
        const [some, total] = [shown, all].map((graphs) => graphs.reduce((count, graph) => count + graph.nodes.length, 0));
        const drawings = shown.map((graph) => {
            const drawing = drawGraph(graph, (subjects) => about(subjects).map((message) => message.text));
            for (const made of drawing.querySelectorAll("g")) {
                const [message] = about(JSON.parse(made.dataset.subjects ?? ""));
                if (message) made.dataset.link = linkTo(each.id, { cause: message.index });
            }
            return make("figure", {}, make("figcaption", {}, graph.name), drawing);
        });
        filled(byId("graphs"), drawings);
        byId("whole-label").hidden = !whole && some === total;
        byId("whole-count").textContent = `all ${counted(total, "state")}`;
    };

    /** @type {boolean | undefined} */
    let drawnWhole;
    return {
        kind: play ? "play" : "graph",
        clip,
        notice: "",
        worst: marks.find((mark) => mark.missed)?.time ?? play?.moves.at(-1)?.time ?? 0,
        drawRows: () => play && drawTimeline(clip, (sheet) => playRows(sheet, play)),
        draw(address, time, message) {
            if (drawnWhole !== Boolean(address.whole)) drawGraphs((drawnWhole = Boolean(address.whole)));
            const weights = lanes.map((lane) => weightAt(lane, Math.min(time, play?.seconds ?? 0)));
            for (const made of byId("graphs").querySelectorAll("g")) {
                made.classList.toggle("playing", weights.some((weight, i) => weight > 0 && laneNodes[i].includes(made.dataset.id ?? "")));
                made.classList.toggle("chosen", JSON.parse(made.dataset.subjects ?? "").includes(message?.subject));
            }
            const playing = lanes.flatMap((lane, i) => (weights[i] > 0 ? [weights[i] < 1 ? `${lane.label} ${trimmed(100 * weights[i], 0)}%` : lane.label] : []));
            byId("playing").textContent = play ? `Playing: ${playing.join(", ") || "nothing"}` : "+ added   − removed   ≠ changed";
        },
    };
}
