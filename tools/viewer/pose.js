// Poses one version of a clip at a stored moment: world matrices, and the deformed mesh.
import { noEntity } from "./unpack.js";

/** @import {Props} from "./props.js" */
/** @import {Entity, ClipEvent} from "./unpack.js" */
/**
 * A point is pulled by `pullCounts` anchors, and an anchor is an entity after a bind matrix.
 * @typedef {{patches: {entity: number, corners: Uint32Array}[], anchors: Uint32Array, binds: Float32Array,
 *            positions: Float32Array, pullCounts: Uint32Array, pullAnchors: Uint32Array, pullWeights: Float32Array,
 *            morphPoints: Uint32Array, morphShapes: Uint32Array, morphOffsets: Float32Array}} Mesh
 */
/**
 * `root` turns the file's up axis to Y.
 * @typedef {{duration: number, rate: number, entities: Entity[], outlines: Record<string, Float32Array>, events: ClipEvent[],
 *            values: {name: string, lanes: number}[], shapes: number, mesh: Mesh | null, lanes: (number | Float32Array)[],
 *            root: number[], props: Props | null}} Side
 */
/** @typedef {ArrayLike<number>} Matrix three axes and then the position */
/** @typedef {{side: Side, moment: number, lanes: number[], world: Matrix[], parents: number[], shown: boolean[], points: Float64Array}} Posed */

const entityLanes = 12;

/**
 * @param {Matrix} m
 * @param {ArrayLike<number>} point
 * @param {number} w 0 for a direction
 */
export const placed = (m, point, w = 1) => [0, 1, 2].map((i) => m[i] * point[0] + m[3 + i] * point[1] + m[6 + i] * point[2] + m[9 + i] * w);

/** @param {Matrix} m */
export const originOf = (m) => [m[9], m[10], m[11]];

/**
 * @param {Matrix} a
 * @param {Matrix} b
 */
function product(a, b) {
    const m = new Array(12);
    for (let at = 0; at < 12; at += 3) {
        for (let i = 0; i < 3; ++i) m[at + i] = a[i] * b[at] + a[3 + i] * b[at + 1] + a[6 + i] * b[at + 2] + (at === 9 ? a[9 + i] : 0);
    }
    return m;
}

/** @param {number[]} lanes */
function localMatrix([px, py, pz, x, y, z, w, sx, sy, sz]) {
    return [
        ...[(1 - 2 * (y * y + z * z)) * sx, 2 * (x * y + z * w) * sx, 2 * (x * z - y * w) * sx],
        ...[2 * (x * y - z * w) * sy, (1 - 2 * (x * x + z * z)) * sy, 2 * (y * z + x * w) * sy],
        ...[2 * (x * z + y * w) * sz, 2 * (y * z - x * w) * sz, (1 - 2 * (x * x + y * y)) * sz],
        ...[px, py, pz],
    ];
}

/**
 * @param {Mesh} mesh
 * @param {Matrix[]} world
 * @param {Matrix} root
 * @param {number[]} amounts of each morph shape
 */
function deformed(mesh, world, root, amounts) {
    const points = Float64Array.from(mesh.positions);
    for (const [i, point] of mesh.morphPoints.entries()) {
        for (let axis = 0; axis < 3; ++axis) points[3 * point + axis] += mesh.morphOffsets[3 * i + axis] * amounts[mesh.morphShapes[i]];
    }
    const matrices = Array.from(mesh.anchors, (entity, i) => product(entity === noEntity ? root : world[entity], mesh.binds.subarray(12 * i)));
    for (let point = 0, pull = 0; point < mesh.pullCounts.length; ++point) {
        const x = points[3 * point], y = points[3 * point + 1], z = points[3 * point + 2];
        let sumX = 0, sumY = 0, sumZ = 0;
        for (const end = pull + mesh.pullCounts[point]; pull < end; ++pull) {
            const m = matrices[mesh.pullAnchors[pull]], weight = mesh.pullWeights[pull];
            sumX += (m[0] * x + m[3] * y + m[6] * z + m[9]) * weight;
            sumY += (m[1] * x + m[4] * y + m[7] * z + m[10]) * weight;
            sumZ += (m[2] * x + m[5] * y + m[8] * z + m[11]) * weight;
        }
        points[3 * point] = sumX;
        points[3 * point + 1] = sumY;
        points[3 * point + 2] = sumZ;
    }
    return points;
}

/**
 * @param {Side} side
 * @param {number} moment
 * @returns {Posed}
 */
export function poseAt(side, moment) {
    const lanes = side.lanes.map((lane) => (typeof lane === "number" ? lane : lane[moment]));
    const parents = side.entities.map((_, entity) => lanes[entity * entityLanes + 10]);
    /** @type {Matrix[]} */
    const world = new Array(parents.length);
    for (let entity = 0; entity < parents.length; ++entity) {
        const waiting = [];
        for (let each = entity; each >= 0 && !world[each]; each = parents[each]) waiting.push(each);
        for (const each of waiting.reverse()) {
            world[each] = product(world[parents[each]] ?? side.root, localMatrix(lanes.slice(each * entityLanes, (each + 1) * entityLanes)));
        }
    }
    const points = side.mesh ? deformed(side.mesh, world, side.root, lanes.slice(parents.length * entityLanes)) : new Float64Array();
    return { side, moment, lanes, world, parents, points, shown: parents.map((_, entity) => lanes[entity * entityLanes + 11] > 0) };
}

/**
 * The corners of an entity's shape in the world; none if it is no shape, or hidden.
 * @param {Posed} posed
 * @param {number} entity
 */
export function shapePoints({ side, world, shown }, entity) {
    const { shape, size } = side.entities[entity];
    const outline = side.outlines[shape];
    if (!size || !outline || !shown[entity]) return [];
    return Array.from({ length: outline.length / 3 }, (_, i) => placed(world[entity], size.map((by, axis) => by * outline[3 * i + axis])));
}

/**
 * What each number, angle, point and colour track holds.
 * @param {Posed} posed
 * @returns {[string, number[]][]}
 */
export function valuesOf({ side, lanes }) {
    let next = side.entities.length * entityLanes + side.shapes;
    return side.values.map((value) => [value.name, lanes.slice(next, (next += value.lanes))]);
}
