// The surface error, against three.js's own morphing and skinning, and on files that optimisers have rewritten.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename, join } from "node:path";
import { test } from "node:test";

import { draco, meshopt, quantize, reorder, unweld, weld } from "@gltf-transform/functions";
import { MeshoptEncoder } from "meshoptimizer";
import { AnimationMixer, LoopOnce, Vector3 } from "three";

import { swapJoints, transformed, unpack } from "./optimisers.mjs";
import { loadInThree } from "./players.mjs";
import { animstep, corpusClips, root, scratch } from "./support.mjs";

const named = (name) => corpusClips.find((path) => basename(path) === name) ?? join(process.env.ANIMSTEP_CORPUS, "characters", name);
const needsCorpus = { skip: corpusClips.length === 0 };
const temporary = (name) => join(scratch, name);

/** A function from a clip's index and a time to every vertex, in the file's order. */
async function skinnedByThree(path) {
    const gltf = await loadInThree(await transformed(path, temporary("played.glb")));
    const meshes = gltf.scene.getObjectsByProperty("isMesh", true);
    const mixer = new AnimationMixer(gltf.scene);
    const at = (clip, time) => {
        mixer.stopAllAction();
        mixer.clipAction(gltf.animations[clip]).setLoop(LoopOnce, 1).play().clampWhenFinished = true;
        mixer.setTime(time);
        gltf.scene.updateMatrixWorld(true);
        return meshes.flatMap((mesh) =>
            Array.from({ length: mesh.geometry.attributes.position.count }, (_, i) =>
                mesh.getVertexPosition(i, new Vector3()).applyMatrix4(mesh.matrixWorld),
            ),
        );
    };
    return { at, clips: gltf.animations };
}

/** The largest distance that three.js shows, on some of each clip's keys, between them, and at `also`. */
async function largestInThree(before, after, looks, also) {
    const [a, b] = [await skinnedByThree(before), await skinnedByThree(after)];
    const apart = (clip, time) => {
        const theirs = b.at(clip, time);
        return a.at(clip, time).reduce((most, vertex, i) => Math.max(most, vertex.distanceTo(theirs[i])), 0);
    };
    const errors = a.clips.flatMap((clip, index) => {
        const keys = clip.tracks.reduce((most, track) => (track.times.length > most.length ? track.times : most), []);
        const times = Array.from({ length: looks }, (_, i) => [keys[Math.floor(((i + 0.5) / looks) * keys.length)], ((i + 0.382) / looks) * clip.duration]);
        return [...times.flat(), ...(also?.clip === clip.name ? [also.time] : [])].map((time) => apart(index, time));
    });
    return Math.max(...errors);
}

for (const [name, tolerance, looks] of [
    ["Knight.glb", 0.001, 3],
    ["Fox.glb", 0.1, 40],
    ["CesiumMan.gltf", 0.001, 60],
    ["AnimatedMorphCube.gltf", 0.001, 300],
    ["01_cs_morph.gltf", 0.001, 300],
]) {
    test(`no vertex of ${name} strays past a bake's tolerance in three.js`, needsCorpus, async () => {
        const report = animstep("bake", named(name), "--tolerance", String(tolerance), "--value-tolerance", "1", "-o", temporary("baked.glb"));
        const seen = await largestInThree(named(name), temporary("baked.glb"), looks);
        assert.ok(report.surface_error <= tolerance);
        assert.ok(seen <= report.surface_error + tolerance / 50, `three.js shows ${seen}, and the bake reports ${report.surface_error}`);
        assert.ok(seen >= report.surface_error / 2, `three.js shows only ${seen} of ${report.surface_error}`);
    });
}

test("swapped joints in Fox's skin measure what three.js shows", needsCorpus, async () => {
    const mangled = await transformed(named("Fox.glb"), temporary("mangled.glb"), swapJoints(8, 15));
    const report = animstep("diff", named("Fox.glb"), mangled);
    assert.equal(report.max_error, 0);
    assert.match(report.changes[0].message, /joint order/);
    const worst = report.changes.reduce((a, b) => (b.size > a.size ? b : a));
    assert.ok(Math.abs((await largestInThree(named("Fox.glb"), mangled, 40, worst)) / report.surface_error - 1) < 1e-3);
});

for (const file of ["arm-weights-changed", "arm-bind-moved", "face-target-scaled", "face-targets-swapped"]) {
    test(`${file} measures what three.js shows, and still does once it is quantised and reordered`, async () => {
        const [before, after] = [file.split("-")[0], file].map((name) => join(root, `tests/faults/surface/${name}.gltf`));
        const report = animstep("diff", before, after);
        assert.ok(Math.abs((await largestInThree(before, after, 50, report.changes[0])) - report.surface_error) < 1e-4);
        const packed = await transformed(after, temporary("packed.glb"), meshopt({ encoder: MeshoptEncoder, level: "medium" }));
        assert.ok(Math.abs(animstep("diff", before, packed).surface_error - report.surface_error) < 0.01);
    });
}

function gltfpack(source, path) {
    assert.equal(spawnSync("gltfpack", ["-kn", "-i", source, "-o", path]).status, 0);
    return path;
}

for (const [name, pack] of Object.entries({
    gltfpack,
    quantize: (source, path) => transformed(source, path, quantize()),
    draco: (source, path) => transformed(source, path, draco()),
    "splitting and reordering": (source, path) => transformed(source, path, unweld(), weld(), reorder({ encoder: MeshoptEncoder })),
})) {
    test(`Knight is the same after ${name}, and a fault in its skin still shows`, needsCorpus, async () => {
        const clean = animstep("diff", named("Knight.glb"), await pack(named("Knight.glb"), temporary("packed.glb")), "--tolerance", "5mm");
        assert.deepEqual([clean.same, clean.changes, clean.not_checked], [true, [], []]);
        const mangled = await transformed(named("Knight.glb"), temporary("mangled.glb"), swapJoints(4, 9));
        const plain = animstep("diff", named("Knight.glb"), mangled, "--tolerance", "5mm");
        const packed = animstep("diff", named("Knight.glb"), await pack(mangled, temporary("packed.glb")), "--tolerance", "5mm");
        assert.ok(plain.surface_error > 0.1);
        assert.ok(Math.abs(packed.surface_error - plain.surface_error) < 0.02, `${packed.surface_error} against ${plain.surface_error}`);
    });
}

for (const [name, source] of Object.entries({
    "a published file": () => named("bath_day.glb"),
    "a skin of floats": () => transformed(named("CesiumMan.gltf"), temporary("floats.glb"), draco()),
    "a skin of normalised integers": () => transformed(named("CesiumMan.gltf"), temporary("integers.glb"), quantize(), draco()),
})) {
    test(`the Draco data of ${name} gives the very vertices that Draco's WebAssembly decoder does`, needsCorpus, async () => {
        const packed = await source();
        const vertices = (path) => animstep("sample", path, "--at", "1", "--vertices").samples[0].entities.flatMap((entity) => entity.vertices ?? []);
        const [ours, theirs] = [vertices(packed), vertices(await transformed(packed, temporary("plain.glb"), unpack))];
        assert.ok(theirs.length > 1000);
        assert.equal(ours.length, theirs.length);
        ours.forEach((vertex, i) => assert.deepEqual(vertex, theirs[i], `vertex ${i}`));
    });
}
