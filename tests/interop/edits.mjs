// What animators and exporters do to a glTF, done by a program that shares nothing with animstep.
import { NodeIO } from "@gltf-transform/core";
import { Quaternion, Vector3 } from "three";

/** @import {Accessor, Document} from "@gltf-transform/core" */
/** @typedef {(document: Document) => void} Edit */

/**
 * @param {string} from
 * @param {string} to
 * @param {Edit[]} edits
 */
export async function writeEdited(from, to, ...edits) {
    const io = new NodeIO();
    const document = await io.read(from);
    for (const edit of edits) edit(document);
    await io.write(to, document);
    return to;
}

/** @param {Document} document */
const channelsOf = (document) => document.getRoot().listAnimations().flatMap((animation) => animation.listChannels());

/**
 * A copy, since clips may share an accessor.
 * @param {Accessor | null | undefined} accessor
 * @param {(element: number[], index: number) => number[]} change
 */
function mapped(accessor, change) {
    if (!accessor) return null;
    return accessor.clone().setArray(new Float32Array(Array.from({ length: accessor.getCount() }, (_, i) => change(accessor.getElement(i, []), i)).flat()));
}

/** @type {(from: string, to: string) => Edit} */
export const renameJoint = (from, to) => (document) => document.getRoot().listNodes().find((node) => node.getName() === from)?.setName(to);

/** @type {(rename: (name: string) => string) => Edit} */
export const renameClips = (rename) => (document) => document.getRoot().listAnimations().forEach((clip) => clip.setName(rename(clip.getName())));

/** @type {(factor: number) => Edit} */
export const slow = (factor) => (document) => {
    for (const sampler of new Set(channelsOf(document).map((channel) => channel.getSampler()))) sampler?.setInput(mapped(sampler.getInput(), ([time]) => [time * factor]));
};

/** @type {(factor: number, turn?: [number, number, number, number]) => Edit} puts the scene under a new root */
export const wrap = (factor, turn = [0, 0, 0, 1]) => (document) => {
    const scene = document.getRoot().listScenes()[0];
    const root = document.createNode("export").setScale([factor, factor, factor]).setRotation(turn);
    for (const node of scene.listChildren()) root.addChild(node);
    scene.addChild(root);
};

/** @type {(joint: RegExp, degrees: (clip: number, key: number) => number) => Edit} about the joint's own X */
export const bend = (joint, degrees) => (document) => {
    for (const [clip, animation] of document.getRoot().listAnimations().entries()) {
        for (const channel of animation.listChannels()) {
            if (channel.getTargetPath() !== "rotation" || !joint.test(channel.getTargetNode()?.getName() ?? "")) continue;
            const turn = (/** @type {number} */ key) => new Quaternion().setFromAxisAngle(new Vector3(1, 0, 0), (degrees(clip, key) * Math.PI) / 180);
            const sampler = channel.getSampler();
            sampler?.setOutput(mapped(sampler.getOutput(), (lanes, key) => new Quaternion(...lanes).multiply(turn(key)).toArray()));
        }
    }
};

/** @type {(swell: number) => Edit} swells the first mesh along X by that share, and shuts it in a box called "shell" */
export const wrapInShell = (swell) => (document) => {
    const [mesh] = document.getRoot().listMeshes();
    for (const primitive of mesh.listPrimitives()) primitive.setAttribute("POSITION", mapped(primitive.getAttribute("POSITION"), ([x, y, z]) => [x * (1 + swell), y, z]));
    const accessor = () => document.createAccessor().setBuffer(document.getRoot().listBuffers()[0]);
    const corners = Array.from({ length: 8 }, (_, i) => [i & 1 ? 1.2 : -1.2, i & 2 ? 2.6 : -0.2, i & 4 ? 1.2 : -1.2]);
    const sides = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]];
    const box = document
        .createPrimitive()
        .setAttribute("POSITION", accessor().setType("VEC3").setArray(new Float32Array(corners.flat())))
        .setIndices(accessor().setArray(new Uint16Array(sides.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]))));
    document.getRoot().listScenes()[0].addChild(document.createNode("shell").setMesh(document.createMesh().addPrimitive(box)));
};
