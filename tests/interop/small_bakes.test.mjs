// Small bakes, as Khronos's validator judges them, and as three.js and Babylon.js play them from clip to clip.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";

import "@babylonjs/core/Animations/animatable.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { LoadAssetContainerAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { MeshoptCompression } from "@babylonjs/core/Meshes/Compression/meshoptCompression.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/index.js";
import { Document, NodeIO } from "@gltf-transform/core";
import { MeshoptDecoder } from "meshoptimizer";
import { AnimationMixer, LoopOnce, Vector3 } from "three";

import { transformed } from "./optimisers.mjs";
import { errorCodes, loadInThree } from "./players.mjs";
import { animstep, scratch } from "./support.mjs";

/**
 * Plays a clip on top of whatever the last one left, and returns the x, y and z of every node and of some vertices.
 * @typedef {(clip: number, share: number) => number[]} Player
 */

const vertexStride = 7;

/** @type {(path: string) => Promise<Player>} */
async function three(path) {
    const gltf = await loadInThree(path);
    const nodes = await gltf.parser.getDependencies("node");
    const meshes = gltf.scene.getObjectsByProperty("isMesh", true);
    return (clip, share) => {
        const mixer = new AnimationMixer(gltf.scene); // never stopped, which would restore the pose
        mixer.clipAction(gltf.animations[clip]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
        mixer.setTime(share * gltf.animations[clip].duration);
        gltf.scene.updateMatrixWorld(true);
        const vertices = meshes.flatMap((mesh) =>
            Array.from({ length: mesh.geometry.attributes.position.count / vertexStride }, (_, i) =>
                mesh.getVertexPosition(i * vertexStride, new Vector3()).applyMatrix4(mesh.matrixWorld),
            ),
        );
        return [...nodes.map((node) => node.getWorldPosition(new Vector3())), ...vertices].flatMap((point) => point.toArray());
    };
}

Logger.LogLevels = Logger.NoneLogLevel;
// Babylon.js would download its decoder, so it gets the same one from here.
MeshoptCompression._Default = { decodeGltfBufferAsync: async (...view) => MeshoptDecoder.decodeGltfBufferAsync(view[1], view[2], view[0], view[3], view[4]) };

/** @type {(path: string) => Promise<Player>} */
async function babylon(path) {
    const file = await LoadAssetContainerAsync(new Uint8Array(readFileSync(path)), new Scene(new NullEngine()), {
        pluginExtension: ".glb",
        pluginOptions: { gltf: { skipMaterials: true, animationStartMode: 0 } },
    });
    file.addAllToScene();
    const nodes = file.getNodes().filter((node) => node.getClassName() !== "Bone");
    nodes.sort((a, b) => a.name.localeCompare(b.name));
    return (clip, share) => {
        const group = file.animationGroups[clip];
        group.start().goToFrame(share * group.to);
        group.stop();
        return nodes.flatMap((node) => {
            const world = node.computeWorldMatrix(true).m;
            return [0, 1, 2].map((axis) => world[12 + axis] + 0.1 * world[4 + axis]);
        });
    };
}

/** "Wave" moves the arm, and "Idle" holds it at rest. Both hold the base at rest. */
async function twoClips() {
    const document = new Document();
    const buffer = document.createBuffer();
    const numbers = (type, values) => document.createAccessor().setType(type).setArray(new Float32Array(values)).setBuffer(buffer);
    const arm = document.createNode("arm").addChild(document.createNode("hand").setTranslation([1, 0, 0]));
    const base = document.createNode("base").addChild(arm);
    document.createScene().addChild(base);
    const frames = Array.from({ length: 31 }, (_, frame) => frame / 30);
    for (const [name, swing] of [["Wave", 0.6], ["Idle", 0]]) {
        const clip = document.createAnimation(name);
        for (const [node, size] of [[base, 0], [arm, swing]]) {
            const turns = frames.map((time) => size * Math.sin(2 * time)).flatMap((half) => [0, 0, Math.sin(half), Math.cos(half)]);
            const sampler = document.createAnimationSampler().setInput(numbers("SCALAR", frames)).setOutput(numbers("VEC4", turns));
            clip.addSampler(sampler).addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath("rotation").setSampler(sampler));
        }
    }
    await new NodeIO().write(join(scratch, "two-clips.glb"), document);
    return join(scratch, "two-clips.glb");
}

const corpus = process.env.ANIMSTEP_CORPUS;
const knight = corpus && join(corpus, "characters/Knight.glb");
const decompress = (document) => document.getRoot().listExtensionsUsed().find((each) => each.extensionName.includes("meshopt"))?.dispose();

for (const source of [await twoClips(), ...(knight ? [knight, join(corpus, "clips/robot.glb")] : [])]) {
    for (const flags of [[], ["--compress"]]) {
        test(`${[basename(source), ...flags].join(" ")} is valid, and within 1 mm from clip to clip in both players`, async (t) => {
            const baked = join(scratch, "small.glb");
            assert.ok(animstep("bake", source, "--tolerance", "1mm", ...flags, "-o", baked).ok);
            assert.ok(animstep("diff", source, baked, "--tolerance", "1mm").same);
            const known = await errorCodes(source);
            // The validator can't look inside compressed views.
            for (const file of [baked, await transformed(baked, join(scratch, "unpacked.glb"), decompress)])
                assert.deepEqual([...(await errorCodes(file))].filter((code) => !known.has(code)), []);

            const clips = animstep("inspect", source).clips.length;
            for (const player of [three, babylon]) {
                const [theirs, ours] = [await player(source), await player(baked)];
                let [worst, moved, last] = [0, 0, theirs(0, 0)];
                for (let turn = 0; turn < Math.max(40, 3 * clips); ++turn) {
                    const [a, b] = [theirs, ours].map((play) => play(turn % clips, (turn * 0.618) % 1));
                    assert.equal(a.length, b.length);
                    for (let i = 0; i < a.length; i += 3) {
                        worst = Math.max(worst, Math.hypot(a[i] - b[i], a[i + 1] - b[i + 1], a[i + 2] - b[i + 2]));
                        moved = Math.max(moved, Math.abs(a[i] - last[i]));
                    }
                    last = a;
                }
                t.diagnostic(`${player.name}: ${worst}`);
                assert.ok(moved > 0.05, `${player.name} played nothing`);
                assert.ok(worst <= 0.001, `${player.name} is ${worst} out`);
            }
            if (source === knight) assert.ok(statSync(baked).size <= (flags.length > 0 ? 1_145_376 : 1_726_536), "gltfpack 0.18 makes it smaller");
        });
    }
}
