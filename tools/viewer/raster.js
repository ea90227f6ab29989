// Draws meshes into pixels with a depth buffer. It needs no GPU, which remote desktops and CI's browsers often lack.

/** @import {Matrix, Posed} from "./pose.js" */
/** @typedef {{image: ImageData, depth: Float32Array}} Raster */
/** @typedef {{color: number[], errors?: Float32Array, tolerance?: number, most?: number}} Paint */

/** From the tolerance to the largest error. It darkens all the way, so it reads without its hues. */
export const errorRamp = [[240, 228, 66], [230, 130, 0], [200, 60, 20], [150, 14, 60]];

const rampColors = Array.from({ length: 256 }, (_, step) => {
    const along = (step / 256) * (errorRamp.length - 1);
    const [from, to] = errorRamp.slice(Math.floor(along));
    return from.map((channel, i) => channel + (to[i] - channel) * (along % 1));
});

/**
 * @param {number} error over the tolerance
 * @param {number} tolerance
 * @param {number} most
 */
export const errorColor = (error, tolerance, most) => rampColors[error >= most ? 255 : Math.floor((255 * (error - tolerance)) / (most - tolerance))];

/**
 * Cleared, and the one given if it has that size.
 * @param {Raster | undefined} old
 * @param {number} width
 * @param {number} height
 * @returns {Raster}
 */
export function blankRaster(old, width, height) {
    const fits = old?.image.width === width && old.image.height === height;
    const raster = fits ? old : { image: new ImageData(width, height), depth: new Float32Array(width * height) };
    raster.image.data.fill(0);
    raster.depth.fill(-Infinity);
    return raster;
}

/**
 * Triangles that were not compared are striped.
 * @param {Raster} raster
 * @param {Posed} posed
 * @param {Matrix} m the lens
 * @param {{x: number, width: number}} pane
 * @param {Paint} paint
 * @param {(entity: number) => boolean} isWanted
 */
export function drawMesh({ image, depth }, { side, points, shown }, m, pane, { color, errors, tolerance = 0, most = 0 }, isWanted) {
    const { data, width, height } = image;
    const seen = new Float32Array(points.length);
    for (let at = 0; at < points.length; at += 3) {
        for (let i = 0; i < 3; ++i) seen[at + i] = m[i] * points[at] + m[3 + i] * points[at + 1] + m[6 + i] * points[at + 2] + m[9 + i];
    }
    for (const { entity, corners } of side.mesh?.patches ?? []) {
        if (!shown[entity] || !isWanted(entity)) continue;
        for (let first = 0; first < corners.length; first += 3) {
            const a = corners[first], b = corners[first + 1], c = corners[first + 2];
            const ax = seen[3 * a], ay = seen[3 * a + 1], az = seen[3 * a + 2];
            const ux = seen[3 * b] - ax, uy = seen[3 * b + 1] - ay, uz = seen[3 * b + 2] - az;
            const vx = seen[3 * c] - ax, vy = seen[3 * c + 1] - ay, vz = seen[3 * c + 2] - az;
            const nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, area = ux * vy - uy * vx;
            if (!(Math.abs(area) > 0)) continue;
            const facing = (Math.sign(area) * (-0.36 * nx - 0.48 * ny + 0.8 * area)) / Math.sqrt(nx * nx + ny * ny + area * area);
            const light = 0.56 + 0.44 * Math.max(facing, 0);
            const ea = errors?.[a] ?? 0, eb = errors?.[b] ?? 0, ec = errors?.[c] ?? 0;
            const striped = Math.min(ea, eb, ec) < 0;
            const left = Math.max(Math.ceil(ax + Math.min(0, ux, vx)), pane.x), right = Math.min(ax + Math.max(0, ux, vx), pane.x + pane.width - 1);
            const top = Math.max(Math.ceil(ay + Math.min(0, uy, vy)), 0), bottom = Math.min(ay + Math.max(0, uy, vy), height - 1);
            for (let y = top; y <= bottom; ++y) {
                for (let x = left; x <= right; ++x) {
                    const u = ((x - ax) * vy - (y - ay) * vx) / area, v = ((y - ay) * ux - (x - ax) * uy) / area;
                    const z = az + u * uz + v * vz, pixel = y * width + x;
                    if (u < -1e-5 || v < -1e-5 || u + v > 1.00001 || z <= depth[pixel]) continue;
                    depth[pixel] = z;
                    const error = striped ? 0 : ea + u * (eb - ea) + v * (ec - ea);
                    const full = error > tolerance ? errorColor(error, tolerance, most) : color;
                    const shade = striped && (x + y) % 12 < 4 ? 0.55 * light : light;
                    for (let i = 0; i < 3; ++i) data[4 * pixel + i] = full[i] * shade;
                    data[4 * pixel + 3] = 255;
                }
            }
        }
    }
}

/**
 * Lays one raster over another as glass with an edge, except where the two are the same surface.
 * @param {Raster} solid
 * @param {Raster} ghost
 */
export function addGhost(solid, ghost) {
    const { data, width } = solid.image;
    for (let pixel = 0; pixel < ghost.depth.length; ++pixel) {
        const z = ghost.depth[pixel];
        if (!(z > solid.depth[pixel] + 1)) continue;
        const { depth } = ghost;
        const edge = Math.min(depth[pixel - 2], depth[pixel + 2], depth[pixel - 2 * width], depth[pixel + 2 * width]) < z - 24;
        const opacity = edge ? 1 : 0.4;
        const covered = data[4 * pixel + 3] > 0;
        for (let at = 4 * pixel; at < 4 * pixel + 3; ++at) data[at] += (ghost.image.data[at] - data[at]) * (covered ? opacity : 1);
        if (!covered) data[4 * pixel + 3] = 255 * opacity;
    }
}

/**
 * Adds a raster as a pale shadow that leaves all of the solid one in sight.
 * @param {Raster} solid
 * @param {Raster} faded
 */
export function addFaded(solid, faded) {
    const { data } = solid.image;
    for (let pixel = 0; pixel < faded.depth.length; ++pixel) {
        if (!(faded.depth[pixel] > solid.depth[pixel])) continue;
        const covered = data[4 * pixel + 3] > 0;
        for (let at = 4 * pixel; at < 4 * pixel + 3; ++at) data[at] += (0.85 * faded.image.data[at] - data[at]) * (covered ? 0.12 : 1);
        if (!covered) data[4 * pixel + 3] = 85;
    }
}
