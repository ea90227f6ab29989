// Where the stage looks from, and how much it shows. The view has no perspective, so lengths compare across it.
import { momentOf } from "./clip.js";
import { originOf, placed, shapePoints } from "./pose.js";
import { propsAt } from "./props.js";

/** @import {Clip, Moment} from "./clip.js" */
/** @import {Matrix, Posed} from "./pose.js" */
/** @typedef {{low: number[], high: number[]}} Box */
/** @typedef {{size: number[], centre: number[], follows: boolean, flat: boolean}} Framing */

/** @type {Record<string, number[]>} yaw and pitch in degrees */
export const views = { "three-quarter": [-50, 14], front: [0, 0], back: [180, 0], side: [-90, 0], top: [0, 90] };

/**
 * Around the meshes and shapes, or the joints if there are no meshes. A rig's controls may lie far from its body.
 * @param {Posed} posed
 * @param {Box} box
 */
function widenBox(posed, { low, high }) {
    /** @type {(values: ArrayLike<number>) => void} */
    const take = (values) => {
        for (let i = 0; i < values.length; ++i) {
            if (values[i] < low[i % 3]) low[i % 3] = values[i];
            if (values[i] > high[i % 3]) high[i % 3] = values[i];
        }
    };
    take(posed.points);
    for (const { item, points } of propsAt(posed.side, posed.moment)) {
        if ("uvs" in item || item.switched) points.forEach(take);
    }
    for (const [entity, { shape, tip }] of posed.side.entities.entries()) {
        shapePoints(posed, entity).forEach(take);
        if (posed.side.mesh || shape !== "joint" || !posed.shown[entity]) continue;
        take(originOf(posed.world[entity]));
        if (tip) take(placed(posed.world[entity], tip));
    }
}

/**
 * @param {Moment[]} moments
 * @returns {{size: number[], centre: number[]}}
 */
function boundsOf(moments) {
    const box = { low: [Infinity, Infinity, Infinity], high: [-Infinity, -Infinity, -Infinity] };
    for (const { before, after } of moments) {
        if (before) widenBox(before, box);
        widenBox(after, box);
    }
    if (!(box.low[0] <= box.high[0])) return { size: [0, 0, 0], centre: [0, 0, 0] };
    return { size: box.high.map((high, i) => high - box.low[i]), centre: box.high.map((high, i) => (high + box.low[i]) / 2) };
}

/**
 * One framing for the whole clip. It follows a rig that travels much further than it is large.
 * @param {Clip} clip
 * @param {number} worst the moment that it must hold
 * @returns {Framing}
 */
export function frameClip(clip, worst) {
    if (clip.spriteBox) return { centre: [...clip.spriteBox.slice(0, 2), 0], size: [...clip.spriteBox.slice(2), 0], follows: false, flat: true };
    const count = Math.min(clip.times.length, (clip.after.mesh?.pullCounts.length ?? 0) > 20_000 ? 4 : 24);
    const spread = Array.from({ length: count }, (_, i) => Math.round((i * (clip.times.length - 1)) / Math.max(count - 1, 1)));
    const moments = [worst, ...spread].map((index) => momentOf(clip, index));
    const whole = boundsOf(moments);
    const sizes = moments.map((moment) => boundsOf([moment]).size);
    const body = [0, 1, 2].map((axis) => Math.max(...sizes.map((size) => size[axis])));
    const flat = clip.after.mesh ? whole.size[2] === 0 : moments.every(({ after }) => after.world.every((m, entity) => m[11] === 0 || after.side.entities[entity].shape === "none"));
    const follows = !flat && clip.after.entities.length > 2 && Math.hypot(...whole.size) > 2 * Math.hypot(...body);
    const size = follows ? body : whole.size;
    const least = Math.max(...size) > 0 ? 0 : 4 * (clip.change?.reach ?? 0.25);
    return { size: size.map((side) => side + least), centre: whole.centre, follows, flat };
}

/**
 * Takes the world to a pane's pixels, with a depth that grows towards the viewer.
 * @param {Framing} framing
 * @param {Moment} moment
 * @param {{yaw: number, pitch: number, zoom: number, pan: number[], focus?: number[]}} view `pan` is in heights of the pane
 * @param {{x: number, width: number, height: number}} pane
 * @returns {Matrix}
 */
export function lensFor(framing, moment, view, pane) {
    const [yaw, pitch] = [view.yaw, view.pitch].map((degrees) => (degrees * Math.PI) / 180);
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
    const right = [cosYaw, 0, -sinYaw];
    const down = [sinYaw * sinPitch, -cosPitch, cosYaw * sinPitch];
    const near = [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch];
    const extent = (/** @type {number[]} */ axis) => axis.reduce((sum, share, i) => sum + Math.abs(share) * framing.size[i], 0);
    const fit = Math.min(pane.width / extent(right), pane.height / extent(down), (3 * pane.width) / Math.hypot(...framing.size));
    const scale = 0.9 * view.zoom * fit;

    // Zooming in closes on the joint that is marked.
    const middle = framing.follows ? boundsOf([moment]).centre : framing.centre;
    const centre = middle.map((value, i) => value + ((view.focus?.[i] ?? value) - value) * Math.max(1 - 1 / view.zoom, 0));
    const axes = [0, 1, 2].flatMap((i) => [right[i] * scale, down[i] * scale, near[i] * scale]);
    const [x, y, z] = placed([...axes, 0, 0, 0], centre);
    return [...axes, pane.x + pane.width / 2 - x + view.pan[0] * pane.height, pane.height * (0.5 + view.pan[1]) - y, -z];
}
