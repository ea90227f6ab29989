// Lays out and draws a state machine, from tools/reports/page_machine.cpp, with what was added, removed and changed.
import { adderTo, shortened, svgElement } from "./timeline.js";

/** @typedef {{status: "same" | "added" | "removed" | "changed", words: string, subjects: string[]}} GraphPart `subjects` are of its changes */
/** @typedef {GraphPart & {id: string, name: string}} GraphNode */
/** @typedef {GraphPart & {from: string, to: string}} GraphEdge */
/** @typedef {{name: string, nodes: GraphNode[], edges: GraphEdge[]}} Graph */

const nodeSize = { width: 132, height: 28, across: 230, down: 72 };
const statusSigns = { same: "", added: "+ ", removed: "− ", changed: "≠ " };

/**
 * The states that are wanted or changed, the ends of changed transitions, and as many of their neighbours as leave it legible.
 * @param {Graph} graph
 * @param {Set<string>} wanted
 * @returns {Graph}
 */
export function partAround(graph, wanted) {
    const few = 12;
    const core = new Set(graph.nodes.filter((node) => node.status !== "same" || wanted.has(node.id)).map((node) => node.id));
    for (const { status, from, to } of graph.edges) {
        if (status !== "same") core.add(from).add(to);
    }
    if (graph.nodes.length <= few || core.size === 0) return graph;
    const kept = new Set(core);
    for (const { from, to } of graph.edges) {
        if (kept.size < few && (core.has(from) || core.has(to))) kept.add(from).add(to);
    }
    const edges = graph.edges.filter(({ from, to }) => kept.has(from) && kept.has(to) && (core.has(from) || core.has(to)));
    return { name: graph.name, nodes: graph.nodes.filter((node) => kept.has(node.id)), edges };
}

/**
 * Columns by how many transitions from a way in, and in each column near to what leads there.
 * @param {Graph} graph
 * @returns {Map<string, number[]>} each node's middle
 */
function layOut({ nodes, edges }) {
    const next = new Map(nodes.map((node) => [node.id, /** @type {string[]} */ ([])]));
    for (const { from, to } of edges) next.get(from)?.push(to);
    const entered = new Set(edges.filter(({ from, to }) => from !== to).map(({ to }) => to));
    const tallest = Math.max(6, Math.ceil(1.5 * Math.sqrt(nodes.length)));
    /** @type {string[][]} */
    const columns = [];
    const seen = new Set();
    /** @type {(first: string[]) => void} */
    const spread = (first) => {
        for (let [wave, column] = [first.filter((id) => !seen.has(id)), 0]; wave.length > 0; ++column) {
            for (const id of wave) {
                seen.add(id);
                let free = column;
                while ((columns[free] ??= []).length >= tallest) ++free;
                columns[free].push(id);
            }
            wave = [...new Set(wave.flatMap((id) => next.get(id) ?? []))].filter((id) => !seen.has(id));
        }
    };
    spread(nodes.filter(({ id }) => !entered.has(id)).map(({ id }) => id));
    for (const { id } of nodes) spread([id]);
    const rows = Math.max(...columns.map((column) => column.length));
    // Every other column is a little lower, so that a transition that passes one doesn't run through a state.
    return new Map(columns.flatMap((column, x) => column.map((id, y) => [id, [x * nodeSize.across, (y + (rows - column.length) / 2 + (x % 2) * 0.3) * nodeSize.down]])));
}

/**
 * A bow between two boxes' edges, to its own left, so that the way back has its own line. Returns the path, and places
 * along it for a sign.
 * @param {number[]} from
 * @param {number[]} to
 * @param {number} nth among those with the same ends
 * @returns {[string, number[][]]}
 */
function bow(from, to, nth) {
    if (from === to) {
        const [x, y, rise] = [from[0], from[1] - nodeSize.height / 2, 26 + 8 * nth];
        return [`M${x - 14},${y} C${x - 24},${y - rise} ${x + 24},${y - rise} ${x + 14},${y}`, [[x, y - 0.75 * rise]]];
    }
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const length = Math.hypot(dx, dy);
    const passes = dx === 0 ? (Math.abs(dy) > 1.5 * nodeSize.down ? 170 : 24) : Math.abs(dx) > 1.5 * nodeSize.across ? 70 : 16;
    const pull = [(from[0] + to[0]) / 2 + (dy / length) * (passes + 16 * nth), (from[1] + to[1]) / 2 - (dx / length) * (passes + 16 * nth)];
    const [start, end] = [from, to].map(([x, y]) => {
        const share = Math.min((nodeSize.width / 2 + 2) / Math.abs(pull[0] - x), (nodeSize.height / 2 + 2) / Math.abs(pull[1] - y));
        return [x + (pull[0] - x) * share, y + (pull[1] - y) * share];
    });
    return [`M${start} Q${pull} ${end}`, [0.5, 0.3, 0.7].map((t) => pull.map((value, i) => (1 - t) ** 2 * start[i] + 2 * t * (1 - t) * value + t * t * end[i]))];
}

/**
 * Each part has its first change's subject, and a node its id, as data.
 * @param {Graph} graph
 * @param {(subjects: string[]) => string[]} messagesAbout
 */
export function drawGraph(graph, messagesAbout) {
    const drawing = svgElement("svg");
    const places = layOut(graph);
    const [right, bottom] = [0, 1].map((axis) => [...places.values()].reduce((most, place) => Math.max(most, place[axis]), 0));
    const [width, height] = [right + nodeSize.width + 80, bottom + nodeSize.height + 76];
    drawing.setAttribute("viewBox", `${-nodeSize.width / 2 - 40} ${-nodeSize.height / 2 - 40} ${width} ${height}`);
    Object.assign(drawing.style, { maxWidth: `${width * 1.15}px`, minWidth: `${width * 0.65}px` });
    for (const status of Object.keys(statusSigns)) {
        const head = adderTo(drawing)("marker", { id: `head-${status}`, class: status, viewBox: "0 0 10 10", refX: 9, refY: 5, markerWidth: 11, markerHeight: 11, markerUnits: "userSpaceOnUse", orient: "auto" });
        adderTo(head)("path", { d: "M0,1 L10,5 L0,9 z" });
    }
    /** @type {(part: GraphPart, kind: string, name: string) => SVGElement} */
    const group = ({ status, words, subjects }, kind, name) => {
        const tip = [`${name}${status === "same" ? "" : ` (${status})`}`, ...messagesAbout(subjects), words].filter(Boolean).join("\n");
        return adderTo(drawing)("g", { class: `${kind} ${status}`, "data-subjects": JSON.stringify(subjects) }, "", tip);
    };

    const uses = new Map();
    /** @type {number[][]} */
    const signs = [];
    /** @type {(edge: GraphEdge) => void} */
    const drawEdge = (edge) => {
        const ends = `${edge.from} → ${edge.to}`;
        const [path, spots] = bow(places.get(edge.from) ?? [], places.get(edge.to) ?? [], uses.set(ends, (uses.get(ends) ?? -1) + 1).get(ends));
        const add = adderTo(group(edge, "edge", ends));
        add("path", { d: path, "marker-end": `url(#head-${edge.status})` });
        if (edge.status === "same") return;
        const [x, y] = spots.find((spot) => signs.every((other) => Math.hypot(spot[0] - other[0], spot[1] - other[1]) > 20)) ?? spots[0];
        signs.push([x, y]);
        add("circle", { cx: x, cy: y, r: 9 });
        add("text", { x, y: y + 4.5 }, statusSigns[edge.status].trim());
    };
    graph.edges.filter((edge) => edge.status === "same").forEach(drawEdge);
    graph.edges.filter((edge) => edge.status !== "same").forEach(drawEdge);
    for (const node of graph.nodes) {
        const [x, y] = places.get(node.id) ?? [];
        const made = group(node, "node", node.name);
        made.dataset.id = node.id;
        adderTo(made)("rect", { x: x - nodeSize.width / 2, y: y - nodeSize.height / 2, width: nodeSize.width, height: nodeSize.height, rx: node.words || node.status !== "same" ? 4 : 14 });
        adderTo(made)("text", { x, y: y + 4.5 }, shortened(statusSigns[node.status] + (node.name.length > 18 ? node.name.slice(node.name.lastIndexOf("/") + 1) : node.name), 18));
    }
    return drawing;
}
