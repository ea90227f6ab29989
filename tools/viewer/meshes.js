// Which meshes changed, and drawing them so that those that didn't can hide nothing.
import { lensFor } from "./camera.js";
import { addFaded, addGhost, blankRaster, drawMesh } from "./raster.js";

/** @import {Framing} from "./camera.js" */
/** @import {Clip, Moment} from "./clip.js" */
/** @import {Matrix, Posed} from "./pose.js" */
/** @import {Raster} from "./raster.js" */
/** @typedef {{hidden: Set<string>, faded: Set<string>}} MeshLook by the names of their entities */

const meshColors = { before: [110, 170, 220], after: [214, 218, 224], ghost: [60, 150, 230] };

/** @type {{solid?: Raster, ghost?: Raster}} */
const rasters = {};

/**
 * Each mesh's largest error in the whole clip, or Infinity if only one version has it.
 * @param {Clip} clip
 * @returns {Map<string, number>}
 */
export function meshErrors({ before, after, change }) {
    const errors = new Map();
    if (!after.mesh) return errors;
    const paired = [0, 1].map((side) => new Set(change?.pairs.filter((_, i) => i % 2 === side)));
    const measured = new Map(change?.meshes.map(({ entity, error }) => [change.match[entity], error]));
    for (const [index, side] of [before, after].entries()) {
        for (const { entity, corners } of side?.mesh?.patches ?? []) {
            const { name } = side?.entities[entity] ?? {};
            const isLone = change !== undefined && !corners.some((point) => paired[index].has(point));
            errors.set(name, Math.max(errors.get(name) ?? 0, isLone ? Infinity : (measured.get(index === 0 ? change?.match[entity] ?? -1 : entity) ?? 0)));
        }
    }
    return errors;
}

/**
 * @param {Posed} posed
 * @param {MeshLook} look
 * @param {boolean} faded
 * @returns {(entity: number) => boolean}
 */
const meshesThatAre = ({ side }, look, faded) => (entity) => !look.hidden.has(side.entities[entity].name) && look.faded.has(side.entities[entity].name) === faded;

/**
 * The vertex that is furthest out, among the meshes that show.
 * @param {Moment} moment
 * @param {MeshLook} look
 */
export function worstPoint({ after, errors }, look) {
    let [most, point, name] = [0, -1, ""];
    for (const { entity, corners } of after.side.mesh?.patches ?? []) {
        if (!errors || look.hidden.has(after.side.entities[entity].name)) continue;
        for (const corner of corners) {
            if (errors[corner] > most) [most, point, name] = [errors[corner], corner, after.side.entities[entity].name];
        }
    }
    return point < 0 ? undefined : { place: [...after.points.subarray(3 * point, 3 * point + 3)], name };
}

/**
 * A turn from which far more of the damage shows than from `usual`, if there is one. It may be on a mesh's far side.
 * @param {Clip} clip
 * @param {Framing} framing
 * @param {Moment} moment
 * @param {MeshLook} look
 * @param {number[]} usual its yaw and pitch
 */
export function yawOntoDamage({ change }, framing, moment, look, [usual, pitch]) {
    if (!change || change.surface.error <= change.tolerance || change.pose.error > change.tolerance || framing.flat) return usual;
    const pane = { x: 0, width: 160, height: 160 };
    const damageFrom = (/** @type {number} */ yaw) => {
        const raster = (rasters.ghost = blankRaster(rasters.ghost, pane.width, pane.height));
        const paint = { color: [0, 0, 0], errors: moment.errors, tolerance: change.tolerance, most: change.surface.error };
        drawMesh(raster, moment.after, lensFor(framing, moment, { yaw, pitch, zoom: 1, pan: [0, 0] }, pane), pane, paint, meshesThatAre(moment.after, look, false));
        return raster.image.data.reduce((count, value, i) => count + Number(i % 4 === 0 && value > 0), 0);
    };
    const seen = [0, 90, 180, 270].map((turn) => ({ yaw: usual + turn, damage: damageFrom(usual + turn) * (turn === 0 ? 3 : 1) }));
    return seen.reduce((best, each) => (each.damage > best.damage ? each : best)).yaw;
}

/**
 * @param {Clip} clip
 * @param {Moment} moment
 * @param {Matrix[]} lenses
 * @param {{x: number, width: number, height: number}[]} panes before and after, which are one if they are overlaid
 * @param {MeshLook} look
 */
export function drawMeshes({ change }, { before, after, errors }, lenses, panes, look) {
    const [width, height] = [panes[1].x + panes[1].width, panes[1].height];
    const split = before !== undefined && panes[1].x > 0;
    const blankGhost = () => (rasters.ghost = blankRaster(rasters.ghost, width, height));
    /** @type {(raster: Raster, faded: boolean) => Raster} */
    const drawBoth = (raster, faded) => {
        const paint = { color: meshColors.after, errors, tolerance: change?.tolerance, most: change?.surface.error };
        drawMesh(raster, after, lenses[1], panes[1], paint, meshesThatAre(after, look, faded));
        if (split) drawMesh(raster, before, lenses[0], panes[0], { color: meshColors.before }, meshesThatAre(before, look, faded));
        return raster;
    };
    const solid = drawBoth((rasters.solid = blankRaster(rasters.solid, width, height)), false);
    if (before && !split) {
        const ghost = blankGhost();
        drawMesh(ghost, before, lenses[0], panes[0], { color: meshColors.ghost }, meshesThatAre(before, look, false));
        addGhost(solid, ghost);
    }
    if (look.faded.size > 0) addFaded(solid, drawBoth(blankGhost(), true));
    return solid.image;
}
