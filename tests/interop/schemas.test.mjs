import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "yaml";
import { animstep, fixtures, root, scratch } from "./support.mjs";

const read = (path) => parse(readFileSync(path, "utf8"));
const schema = (name) => read(join(root, `schemas/${name}.schema.json`));
const [sequence, suite] = ["sequence", "suite"].map((name) => new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(schema(name)));

test("the fixtures and their bakes fit the schemas", () => {
    assert.ok(suite(read(join(fixtures, "animstep.yaml"))), JSON.stringify(suite.errors));
    assert.ok(sequence(read(join(fixtures, "machines/knight.yaml"))), JSON.stringify(sequence.errors));
    for (const name of readdirSync(fixtures).filter((file) => file.endsWith(".yaml") && file !== "animstep.yaml")) {
        animstep("bake", join(fixtures, name), "-o", join(scratch, "bake.json"));
        for (const path of [join(fixtures, name), join(scratch, "bake.json")]) {
            assert.ok(sequence(read(path)), `${name}: ${JSON.stringify(sequence.errors)}`);
        }
    }
});

test("a misspelt key fits neither", () => {
    assert.equal(sequence({ entities: [{ name: "a", postion: [0, 0] }] }), false);
    assert.equal(suite({ cases: [{ inputs: "a.glb", tolerence: 1 }] }), false);
});

test("the program knows every curve that the schema offers", () => {
    const keys = schema("sequence").definitions.curve.anyOf[0].enum.map((curve, time) => ({ time, value: 0, curve }));
    writeFileSync(join(scratch, "curves.json"), JSON.stringify({ tracks: [{ kind: "number", name: "v", keys }] }));
    assert.equal(animstep("inspect", join(scratch, "curves.json")).clips[0].keys, keys.length);
});
