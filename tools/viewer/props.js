// Draws sprites, polygons and collision shapes, which tools/reports/page_props.cpp has placed at each stored moment.
import { make } from "./dom.js";
import { convexHull, themed, trace, write } from "./pen.js";
import { placed } from "./pose.js";
import { isStored, unpackShared } from "./unpack.js";

/** @import {Pen} from "./pen.js" */
/** @import {Matrix, Posed, Side} from "./pose.js" */
/** @import {Place, Unpacked} from "./unpack.js" */
/** @typedef {{image: ImageData, by: number, tinted: Map<string, HTMLCanvasElement>, thumbnail?: string}} Picture a pixel is `by` texels across */
/**
 * A sprite has four points and no triangles. `tracks` would change its picture, and it has them if the clip does.
 * @typedef {{entity: number, points: number, name: string, picture?: Picture, missing: boolean, isLeftOut: boolean, repeats: boolean, color: string,
 *            uvs: Float32Array, triangles?: Uint32Array, tracks?: string[]}} Decal
 */
/** @typedef {{entity: number, points: number, joining: "open" | "closed" | "hull", live: boolean, switched: boolean}} Hitbox */
/** @typedef {{items: (Decal | Hitbox)[], moments: [shown: Uint32Array, points: Float32Array][]}} Props */

/** @type {Map<string, Promise<Picture>>} */
const loadedPictures = new Map();

/** @param {string} id */
function loadPicture(id) {
    const picture =
        loadedPictures.get(id) ??
        unpackShared(id).then(({ json, words }) => {
            const image = new ImageData(json.width, json.height);
            new Uint32Array(image.data.buffer).set(words(json.pixels));
            return { image, by: json.by, tinted: new Map() };
        });
    loadedPictures.set(id, picture);
    return picture;
}

/**
 * @param {{items: any[], moments: [Place, Place][]}} stored
 * @param {Unpacked} data
 * @returns {Promise<Props>}
 */
export async function loadProps(stored, { floats, words }) {
    const load = async (/** @type {any} */ item) => {
        if (!item.uvs) return item;
        const picture = item.picture && isStored(item.picture) ? await loadPicture(item.picture) : undefined;
        const isLeftOut = item.picture !== null && !picture;
        return { ...item, picture, isLeftOut, missing: item.missing || isLeftOut, uvs: floats(item.uvs), triangles: item.triangles && words(item.triangles) };
    };
    return { items: await Promise.all(stored.items.map(load)), moments: stored.moments.map(([shown, points]) => [words(shown), floats(points)]) };
}

/**
 * From the back, each with its points in the world.
 * @param {Side} side
 * @param {number} moment
 */
export function propsAt({ props, root }, moment) {
    if (!props) return [];
    const [shown, lanes] = props.moments[moment];
    let next = 0;
    return Array.from(shown, (index) => {
        const item = props.items[index];
        return { item, points: Array.from({ length: item.points }, () => placed(root, lanes.subarray(next, (next += 3)))) };
    });
}

/** @param {Posed} posed */
export const spriteNames = ({ side, moment }) =>
    propsAt(side, moment).flatMap(({ item }) => ("uvs" in item && item.tracks && item.name ? [item.name] : [])).join(", ");

/**
 * @param {Picture} picture
 * @param {string} color as #rrggbb
 */
function tintedPicture({ image, tinted }, color) {
    const known = tinted.get(color);
    if (known) return known;
    if (tinted.size > 8) tinted.clear();  // a flash goes through any number
    const copy = new ImageData(image.data.slice(), image.width);
    const shares = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255);
    for (let i = 0; color !== "#ffffff" && i < copy.data.length; ++i) copy.data[i] *= shares[i % 4] ?? 1;
    const canvas = make("canvas", { width: image.width, height: image.height });
    canvas.getContext("2d")?.putImageData(copy, 0, 0);
    tinted.set(color, canvas);
    return canvas;
}

/**
 * The address of a small copy, without the empty texels around it.
 * @param {Picture} picture
 */
export function thumbnailOf(picture) {
    if (picture.thumbnail) return picture.thumbnail;
    const { data, width, height } = picture.image;
    let [left, top, right, bottom] = [width, height, 0, 0];
    for (let i = 0; i < width * height; ++i) {
        const [x, y] = [i % width, Math.floor(i / width)];
        if (data[4 * i + 3] > 15) [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
    }
    const [across, down] = [Math.max(right - left, 1), Math.max(bottom - top, 1)];
    const scale = Math.min(60 / Math.max(across, down), 1);
    const canvas = make("canvas", { width: Math.ceil(across * scale), height: Math.ceil(down * scale) });
    canvas.getContext("2d")?.drawImage(tintedPicture(picture, "#ffffff"), left, top, across, down, 0, 0, canvas.width, canvas.height);
    return (picture.thumbnail = canvas.toDataURL());
}

/**
 * Fills a flat part of a picture, whose first three corners say where it lies.
 * @param {Pen} pen
 * @param {number[][]} uvs
 * @param {number[][]} seen
 * @param {boolean} hidesSeams
 */
function fillTextured(pen, uvs, seen, hidesSeams) {
    const frame = (/** @type {number[][]} */ [a, b, c]) => new DOMMatrix([b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1], a[0], a[1]]);
    const { a, b, c, d, e, f } = frame(seen).multiply(frame(uvs).inverse());
    const scale = Math.sqrt(Math.abs(a * d - b * c));
    if (!(scale > 0)) return;
    pen.save();
    pen.transform(a, b, c, d, e, f);
    Object.assign(pen, { imageSmoothingEnabled: scale < 1.5, lineWidth: 0.7 / scale });
    trace(pen, uvs);
    pen.closePath();
    pen.fill();
    if (hidesSeams) pen.stroke();
    pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Decal} decal
 * @param {number[][]} seen
 * @param {boolean} ghost
 */
function drawDecal(pen, { picture, color, uvs, triangles, repeats, missing, name }, seen, ghost) {
    if (missing) {
        trace(pen, convexHull(seen));
        Object.assign(pen, { fillStyle: "#cc79a7", globalAlpha: 0.4 });
        pen.fill();
        const [x, y] = [0, 1].map((axis) => seen.reduce((sum, point) => sum + point[axis], 0) / seen.length);
        pen.globalAlpha = 1;
        ["no picture", name].forEach((words, row) => write(pen, words, [x - pen.measureText(words).width / 2, y + 16 * row]));
        return;
    }
    const tint = ghost ? "#5aa9ff" : color.slice(0, 7);
    pen.globalAlpha = (color.length > 7 ? parseInt(color.slice(7), 16) / 255 : 1) * (ghost ? 0.55 : 1);
    pen.fillStyle = pen.strokeStyle = (picture && pen.createPattern(tintedPicture(picture, tint), repeats ? "repeat" : "no-repeat")) ?? tint;
    const pieces = triangles ? Array.from({ length: triangles.length / 3 }, (_, i) => [...triangles.subarray(3 * i, 3 * i + 3)]) : [[0, 1, 2, 3]];
    for (const corners of pieces) {
        const places = corners.map((corner) => seen[corner]);
        fillTextured(pen, picture ? corners.map((corner) => [uvs[2 * corner] / picture.by, uvs[2 * corner + 1] / picture.by]) : places, places, triangles !== undefined);
    }
    pen.globalAlpha = 1;
}

/**
 * One that the clip switches is filled while it is live, and dashed while it isn't. Others are thin.
 * @param {Pen} pen
 * @param {Hitbox} hitbox
 * @param {number[][]} seen
 * @param {boolean} ghost
 */
function drawHitbox(pen, { joining, live, switched }, seen, ghost) {
    trace(pen, joining === "hull" ? convexHull(seen) : seen);
    if (joining !== "open") pen.closePath();
    pen.fillStyle = pen.strokeStyle = !live ? themed("ink") : switched && !ghost ? "#d81b1b" : themed("before");
    pen.globalAlpha = 0.25;
    if (live && switched && joining !== "open") pen.fill();
    Object.assign(pen, { globalAlpha: live && switched ? 1 : 0.7, lineWidth: live && switched ? 2.5 : 1 });
    pen.setLineDash(live ? [] : [4, 4]);
    pen.stroke();
    pen.setLineDash([]);
    pen.globalAlpha = 1;
}

/**
 * @param {Pen} pen
 * @param {Posed} posed
 * @param {Matrix} lens
 * @param {boolean} ghost
 */
export function drawProps(pen, { side, moment }, lens, ghost) {
    for (const { item, points } of propsAt(side, moment)) {
        const seen = points.map((point) => placed(lens, point));
        if ("uvs" in item) drawDecal(pen, item, seen, ghost);
        else drawHitbox(pen, item, seen, ghost);
    }
}
