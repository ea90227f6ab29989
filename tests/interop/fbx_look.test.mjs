// How a baked FBX looks, as Khronos's validator and three.js see it.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { NodeIO } from "@gltf-transform/core";
import { Triangle, Vector3 } from "three";
import { errorCodes, loadInThree } from "./players.mjs";
import { animstep, root, scratch } from "./support.mjs";

/** Two squares that meet at a sharp edge: a red one that faces +Z, and a blue one that faces +X. */
const sign = readFileSync(join(root, "tests/faults/bake/sign.fbx"), "utf8");

/** One orange pixel. */
const targa = Buffer.from([0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 0, 128, 255]);

/** @param {[string | RegExp, string][]} edits */
async function bakedSign(...edits) {
    const [source, baked] = [join(scratch, "sign.fbx"), join(scratch, "sign.glb")];
    writeFileSync(source, edits.reduce((text, [from, to]) => text.replace(from, to), sign));
    assert.ok(animstep("bake", source, "-o", baked).ok);
    assert.deepEqual([...(await errorCodes(baked))], []);
    assert.deepEqual(animstep("diff", source, baked).changes, []);
    const meshes = (await loadInThree(baked)).scene.getObjectsByProperty("isMesh", true);
    return { meshes, baked };
}

const rows = (mesh, name) => {
    const { array, itemSize, count } = mesh.geometry.attributes[name];
    return Array.from({ length: count }, (_, i) => [...array.slice(i * itemSize, (i + 1) * itemSize)].map((x) => Number(x.toFixed(2)) + 0));
};

/** @type {(fields: string, slot: string) => [string, string][]} */
const withTexture = (fields, slot) => [
    ["\tAnimationStack:", `${fields}\n\tAnimationStack:`],
    ['\tC: "OO",21,20', `\tC: "OP",30,12, "${slot}"\n\tC: "OO",31,30\n\tC: "OO",21,20`],
];

test("each square keeps its colour, its normal and its UVs", async () => {
    const [red, blue] = (await bakedSign()).meshes;
    assert.deepEqual([red.material.color.toArray(), blue.material.color.toArray()], [[1, 0, 0], [0, 0, 1]]);
    assert.equal(red.material.metalness, 0);
    assert.deepEqual(rows(red, "normal"), Array(4).fill([0, 0, 1]));
    assert.deepEqual(rows(blue, "normal"), Array(4).fill([1, 0, 0]));
    assert.deepEqual(rows(red, "position"), [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]);
    assert.deepEqual(rows(red, "uv"), [[0, 1], [0.25, 1], [0.25, 0.25], [0, 0.25]]);
});

test("vertex colours become linear, and normals turn with the file's axes", async () => {
    const layer = `LayerElementColor: 0 {
        MappingInformationType: "ByPolygon"
        ReferenceInformationType: "Direct"
        Colors: *8 {
            a: 1,0.5,0,1,0,0,0,1
        }
    }
    Layer: 0`;
    const [red] = (
        await bakedSign(
            ["Layer: 0", layer],
            ['"UpAxis", "int", "Integer", "",1', '"UpAxis", "int", "Integer", "",2'],
            ['"FrontAxis", "int", "Integer", "",2', '"FrontAxis", "int", "Integer", "",1'],
            ['"FrontAxisSign", "int", "Integer", "",1', '"FrontAxisSign", "int", "Integer", "",-1'],
        )
    ).meshes;
    assert.deepEqual(rows(red, "color"), Array(4).fill([1, 0.21, 0, 1]));
    red.updateWorldMatrix(true, false);
    assert.ok(new Vector3(...rows(red, "normal")[0]).transformDirection(red.matrixWorld).distanceTo(new Vector3(0, 1, 0)) < 1e-5);
});

test("a polygon that isn't convex covers its own area and no more", async () => {
    // A dart, whose second corner points inwards: a triangle of area 1 less one of 0.25.
    const [red] = (await bakedSign([/a: 0,0,0,100,0,0,100,100,0,0,100,0/, "a: 0,0,0,100,25,0,200,0,0,100,100,0"])).meshes;
    const corners = [...red.geometry.index.array].map((index) => new Vector3(...rows(red, "position")[index]));
    assert.equal(new Triangle(...corners.slice(0, 3)).getArea() + new Triangle(...corners.slice(3)).getArea(), 0.75);
});

test("a texture is found near the file or inside it, and becomes a PNG", async () => {
    mkdirSync(join(scratch, "textures"), { recursive: true });
    writeFileSync(join(scratch, "textures/paint.tga"), targa);
    const texture = (name) => `Texture: 30, "Texture::paint", "" {\n RelativeFilename: "C:\\art\\${name}"\n}\n`;
    const video = (name, content) => `Video: 31, "Video::paint", "Clip" {\n RelativeFilename: "C:\\art\\${name}"\n ${content}\n}`;
    const beside = texture("paint.tga") + video("paint.tga", "");
    const inside = texture("gone.tga") + video("gone.tga", `Content: , "${targa.toString("base64")}"`);
    for (const [fields, slot, getter] of [[beside, "DiffuseColor", "getBaseColorTexture"], [inside, "NormalMap", "getNormalTexture"]]) {
        const { baked } = await bakedSign(...withTexture(fields, slot));
        const picture = (await new NodeIO().read(baked)).getRoot().listMaterials()[0][getter]();
        assert.deepEqual([picture.getMimeType(), picture.getSize()], ["image/png", [1, 1]]);
    }
});

test("a texture that is missing is left out", async () => {
    const fields = 'Texture: 30, "Texture::paint", "" {\n RelativeFilename: "gone.png"\n}\nVideo: 31, "Video::paint", "Clip" {\n}';
    const { baked } = await bakedSign(...withTexture(fields, "DiffuseColor"));
    assert.deepEqual((await new NodeIO().read(baked)).getRoot().listTextures(), []);
});
