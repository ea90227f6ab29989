// Draws one moment of a clip: meshes, sprites, shapes and bones, side by side or overlaid.
import { lensFor } from "./camera.js";
import { describeLength, surfaceErrorOf } from "./clip.js";
import { element, trimmed } from "./dom.js";
import { drawMeshes, worstPoint } from "./meshes.js";
import { convexHull, themed, trace, write } from "./pen.js";
import { originOf, placed, shapePoints, valuesOf } from "./pose.js";
import { drawProps, spriteNames } from "./props.js";
import { errorColor, errorRamp } from "./raster.js";
import { noEntity } from "./unpack.js";

/** @import {Framing} from "./camera.js" */
/** @import {Clip, Moment} from "./clip.js" */
/** @import {Matrix, Posed} from "./pose.js" */
/** @import {MeshLook} from "./meshes.js" */
/** @import {Pen} from "./pen.js" */
/**
 * `marked` is an entity after, or "surface" for the vertex that is furthest out. `starts` are the entities before where a
 * change starts.
 * @typedef {{yaw: number, pitch: number, zoom: number, pan: number[], overlay: boolean, bones: boolean, marked: number | "surface",
 *            starts: number[], meshes: MeshLook}} Look
 */

export const stage = element("stage", HTMLCanvasElement);

/**
 * For each entity after whose shape is over the tolerance, the colour of its error.
 * @param {Clip} clip
 * @param {Moment} moment
 */
function shapeErrors({ change }, { before, after }) {
    /** @type {Map<number, string>} */
    const colors = new Map();
    if (!change || !before) return colors;
    for (const { entity } of change.joints) {
        const other = change.match[entity];
        const [ours, theirs] = [shapePoints(before, entity), shapePoints(after, other)];
        if (ours.length !== theirs.length) continue;
        const error = Math.max(0, ...ours.map((point, i) => Math.hypot(...point.map((value, axis) => value - theirs[i][axis]))));
        if (error > change.tolerance) colors.set(other, `rgb(${errorColor(error, change.tolerance, change.pose.error)})`);
    }
    return colors;
}

/**
 * @param {Pen} pen
 * @param {Posed} posed
 * @param {Matrix} lens
 * @param {Map<number, string> | null} errors null for dashed outlines alone
 */
function drawShapes(pen, posed, lens, errors) {
    const depthOf = (/** @type {number} */ entity) => placed(lens, originOf(posed.world[entity]))[2];
    const shapes = [...posed.side.entities.keys()].filter((entity) => posed.side.entities[entity].size && posed.shown[entity]);
    for (const entity of shapes.sort((a, b) => depthOf(a) - depthOf(b))) {
        trace(pen, convexHull(shapePoints(posed, entity).map((point) => placed(lens, point))));
        pen.closePath();
        pen.fillStyle = posed.side.entities[entity].color ?? "";
        if (errors) pen.fill();
        pen.setLineDash(errors ? [] : [5, 4]);
        pen.lineWidth = errors?.has(entity) ? 4 : errors ? 0.75 : 2;
        pen.strokeStyle = errors ? (errors.get(entity) ?? themed("faint")) : themed("before");
        pen.stroke();
    }
    pen.setLineDash([]);
}

/**
 * A joint in `starts` also gets two of its axes, so that one that only turns is seen to.
 * @param {Pen} pen
 * @param {Posed} posed
 * @param {Matrix} lens
 * @param {{color: string, dashed: boolean, starts: number[]}} style
 */
function drawBones(pen, { side, world, parents, shown }, lens, { color, dashed, starts }) {
    const seen = world.map((m) => placed(lens, originOf(m)));
    // A root that stays at the origin isn't part of the body, and a bone from it would look like a leg.
    const isAnchor = (/** @type {number} */ entity) => world.length >= 8 && Math.hypot(...originOf(world[entity])) < 1e-4;
    pen.strokeStyle = pen.fillStyle = color;
    pen.lineWidth = side.mesh ? 1.5 : 3;
    pen.setLineDash(dashed ? [5, 4] : []);
    for (const [entity, { shape, tip }] of side.entities.entries()) {
        if (shape !== "joint" || !shown[entity]) continue;
        const parent = parents[entity];
        const linked = parent >= 0 && side.entities[parent].shape !== "none" && !isAnchor(parent);
        trace(pen, [...(linked ? [seen[parent]] : []), seen[entity], ...(tip ? [placed(lens, placed(world[entity], tip))] : [])]);
        pen.stroke();
        pen.beginPath();
        pen.arc(seen[entity][0], seen[entity][1], side.mesh ? 2 : 3.5, 0, 2 * Math.PI);
        pen.fill();
    }
    pen.lineWidth = 1;
    for (const entity of starts.filter((each) => shown[each] && side.entities[each].shape === "joint")) {
        const [x, y] = [[1, 0, 0], [0, 1, 0]].map((axis) => {
            const along = placed(lens, placed(world[entity], axis, 0), 0);
            return along.map((value, i) => seen[entity][i] + (22 * value) / Math.hypot(...along));
        });
        trace(pen, [x, seen[entity], y]);
        pen.stroke();
    }
    pen.setLineDash([]);
}

/**
 * @param {Pen} pen
 * @param {Clip} clip
 * @param {Moment} moment
 * @param {number} left
 */
function drawLegend(pen, clip, moment, left) {
    const { change } = clip;
    if (!change || !moment.errors?.length) return;
    const y = stage.clientHeight - 10;
    let x = write(pen, `grey: within ${describeLength(clip, change.tolerance)}`, [left, y], "faint") + 8;
    if (change.surface.error > change.tolerance) {
        const ramp = pen.createLinearGradient(x, 0, x + 70, 0);
        errorRamp.forEach((color, i) => ramp.addColorStop(i / (errorRamp.length - 1), `rgb(${color})`));
        pen.fillStyle = ramp;
        pen.fillRect(x, y - 10, 70, 11);
        x = write(pen, describeLength(clip, change.surface.error), [x + 76, y], "faint");
        write(pen, `now ${describeLength(clip, surfaceErrorOf(moment))}`, [x + 12, y]);
    }
    if (moment.errors.includes(-1)) write(pen, "striped: not compared", [left, y - 18], "faint");
}

/**
 * @param {Pen} pen
 * @param {Posed} posed
 * @param {Posed | undefined} old whose values are given too where they differ
 * @param {number} left
 */
function drawValues(pen, posed, old, left) {
    const text = (/** @type {number[]} */ lanes) => lanes.map((lane) => trimmed(lane, 3)).join(", ");
    const then = new Map(old ? valuesOf(old) : []);
    const all = valuesOf(posed).map(([name, lanes]) => {
        const was = text(then.get(name) ?? lanes);
        return { changed: was !== text(lanes), text: `${name}: ${was === text(lanes) ? "" : `${was} → `}${text(lanes)}` };
    });
    // Among sprites the picture says the rest.
    const lines = all.filter((line) => line.changed || !posed.side.props).sort((a, b) => Number(b.changed) - Number(a.changed));
    const room = posed.side.props ? 3 : 6;
    if (lines.length > room) lines.splice(room - 1, Infinity, { changed: false, text: `and ${lines.length - room + 1} more values` });
    lines.forEach((line, row) => write(pen, line.text, [left, 40 + 16 * row], line.changed ? "bad" : "faint"));
}

/**
 * @param {Moment} moment
 * @param {Look} look
 */
function markOf(moment, { marked, meshes }) {
    if (marked === "surface") return worstPoint(moment, meshes);
    const { world, side } = moment.after;
    return world[marked] ? { place: originOf(world[marked]), name: side.entities[marked].name } : undefined;
}

/**
 * The name stands at the pane's edge, so that it covers nothing.
 * @param {Pen} pen
 * @param {number[]} place
 * @param {string} name
 * @param {number} edge
 */
function drawRing(pen, [x, y], name, edge) {
    Object.assign(pen, { lineWidth: 1.5, strokeStyle: themed("ink") });
    pen.beginPath();
    pen.arc(x, y, 9, 0, 2 * Math.PI);
    pen.stroke();
    trace(pen, [[x + 9, y], [edge, y]]);
    Object.assign(pen, { lineWidth: 0.5, strokeStyle: themed("faint") });
    pen.stroke();
    write(pen, name, [edge - pen.measureText(name).width, y - 5]);
}

/**
 * @param {Clip} clip
 * @param {Framing} framing
 * @param {Moment} moment
 * @param {Look} look
 */
export function drawStage(clip, framing, moment, look) {
    const { before, after, errors } = moment;
    const { change } = clip;
    const pen = stage.getContext("2d");
    if (!pen || stage.clientWidth === 0) return;
    // Meshes have no smoothing of their own, so even a plain screen gets spare pixels.
    const density = Math.min(Math.max(devicePixelRatio, 1.5), 2);
    stage.width = Math.round(stage.clientWidth * density);
    stage.height = Math.round(stage.clientHeight * density);
    const split = before !== undefined && !look.overlay;
    const width = split ? Math.floor(stage.width / 2) : stage.width;
    const panes = [0, split ? width : 0].map((x) => ({ x, width, height: stage.height }));
    const afterOf = (/** @type {number} */ entity) => (change ? (change.match[entity] ?? noEntity) : entity);
    const mark = markOf(moment, look);
    const lenses = panes.map((pane) => lensFor(framing, moment, { ...look, focus: mark?.place }, pane));
    stage.classList.toggle("sprites", clip.spriteBox !== null);
    if (after.side.mesh || before?.side.mesh) pen.putImageData(drawMeshes(clip, moment, lenses, panes, look.meshes), 0, 0);

    pen.scale(density, density);
    Object.assign(pen, { font: "13px system-ui, sans-serif", lineJoin: "round" });
    for (const side of [1, 0]) {
        const posed = side === 0 ? before : after;
        if (!posed) continue;
        const lens = Array.from(lenses[side], (value) => value / density);
        const left = panes[side].x / density;
        const ghost = side === 0 && !split;
        const name = side === 0 ? "before" : "after";
        pen.save();
        pen.beginPath();
        pen.rect(left, 0, width / density, stage.clientHeight);
        pen.clip();
        drawShapes(pen, posed, lens, ghost ? null : side === 0 ? new Map() : shapeErrors(clip, moment));
        drawProps(pen, posed, lens, ghost);
        if (look.bones || !(posed.side.mesh || clip.spriteBox)) drawBones(pen, posed, lens, { color: themed(name), dashed: ghost, starts: side === 0 ? look.starts : look.starts.map(afterOf) });
        if (side === 1 && mark) drawRing(pen, placed(lens, mark.place), mark.name, left + width / density - 10);
        if (!ghost) write(pen, spriteNames(posed), [left + 10, stage.clientHeight - 10]);
        const title = `${name}${!ghost ? "" : posed.side.mesh || clip.spriteBox ? " (see-through)" : " (dashed)"}${posed.side.rate === clip.rate ? "" : `, at ${trimmed(posed.side.rate, 3)} fps`}`;
        if (before) write(pen, title, [left + (ghost ? 140 : 10), 20], name);
        pen.restore();
    }
    const said = [
        errors?.length && `The surface is now ${describeLength(clip, surfaceErrorOf(moment))} out.`,
        mark && `The ring is on ${mark.name}.`,
        before && spriteNames(before) && `Before: ${spriteNames(before)}.`,
        spriteNames(after) && `After: ${spriteNames(after)}.`,
    ];
    stage.setAttribute("aria-description", said.filter(Boolean).join(" "));
    drawValues(pen, after, before, panes[1].x / density + 10);
    drawLegend(pen, clip, moment, panes[1].x / density + 10);
    pen.fillStyle = themed("page");
    if (split) pen.fillRect(width / density - 2, 0, 4, stage.clientHeight);
}
