import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { test } from "node:test";

import { AnimationMixer, LoopOnce, Vector3 } from "three";

import { errorCodes, loadInThree } from "./players.mjs";
import { animstep, corpusClips, fixtures, scratch } from "./support.mjs";

/** three.js playing the bake must show what animstep samples from the source. */
async function assertPlaysTheSame(source, baked, allowed) {
    const gltf = await loadInThree(baked);
    const nodes = await gltf.parser.getDependencies("node");
    for (const clip of animstep("inspect", source).clips) {
        const times = [0.013, 0.257, 0.491, 0.509, 0.773, 0.997].map((share) => (share * clip.duration).toFixed(6));
        const { samples } = animstep("sample", source, "--clip", String(clip.index), ...times.flatMap((time) => ["--at", time]));
        const mixer = new AnimationMixer(gltf.scene);
        mixer.clipAction(gltf.animations[clip.index]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
        for (const sample of samples) {
            mixer.setTime(sample.time);
            const size = Math.max(1, ...sample.entities.flatMap((entity) => entity.world_position.map(Math.abs)));
            sample.entities.forEach((entity, index) => {
                const off = nodes[index].getWorldPosition(new Vector3()).distanceTo(new Vector3(...entity.world_position));
                assert.ok(off <= allowed + 5e-4 * size, `${clip.name}: ${entity.id} is off by ${off} at ${sample.time}`);
                const weights = (nodes[index].isMesh ? nodes[index] : nodes[index].children[0])?.morphTargetInfluences;
                entity.weights.forEach((weight, i) => assert.ok(Math.abs(weights[i] - weight) <= allowed + 0.002));
            });
        }
        mixer.stopAllAction();
    }
}

const ours = ["walk", "door", "teleport", "needle", "logo"].map((name) => join(fixtures, `${name}.yaml`));
for (const source of [...ours, ...corpusClips]) {
    test(`bakes of ${basename(source)} are valid glTF and play the same in three.js`, async () => {
        const known = /\.(glb|gltf)$/.test(source) ? await errorCodes(source) : new Set();
        const baked = join(scratch, "baked.glb");
        for (const options of [["--tolerance", "0.01"], ["--rate", "29.97"], ...(ours.includes(source) ? [] : [[]])]) {
            const report = animstep("bake", source, "-o", baked, ...options);
            assert.ok(report.ok);
            assert.deepEqual([...(await errorCodes(baked))].filter((code) => !known.has(code)), []);
            await assertPlaysTheSame(source, baked, Math.max(report.max_error, report.max_value_error));
        }
    });
}

test("what travels in extras leaves the file valid", async () => {
    for (const name of ["spawn", "reparent", "follow", "intro"]) {
        for (const baked of [join(scratch, "extras.glb"), join(scratch, "extras.gltf")]) {
            animstep("bake", join(fixtures, `${name}.yaml`), "--rate", "30", "-o", baked);
            assert.deepEqual([...(await errorCodes(baked))], [], name);
        }
    }
});
