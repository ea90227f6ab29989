// Ten times the input, for inputs that defeat a search: vertices in one place, and clips that look alike.
import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { race, report, rounded, run } from "./measure.mjs";

/**
 * A leg on two joints. Each vertex has weights of its own, so none is a repeat of another.
 * @param {string} path without its extension
 * @param {number} count
 * @param {(vertex: number) => number[]} place
 * @param {boolean} backwards lists the vertices of each triangle, and the triangles, in another order
 */
function writeLeg(path, count, place, backwards) {
    const order = Array.from({ length: count }, (_, i) => (backwards ? count - 3 - (i - (i % 3)) + ((i + 1) % 3) : i));
    /** @type {[string, Float32Array | Uint8Array, number][]} */
    const arrays = [
        ["VEC3", new Float32Array(order.flatMap(place)), count],
        ["VEC4", new Uint8Array(order.flatMap(() => [0, 1, 0, 0])), count],
        ["VEC4", new Float32Array(order.flatMap((i) => [i / count, 1 - i / count, 0, 0])), count],
        ["SCALAR", new Float32Array([0, 1]), 2],
        ["VEC4", new Float32Array([0, 0, 0, 1, 0, 0, Math.sin(0.3), Math.cos(0.3)]), 2],
    ];
    let end = 0;
    const bufferViews = arrays.map(([, { byteLength }]) => ({ buffer: 0, byteOffset: (end += byteLength) - byteLength, byteLength }));
    writeFileSync(`${path}.bin`, Buffer.concat(arrays.map(([, numbers]) => new Uint8Array(numbers.buffer))));
    const gltf = {
        asset: { version: "2.0" },
        buffers: [{ uri: `${basename(path)}.bin`, byteLength: end }],
        bufferViews,
        accessors: arrays.map(([type, numbers, count], bufferView) => ({ bufferView, type, count, componentType: numbers instanceof Uint8Array ? 5121 : 5126 })),
        nodes: [{ name: "hip", children: [1] }, { name: "knee" }, { name: "leg", mesh: 0, skin: 0 }],
        skins: [{ joints: [0, 1] }],
        meshes: [{ primitives: [{ attributes: { POSITION: 0, JOINTS_0: 1, WEIGHTS_0: 2 } }] }],
        animations: [{ samplers: [{ input: 3, output: 4 }], channels: [{ sampler: 0, target: { node: 1, path: "rotation" } }] }],
    };
    writeFileSync(`${path}.gltf`, JSON.stringify(gltf));
    return `${path}.gltf`;
}

/**
 * A suite whose clips differ only in a short hop, and have all moved to another folder since it was accepted.
 * @param {string} program
 * @param {string} folder
 * @param {number} count
 */
function movedClips(program, folder, count) {
    mkdirSync(join(folder, "old"), { recursive: true });
    for (let clip = 0; clip < count; ++clip) {
        const keys = [0, 0.1, 0.2, 2].map((time) => ({ time, value: [0, time === 0.1 ? 1 + clip / 100 : 0, 0] }));
        writeFileSync(join(folder, `old/clip${clip}.json`), JSON.stringify({ name: "hop", entities: [{ name: "ball" }], tracks: [{ kind: "position", target: "ball", keys }] }));
    }
    writeFileSync(join(folder, "animstep.yaml"), 'cases: [{inputs: "*/clip*.json"}]');
    run([program, "test", folder, "--update"]);
    renameSync(join(folder, "old"), join(folder, "new"));
    return [program, "test", folder, "--no-cache"];
}

/**
 * @param {string} program
 * @param {string} folder for what it makes
 */
export function benchGrowth(program, folder) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    /** @type {(work: string, commands: string[][]) => void} */
    const tenTimes = (work, commands) => {
        const [ten, one] = race(5, ...commands);
        report(`Ten times the ${work}: time`, ten / one, `${rounded(ten)} ms, ${rounded(one)} ms`, { most: 13 });
    };

    /** @type {Record<string, (count: number) => (vertex: number) => number[]>} */
    const shapes = {
        spiral: (count) => (i) => [0.1 * Math.cos(i), -i / count, 0.1 * Math.sin(i)],
        point: () => () => [0, 0, 0],
        pinched: () => (i) => [i === 0 ? 1 : 0, 0, 0],
    };
    for (const [work, before, after] of [
        ["collapsed to a point", "spiral", "point"],
        ["spread from a point", "point", "spiral"],
        ["in one place and reordered", "pinched", "pinched"],
    ]) {
        const files = (/** @type {number} */ count) =>
            [before, after].map((shape, side) => writeLeg(join(folder, `${shape}-${count}-${side}`), count, shapes[shape](count), side === 1));
        tenTimes(`vertices, ${work}, \`diff\``, [120_000, 12_000].map((count) => [program, "diff", ...files(count)]));
    }

    const suites = [3000, 300].map((count) => movedClips(program, join(folder, `moved-${count}`), count));
    tenTimes("moved clips, `test`", suites);
    const { stale } = JSON.parse(run([...suites[0], "--json"]).stdout);
    report("Of 3,000 moved clips, those seen as renamed", 3000 - stale.length, "", { least: 3000 });
}
