// Bakes shipped characters beside gltfpack: the size of their animation, the time, and each tool's true error.
import { existsSync, readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { race, report, rounded, run } from "./measure.mjs";

/**
 * The bytes of a GLB's animations: their JSON, their accessors and views, and the keys as stored.
 * @param {string} path
 */
function animationBytes(path) {
    const bytes = readFileSync(path);
    const gltf = JSON.parse(bytes.toString("utf8", 20, 20 + bytes.readUInt32LE(12)));
    /** @type {{samplers: {input: number, output: number}[]}[]} */
    const animations = gltf.animations ?? [];
    const used = new Set(animations.flatMap(({ samplers }) => samplers.flatMap(({ input, output }) => [input, output])));
    const accessors = [...used].map((index) => gltf.accessors[index]);
    const views = [...new Set(accessors.map((accessor) => accessor.bufferView))].map((index) => gltf.bufferViews[index]);
    const keys = views.reduce((sum, view) => sum + (view.extensions?.EXT_meshopt_compression ?? view).byteLength, 0);
    return JSON.stringify([animations, accessors, views]).length + keys;
}

/**
 * @param {string} program
 * @param {string} scratch
 */
export function benchShipped(program, scratch) {
    const folder = process.env.ANIMSTEP_SHIPPED;
    if (!folder || !existsSync(folder)) return;
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
    const named = (/** @type {RegExp} */ pattern) => names.filter((name) => pattern.test(name)).map((name) => join(folder, name));
    const results = [join(scratch, "shipped-baked.glb"), join(scratch, "shipped-packed.glb")];
    const bake = (/** @type {string[]} */ ...words) => [program, "bake", ...words, "--tolerance", "1mm", "-o", results[0]];
    const files = named(/\.(glb|gltf)$/i);
    for (const [ours, theirs, most] of /** @type {const} */ ([[[], [], 0.75], [["--compress"], ["-cc"], 0.9]])) {
        const [sizes, times, errors] = [[0, 0], [0, 0], [0, 0]];
        let larger = 0;
        for (const file of files) {
            const took = race(3, bake(file, ...ours), ["gltfpack", "-kn", ...theirs, "-i", file, "-o", results[1]]);
            for (const [i, result] of results.entries()) {
                const diff = JSON.parse(run([program, "diff", file, result, "--json"]).stdout);
                sizes[i] += animationBytes(result) / 1000;
                times[i] += took[i];
                errors[i] = Math.max(errors[i], 1000 * diff.max_error, 1000 * (diff.surface_error ?? 0));
            }
            if (file.endsWith(".glb") && statSync(results[0]).size > statSync(file).size) ++larger;
        }
        const work = `Shipped, \`${["bake --tolerance 1mm", ...ours].join(" ")}\` / \`${["gltfpack -kn", ...theirs].join(" ")}\``;
        const each = (/** @type {number} */ i) => `${rounded(sizes[i])} KB at ${rounded(errors[i])} mm`;
        report(`${work}: animation's size`, sizes[0] / sizes[1], `${each(0)}, ${each(1)}`, { most });
        report(`${work}: time`, times[0] / times[1], `${rounded(times[0])} ms, ${rounded(times[1])} ms`, { most: 3 });
        report(`${work}: results larger than their input`, larger, `of ${files.length} files`);
    }
    const takes = named(/\.fbx$/i).map((file) => race(1, bake(file))[0]);
    if (takes.length > 0) report("Shipped, ms for the slowest FBX, `bake --tolerance 1mm`", Math.max(...takes), `of ${takes.length} files`, { most: 1300 });
}
