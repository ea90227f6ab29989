import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import validator from "gltf-validator";
import { AnimationMixer, LoopOnce, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { animstep, fixtures, onPath, scratch } from "./support.mjs";

const folder = process.env.ANIMSTEP_CORPUS && join(process.env.ANIMSTEP_CORPUS, "fbx");
const exported = !folder ? [] : readdirSync(folder).filter((name) => /_7\d00_.*\.fbx$/.test(name));
const arm = join(fixtures, "fbx/arm.fbx");
const baked = join(scratch, "baked.glb");

for (const source of [arm, ...exported.map((name) => join(folder, name))]) {
    test(`a bake of ${basename(source)} is valid glTF, and the same as its source`, async () => {
        assert.ok(animstep("bake", source, "-o", baked).ok);
        const report = await validator.validateBytes(new Uint8Array(readFileSync(baked)), { maxIssues: 0 });
        assert.deepEqual(report.issues.messages.filter((issue) => issue.severity === 0), []);
        assert.deepEqual(animstep("diff", source, baked, "--tolerance", "0.1mm").changes, []);
    });
}

test("three.js skins and morphs a baked FBX as animstep does the FBX, in metres with Y up", async () => {
    animstep("bake", arm, "-o", baked);
    const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(baked)).buffer, "");
    const mixer = new AnimationMixer(gltf.scene);
    for (const clip of gltf.animations) {
        mixer.stopAllAction().clipAction(clip).setLoop(LoopOnce, 1).play();
        for (const time of [0.07, 0.29, 0.48]) {
            mixer.setTime(time);
            gltf.scene.updateMatrixWorld(true);
            const { entities } = animstep("sample", arm, "--clip", clip.name, "--at", String(time), "--vertices").samples[0];
            for (const name of ["sleeve", "wand"]) {
                const mesh = gltf.scene.getObjectByName(name);
                entities.find((entity) => entity.name === name).vertices.forEach(([x, y, z], index) => {
                    const shown = mesh.localToWorld(mesh.getVertexPosition(index, new Vector3()));
                    assert.ok(shown.distanceTo(new Vector3(x, z, -y).divideScalar(100)) < 1e-4, `${name} ${index} at ${time}`);
                });
            }
        }
    }
});

const skip = !(folder && onPath("blender")) && "this needs Blender and ANIMSTEP_CORPUS";
test("Blender's glTF of a character has the FBX's poses and surface on every frame", { skip }, () => {
    const source = join(folder, "maya_kenney_character_7700_binary.fbx");
    const output = join(scratch, "blender.glb");
    const script = `import bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.fbx(filepath=${JSON.stringify(source)}, anim_offset=0)
bpy.ops.export_scene.gltf(filepath=${JSON.stringify(output)}, export_all_influences=True)`;
    assert.equal(spawnSync("blender", ["--background", "--python-exit-code", "1", "--python-expr", script]).status, 0);
    // Blender ends the clip at its last key, four frames before the take ends.
    assert.deepEqual(animstep("diff", source, output, "--rate", "24").changes.map((change) => change.kind), ["duration"]);
});
