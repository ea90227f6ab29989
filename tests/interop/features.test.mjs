// Random glTF files that use every animation feature, baked and then judged by Khronos's validator and three.js.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { MeshoptEncoder } from "meshoptimizer";
import { AnimationMixer, LoopOnce, PropertyBinding } from "three";

import { errorCodes, loadInThree } from "./players.mjs";
import { animstep, scratch } from "./support.mjs";

await MeshoptEncoder.ready;

const stores = { 5120: [Int8Array, 127], 5121: [Uint8Array, 255], 5122: [Int16Array, 32767], 5123: [Uint16Array, 65535], 5126: [Float32Array, 1] };
const types = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

function generate(seed) {
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const pick = (...choices) => choices[Math.floor(random() * choices.length)];
    const packing = pick(undefined, "EXT_meshopt_compression", "KHR_meshopt_compression");
    const gltf = { asset: { version: "2.0" }, accessors: [], bufferViews: [] };
    let [bytes, unpacked] = [Buffer.alloc(0), 0];

    function view(array, stride) {
        const plain = Buffer.from(array.buffer);
        const packs = packing && stride % 4 === 0;
        const count = plain.length / stride;
        const data = packs ? MeshoptEncoder.encodeGltfBuffer(plain, count, stride, "ATTRIBUTES", packing.startsWith("KHR") ? 1 : 0) : plain;
        const range = { buffer: 0, byteOffset: bytes.length, byteLength: data.length };
        bytes = Buffer.concat([bytes, data, Buffer.alloc(-data.length & 3)]);
        if (!packs) return gltf.bufferViews.push(range) - 1;
        const extensions = { [packing]: { ...range, count, byteStride: stride, mode: "ATTRIBUTES" } };
        unpacked += plain.length;
        return gltf.bufferViews.push({ buffer: 1, byteOffset: unpacked - plain.length, byteLength: plain.length, extensions }) - 1;
    }

    function accessor(numbers, lanes, { componentType = 5126, normalized = componentType !== 5126, sparse = false, ...more } = {}) {
        const [Store, largest] = stores[componentType];
        const array = Store.from(numbers, (number) => (normalized ? Math.round(number * largest) : number));
        const count = numbers.length / lanes;
        const bufferView = view(array, lanes * Store.BYTES_PER_ELEMENT);
        const indices = sparse && { bufferView: view(Uint16Array.from({ length: count }, (_, i) => i), 2), componentType: 5123 };
        const data = sparse ? { sparse: { count, indices, values: { bufferView } } } : { bufferView };
        return gltf.accessors.push({ componentType, count, type: types[lanes], ...(normalized && { normalized }), ...data, ...more }) - 1;
    }

    function animation(name) {
        const result = { name, channels: [], samplers: [], extras: { author: name } };
        function channel(target, lanes, value, { targets = 1, only, ...storage } = {}) {
            // The plug-in that gives three.js pointers can't play a cubic one.
            const interpolation = only ?? pick("LINEAR", "STEP", typeof target === "string" ? "LINEAR" : "CUBICSPLINE");
            let time = pick(0, 0.25);
            const times = Array.from({ length: pick(2, 3, 40) }, () => Math.fround((time += 0.02 + random() / 4) - 0.02));
            const flat = () => value().map(() => (storage.componentType ? 0 : random() - 0.5));
            const rows = times.flatMap(() => (interpolation === "CUBICSPLINE" ? [...flat(), ...value(), ...flat()] : value()));
            const input = accessor(times, 1, { min: [times[0]], max: [times.at(-1)] });
            const output = accessor(rows, targets > 1 ? 1 : lanes, { sparse: random() < 0.3, ...storage });
            const pointing = { path: "pointer", extensions: { KHR_animation_pointer: { pointer: target } } };
            result.channels.push({ sampler: result.samplers.length, target: typeof target === "string" ? pointing : target, extras: { n: result.samplers.length } });
            result.samplers.push({ input, output, interpolation });
        }
        const numbers = (lanes) => () => Array.from({ length: lanes }, () => 0.2 + 0.7 * random());
        const turn = () => [numbers(4)()].flatMap((q) => q.map((lane) => lane / Math.hypot(...q)));
        channel({ node: 1, path: "translation" }, 3, numbers(3));
        channel({ node: 1, path: "rotation" }, 4, turn, { only: pick("LINEAR", "STEP"), componentType: pick(5120, 5121, 5122, 5123) });
        channel({ node: 2, path: "rotation" }, 4, turn);
        channel({ node: 2, path: "scale" }, 3, numbers(3));
        channel({ node: 3, path: "weights" }, 2, numbers(2), { targets: 2, ...pick({}, { only: "LINEAR", componentType: 5123 }) });
        channel("/nodes/4/translation", 3, numbers(3));
        channel("/cameras/0/perspective/yfov", 1, numbers(1));
        channel("/materials/0/pbrMetallicRoughness/baseColorFactor", 4, numbers(4), { only: "LINEAR" });
        channel("/materials/0/emissiveFactor", 3, numbers(3));
        channel("/extensions/KHR_lights_punctual/lights/0/intensity", 1, numbers(1));
        channel("/nodes/5/extensions/KHR_node_visibility/visible", 1, () => [pick(0, 1)], { only: "STEP", componentType: 5121, normalized: false });
        return result;
    }

    const triangle = (size) => accessor([0, 0, 0, size, 0, 0, 0, size, 0], 3, { min: [0, 0, 0], max: [size, size, 0] });
    const skinning = { JOINTS_0: accessor([0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0], 4, { componentType: 5121, normalized: false }), WEIGHTS_0: accessor([0.5, 0.5, 0, 0, 0.25, 0.75, 0, 0, 0.75, 0.25, 0, 0], 4) };
    const required = packing ? [packing] : [];
    Object.assign(gltf, {
        extensionsUsed: ["KHR_animation_pointer", "KHR_node_visibility", "KHR_lights_punctual", "EXT_mesh_gpu_instancing", ...required],
        ...(packing && { extensionsRequired: required }),
        extensions: { KHR_lights_punctual: { lights: [{ name: "lamp", type: "point" }] } },
        scenes: [{ nodes: [0, 3, 4, 5, 6] }],
        nodes: [
            { name: "matrix", matrix: [0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1], children: [1] },
            { name: "upper", children: [2] },
            { name: "lower" },
            { name: "body", mesh: 0, skin: 0 },
            { name: "eye", camera: 0 },
            { name: "lit", extensions: { KHR_lights_punctual: { light: 0 }, KHR_node_visibility: { visible: true } } },
            { name: "crowd", mesh: 1, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION: accessor([0, 0, 0, 5, 0, 0], 3) } } } },
        ],
        skins: [{ joints: [1, 2] }],
        meshes: [
            { primitives: [{ attributes: { POSITION: triangle(1), ...skinning }, targets: [{ POSITION: triangle(0.5) }, { POSITION: triangle(0.25) }], material: 0 }] },
            { primitives: [{ attributes: { POSITION: triangle(1) } }] },
        ],
        materials: [{ name: "skin", pbrMetallicRoughness: { baseColorFactor: [1, 1, 1, 1] }, emissiveFactor: [0.5, 0.5, 0.5] }],
        cameras: [{ type: "perspective", perspective: { yfov: 0.5, znear: 0.1 } }],
        animations: [animation("one"), animation("two")],
    });
    gltf.buffers = [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }];
    if (packing) gltf.buffers.push({ byteLength: unpacked, extensions: { [packing]: { fallback: true } } });
    return gltf;
}

/** Each animated property's value at times all through each clip, as three.js plays it. */
async function played(path) {
    const gltf = await loadInThree(path);
    const values = new Map();
    for (const clip of gltf.animations) {
        const mixer = new AnimationMixer(gltf.scene);
        mixer.clipAction(clip).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
        values.set(`${clip.name} length`, [clip.duration]);
        for (let step = 0; step < 60; ++step) {
            const time = ((step + 0.37) / 60) * clip.duration;
            for (const track of clip.tracks) {
                const { nodeName, propertyName, propertyIndex } = PropertyBinding.parseTrackName(track.name);
                const value = [...track.createInterpolant().evaluate(time)].map(Number);
                const side = propertyName === "quaternion" ? Math.sign(value[3]) / Math.hypot(...value) : propertyName === "fov" ? Math.PI / 180 : 1;
                values.set(`${clip.name} ${nodeName.replace(".nodes.", "")} ${propertyName} ${propertyIndex} at step ${step}`, value.map((lane) => lane * side));
            }
        }
    }
    return values;
}

for (let seed = 1; seed <= 12; ++seed) {
    test(`random file ${seed} is valid and plays the same after each kind of bake`, async () => {
        const [source, baked] = [join(scratch, "features.gltf"), join(scratch, "features.glb")];
        writeFileSync(source, JSON.stringify(generate(seed * 7919)));
        const [known, before] = [await errorCodes(source), await played(source)];
        assert.ok(before.size >= 2 * 60 * 11, "three.js plays every channel");
        for (const [options, allowed] of [[[], 0.005], [["--tolerance", "0.0002"], 0.01], [["--rate", "960"], 0.02]]) {
            assert.ok(animstep("bake", source, "-o", baked, ...options).ok);
            assert.deepEqual([...(await errorCodes(baked))].filter((code) => !known.has(code)), []);
            const after = await played(baked);
            assert.deepEqual([...after.keys()].sort(), [...before.keys()].sort());
            for (const [what, value] of before) {
                assert.ok(value.every((lane, i) => Math.abs(lane - after.get(what)[i]) <= allowed), `${options}: ${what} was ${value}, and is ${after.get(what)}`);
            }
        }
    });
}
