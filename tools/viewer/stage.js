// Draws one moment of a clip: meshes, shapes and bones, side by side or overlaid.
import { lensFor } from "./camera.js";
import { describeLength, surfaceErrorOf } from "./clip.js";
import { element, trimmed } from "./dom.js";
import { originOf, placed, shapePoints, valuesOf } from "./pose.js";
import { addGhost, blankRaster, drawMesh, errorColor, errorRamp } from "./raster.js";
import { noEntity } from "./unpack.js";

/** @import {Framing} from "./camera.js" */
/** @import {Clip, Moment} from "./clip.js" */
/** @import {Matrix, Posed} from "./pose.js" */
/** @import {Raster} from "./raster.js" */
/**
 * `marked` is an entity before, or after for a clip with no before. `starts` are those where a change starts.
 * @typedef {{yaw: number, pitch: number, zoom: number, overlay: boolean, bones: boolean, marked: number, starts: number[]}} Look
 */
/** @typedef {CanvasRenderingContext2D} Pen */

export const stage = element("stage", HTMLCanvasElement);
const meshColors = { before: [110, 170, 220], after: [214, 218, 224], ghost: [60, 150, 230] };

/** @type {{solid?: Raster, ghost?: Raster}} */
const rasters = {};

/** @param {string} name */
const themed = (name) => getComputedStyle(stage).getPropertyValue(`--${name}`);

/**
 * @param {Pen} pen
 * @param {number[][]} points
 */
function trace(pen, points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
}

/**
 * Andrew's monotone chain.
 * @param {number[][]} points
 */
function convexHull(points) {
    const sorted = [...points].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
    return [sorted, [...sorted].reverse()].flatMap((order) => {
        /** @type {number[][]} */
        const half = [];
        for (const point of order) {
            while (half.length >= 2) {
                const [a, b] = half.slice(-2);
                if ((b[0] - a[0]) * (point[1] - b[1]) - (b[1] - a[1]) * (point[0] - b[0]) > 0) break;
                half.pop();
            }
            half.push(point);
        }
        return half.slice(0, -1);
    });
}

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
 * Text that stays legible over whatever is behind it.
 * @param {Pen} pen
 * @param {string} text
 * @param {number[]} place
 * @param {string} color
 */
function write(pen, text, [x, y], color = "ink") {
    Object.assign(pen, { lineWidth: 4, strokeStyle: themed("panel"), fillStyle: themed(color) });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return x + pen.measureText(text).width;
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
    const lines = valuesOf(posed).map(([name, lanes]) => {
        const was = text(then.get(name) ?? lanes);
        return { changed: was !== text(lanes), text: `${name}: ${was === text(lanes) ? "" : `${was} → `}${text(lanes)}` };
    });
    lines.sort((a, b) => Number(b.changed) - Number(a.changed));
    const room = 6;
    if (lines.length > room) lines.splice(room - 1, Infinity, { changed: false, text: `and ${lines.length - room + 1} more values` });
    lines.forEach((line, row) => write(pen, line.text, [left, 40 + 16 * row], line.changed ? "bad" : "faint"));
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
    const marked = after.world[afterOf(look.marked)];
    const lenses = panes.map((pane) => lensFor(framing, moment, { ...look, focus: marked && originOf(marked) }, pane));

    if (after.side.mesh || before?.side.mesh) {
        const solid = (rasters.solid = blankRaster(rasters.solid, stage.width, stage.height));
        drawMesh(solid, after, lenses[1], panes[1], { color: meshColors.after, errors, tolerance: change?.tolerance, most: change?.surface.error });
        if (split) drawMesh(solid, before, lenses[0], panes[0], { color: meshColors.before });
        if (before && !split) {
            rasters.ghost = blankRaster(rasters.ghost, stage.width, stage.height);
            drawMesh(rasters.ghost, before, lenses[0], panes[0], { color: meshColors.ghost });
            addGhost(solid, rasters.ghost);
        }
        pen.putImageData(solid.image, 0, 0);
    }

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
        if (look.bones || !posed.side.mesh) drawBones(pen, posed, lens, { color: themed(name), dashed: ghost, starts: side === 0 ? look.starts : look.starts.map(afterOf) });
        if (side === 1 && marked) {
            const [x, y] = placed(lens, originOf(marked));
            Object.assign(pen, { lineWidth: 1.5, strokeStyle: themed("ink") });
            pen.beginPath();
            pen.arc(x, y, 9, 0, 2 * Math.PI);
            pen.stroke();
            // The name stands at the pane's edge, so that it covers nothing.
            const edge = left + width / density - 10;
            const label = after.side.entities[afterOf(look.marked)].name;
            trace(pen, [[x + 9, y], [edge, y]]);
            Object.assign(pen, { lineWidth: 0.5, strokeStyle: themed("faint") });
            pen.stroke();
            write(pen, label, [edge - pen.measureText(label).width, y - 5]);
        }
        const title = `${name}${!ghost ? "" : posed.side.mesh ? " (see-through)" : " (dashed)"}${posed.side.rate === clip.rate ? "" : `, at ${trimmed(posed.side.rate, 3)} fps`}`;
        if (before) write(pen, title, [left + (ghost ? 140 : 10), 20], name);
        pen.restore();
    }
    stage.setAttribute("aria-description", errors?.length ? `The surface is now ${describeLength(clip, surfaceErrorOf(moment))} out.` : "");
drawValues(pen, after, before, panes[1].x / density + 10);
    drawLegend(pen, clip, moment, panes[1].x / density + 10);
    pen.fillStyle = themed("page");
    if (split) pen.fillRect(width / density - 2, 0, 4, stage.clientHeight);
}
