import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { differences } from "./godot/compare.mjs";
import { scratch } from "./support.mjs";

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const pick = (...choices) => choices[Math.floor(random() * choices.length)];
const real = (least, most) => (least + random() * (most - least)).toFixed(3);
const reals = (count, least, most) => Array.from({ length: count }, () => real(least, most)).join(", ");
const easing = () => pick(1, 1, 0, 0.4, 2.5, -2, -0.6);

function quaternion() {
    const lanes = [random() - 0.5, random() - 0.5, random() - 0.5, random() + 0.2];
    return lanes.map((lane) => (lane / Math.hypot(...lanes)).toFixed(7)).join(", ");
}

/** Some start late, some end early, and some have keys past the clip's 2 s. */
function times() {
    const all = [pick(0, 0, 0.35)];
    for (let more = pick(0, 1, 2, 3, 5); more > 0; --more) all.push(Number((all.at(-1) + pick(0.25, 0.4, 0.55)).toFixed(2)));
    return all;
}

function valueKeys(value, updates = [0, 0, 0, 1, 3]) {
    const at = times();
    return `{\n"times": PoolRealArray( ${at} ),\n"transitions": PoolRealArray( ${at.map(easing)} ),
"update": ${pick(...updates)},\n"values": [ ${at.map(value).join(", ")} ]\n}`;
}

function bezierKeys() {
    const at = times();
    const key = () => [real(-5, 5), real(-0.2, -0.05), real(-2, 2), real(0.05, 0.2), real(-2, 2)];
    return `{\n"points": PoolRealArray( ${at.map(key)} ),\n"times": PoolRealArray( ${at} )\n}`;
}

function transformKeys() {
    const size = () => Array(3).fill(real(0.5, 2));
    return `PoolRealArray( ${times().map((time) => [time, easing(), reals(3, -2, 2), quaternion(), size()])} )`;
}

function animation(id) {
    const tracks = [
        ["value", "Flat:position", valueKeys(() => `Vector2( ${reals(2, -200, 200)} )`)],
        ["value", pick("Flat:rotation_degrees", "Flat:rotation"), valueKeys(() => real(-9, 9))],
        ["value", "Flat:scale:y", valueKeys(() => real(0.5, 2), [0])],
        ["value", "Flat:modulate", valueKeys(() => `Color( ${reals(4, 0, 1)} )`)],
        ["value", "Flat:z_index", valueKeys(() => Math.floor(random() * 20), [0, 1])],
        ["value", "Flat:visible", valueKeys(() => pick(true, false), [0, 1])],
        ["value", "Flat/Hitbox:monitoring", valueKeys(() => pick(true, false), [0, 1])],
        ["value", "Flat/Hitbox:transform", valueKeys(() => `Transform2D( ${pick("0, 2, -2, 0", "0.6, 0.8, -0.8, 0.6", "1, 0, 0, 1")}, ${reals(2, -9, 9)} )`, [0])],
        ["value", "Solid:rotation_degrees", valueKeys(() => `Vector3( ${reals(3, -200, 200)} )`, [0, 1])],
        ["bezier", "Solid:translation:x", bezierKeys()],
        ["bezier", "Solid:translation:z", bezierKeys()],
        ["bezier", "Solid/Tilted:rotation_degrees:y", bezierKeys()],
        ["transform", "Solid/Free", transformKeys()],
        ["transform", "Solid/Skeleton:hand", transformKeys()],
    ];
    const lines = tracks.map(([type, path, keys], index) =>
        [`type = "${type}"`, `path = NodePath("${path}")`, `interp = ${pick(0, 1, 1, 2, 2)}`, `loop_wrap = ${pick(true, true, false)}`, `keys = ${keys}`]
            .map((line) => `tracks/${index}/${line}\n`)
            .join(""),
    );
    return `[sub_resource type="Animation" id=${id}]\nlength = 2.0\nloop = ${pick(true, false)}\n${lines.join("")}\n`;
}

const ids = Array.from({ length: 40 }, (_, index) => index + 1);
const scene = `[gd_scene format=2]

${ids.map(animation).join("")}
[node name="Stage" type="Node"]

[node name="Flat" type="Node2D" parent="."]
position = Vector2( 30, -12 )
rotation = 0.5
scale = Vector2( 2, 3 )

[node name="Hitbox" type="Area2D" parent="Flat"]
monitoring = false

[node name="Solid" type="Spatial" parent="."]
transform = Transform( 0, 0, 2, 0, 2, 0, -2, 0, 0, 1, 2, 3 )

[node name="Tilted" type="Spatial" parent="Solid"]
transform = Transform( 0.36, 0.48, -0.8, -0.8, 0.6, 0, 0.48, 0.64, 0.6, 0, 1, 0 )

[node name="Free" type="Spatial" parent="Solid"]

[node name="Skeleton" type="Skeleton" parent="Solid"]
bones/0/name = "arm"
bones/0/parent = -1
bones/0/rest = Transform( 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0 )
bones/1/name = "hand"
bones/1/parent = 0
bones/1/rest = Transform( 1, 0, 0, 0, 0, -1, 0, 1, 0, 0.5, 0, 0 )

[node name="Player" type="AnimationPlayer" parent="."]
${ids.map((id) => `anims/clip${id} = SubResource( ${id} )`).join("\n")}
`;

test("seeded Godot 3 animations of every track type sample as the engine plays them", () => {
    const project = join(scratch, "godot");
    mkdirSync(project);
    writeFileSync(join(project, "project.godot"), "config_version=4\n");
    writeFileSync(join(project, "stage.tscn"), scene);
    const found = differences(project, "stage.tscn");
    assert.ok(found.length > 15000, `only ${found.length} comparisons`);
    assert.deepEqual(found.filter(({ error }) => !(error < 2e-4)).slice(0, 5), []);
});
