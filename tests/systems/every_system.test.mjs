// What another system writes and says is, byte for byte, what this one does.
import assert from "node:assert/strict";
import { test } from "node:test";

import { clip, Folder } from "./support.mjs";

/** Runs each command with both builds, each in a folder of its own. */
function sameOnBoth(prepare, commands) {
    const [ours, theirs] = [new Folder(), new Folder()];
    [ours, theirs].forEach(prepare);
    for (const [line, code] of commands) {
        const [expected, actual] = [ours.here(line.split(" "), code), theirs.there(line.split(" "), code)];
        assert.deepEqual([actual.stdout, actual.stderr], [expected.stdout, expected.stderr], line);
    }
    assert.deepEqual(theirs.files(), ours.files());
    return theirs;
}

function project(folder) {
    for (const name of ["door.yaml", "fbx/arm.fbx", "unity", "godot"]) folder.copy(`fixtures/${name}`, `clips/${name}`);
    folder.copy("tests/faults/surface/arm.gltf", "clips/arm.gltf");
    folder.copy("tests/released/0.1.0/clips/arm.bvh", "clips/arm.bvh");
    folder.write("clips/走る/übung.yaml", clip("прыжок"));
    folder.write(
        "animstep.yaml",
        `goldens: kept/goldens
cases:
  - {inputs: ["clips/**/*.fbx", "clips/*.gltf", "clips/*.bvh", "clips/*/*.yaml", "clips/**/*.anim", "clips/**/*.tscn"]}
  - {inputs: clips/door.yaml, strip: {count: 2}}
`,
    );
}

test("each command gives the same files, text and JSON", () => {
    sameOnBoth(
        (folder) => {
            for (const name of ["walk.yaml", "limp.yaml", "door.yaml", "stutter.csv", "fbx/arm.fbx"])
                folder.copy(`fixtures/${name}`, `in/${name}`);
            for (const name of ["arm", "arm-weights-changed"]) folder.copy(`tests/faults/surface/${name}.gltf`, `in/${name}.gltf`);
        },
        [
            ["bake in/door.yaml --tolerance 5cm --compress -o out/door.glb --depfile out/door.d", 0],
            ["inspect out/door.glb --json", 0],
            ["bake in/fbx/arm.fbx -o out/arm.glb", 0],
            ["diff in/arm.gltf in/arm-weights-changed.gltf --json", 1],
            ["lint in/limp.yaml --strict --json", 1],
            ["check in/door.yaml --trace in/stutter.csv --json", 0],
            ["simulate --trace in/stutter.csv --clock all", 0],
            ["strip in/walk.yaml --count 2 -o out/walk.png", 0],
            ["inspect in/missing.glb", 2],
        ],
    );
});

test("goldens are the same, and an update on either system leaves the other's alone", () => {
    const theirs = sameOnBoth(project, [["test --update --no-cache --json", 0]]);
    const before = theirs.files("kept");
    assert.ok("goldens/clips/走る/übung.yaml/прыжок.json" in before && "goldens/clips/arm.gltf/@surface.json" in before);
    theirs.here(["test", "--update", "--prune"]);
    theirs.there(["test", "--update", "--prune"]);
    assert.deepEqual(theirs.files("kept"), before);
    theirs.write("clips/走る/übung.yaml", clip("прыжок", 2));
    const changed = ["test", "--no-cache", "--filter", "*bung*", "--json"];
    // The commands that a report suggests are quoted for the system's own shell.
    const unquoted = ({ stdout }) => stdout.replaceAll('\\"', "'");
    assert.equal(unquoted(theirs.there(changed, 1)), unquoted(theirs.here(changed, 1)));
});

test("a checkout with CRLF passes, untouched by an update", () => {
    const folder = new Folder();
    project(folder);
    folder.here(["test", "--update", "--no-cache"]);
    const git = (...words) => folder.start("git", ["-c", "core.autocrlf=true", "-c", "core.safecrlf=false", ...words]);
    git("init", "-q");
    git("add", ".");
    git("checkout-index", "-a", "--prefix=checkout/");
    const before = folder.files("checkout");
    for (const name of ["kept/goldens/clips/arm.gltf/@surface.json", "kept/goldens/.suites", "clips/door.yaml"])
        assert.match(before[name], /\r\n$/, name);
    folder.there(["test", "checkout", "--no-cache"]);
    folder.there(["test", "checkout", "--update", "--prune", "--no-cache"]);
    assert.deepEqual(folder.files("checkout"), before);
});

test("no golden has a name that Windows reserves, or that differs from another only by case", () => {
    const names = ["CON", "nul.take", "aux .1", "COM¹", "CONOUT$", "a:b?", "end.", "Walk", "walk"];
    const times = { bufferView: 0, componentType: 5126, count: 1, type: "SCALAR", min: [0], max: [0] };
    const gltf = {
        asset: { version: "2.0" },
        nodes: [{ name: "box" }],
        buffers: [{ byteLength: 12, uri: `data:application/octet-stream;base64,${Buffer.alloc(12).toString("base64")}` }],
        bufferViews: [{ buffer: 0, byteLength: 12 }],
        accessors: [times, { bufferView: 0, componentType: 5126, count: 1, type: "VEC3" }],
        animations: names.map((name) => ({
            name,
            samplers: [{ input: 0, output: 1 }],
            channels: [{ sampler: 0, target: { node: 0, path: "translation" } }],
        })),
    };
    const prepare = (folder) => {
        folder.write("takes.gltf", JSON.stringify(gltf));
        folder.write("animstep.yaml", "cases: [{inputs: takes.gltf}]");
    };
    const folder = sameOnBoth(prepare, [["test --update --no-cache", 0]]);
    const safe = ["%43ON", "%6Eul.take", "%61ux .1", "%43OM¹", "%43ONOUT$", "a%3Ab%3F", "end%2E", "Walk", "walk@2"];
    assert.deepEqual(Object.keys(folder.files("goldens/takes.gltf")), safe.map((name) => `${name}.json`).sort());
});

test("a pattern may have backslashes, and has to spell a name as the file does", () => {
    const prepare = (folder) => {
        folder.write("art/hero/run.yaml", clip("run"));
        folder.write("animstep.yaml", String.raw`{goldens: 'kept\goldens', cases: [{inputs: 'art\**\*.yaml'}]}`);
        folder.write("shouted.yaml", "cases: [{inputs: art/HERO/run.yaml}]");
    };
    const folder = sameOnBoth(prepare, [
        ["test --update --no-cache", 0],
        ["test shouted.yaml", 2],
    ]);
    assert.deepEqual(Object.keys(folder.files("kept/goldens/art")), ["hero/run.yaml/run.json"]);
});

test("a Draco mesh decodes to the same vertices", { skip: !process.env.ANIMSTEP_CORPUS }, () => {
    const folder = new Folder();
    const words = ["sample", `${process.env.ANIMSTEP_CORPUS}/clips/bath_day.glb`, "--at", "1", "--vertices", "--json"];
    assert.ok(folder.there(words).stdout === folder.here(words).stdout);
});
