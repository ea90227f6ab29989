import { NodeIO } from "@gltf-transform/core";

/**
 * Dresses a character in a tube of 100,000 vertices, each skinned to its four nearest joints.
 * @param {string} source
 * @param {string} path
 */
export async function writeDenseCharacter(source, path) {
    const io = new NodeIO();
    const document = await io.read(source);
    const skin = document.getRoot().listSkins()[0];
    const places = skin.listJoints().map((joint) => joint.getWorldTranslation());
    const [rings, around] = [250, 400];
    /** @type {Record<"positions" | "joints" | "weights" | "corners", number[]>} */
    const { positions, joints, weights, corners } = { positions: [], joints: [], weights: [], corners: [] };
    for (let vertex = 0; vertex < rings * around; ++vertex) {
        const angle = (2 * Math.PI * vertex) / around;
        const [x, y, z] = [0.6 * Math.cos(angle), (2 * vertex) / (rings * around), 0.4 * Math.sin(angle)];
        const pulls = places.map((place, joint) => ({ joint, pull: 1 / (0.01 + Math.hypot(x - place[0], y - place[1], z - place[2])) }));
        const nearest = pulls.sort((a, b) => b.pull - a.pull).slice(0, 4);
        const total = nearest.reduce((sum, each) => sum + each.pull, 0);
        positions.push(x, y, z);
        joints.push(...nearest.map((each) => each.joint));
        weights.push(...nearest.map((each) => each.pull / total));
        if (vertex > around) corners.push(vertex, vertex - 1, vertex - around, vertex - 1, vertex - around - 1, vertex - around);
    }
    const accessor = () => document.createAccessor().setBuffer(document.getRoot().listBuffers()[0]);
    const tube = document
        .createPrimitive()
        .setIndices(accessor().setArray(new Uint32Array(corners)))
        .setAttribute("POSITION", accessor().setType("VEC3").setArray(new Float32Array(positions)))
        .setAttribute("JOINTS_0", accessor().setType("VEC4").setArray(new Uint8Array(joints)))
        .setAttribute("WEIGHTS_0", accessor().setType("VEC4").setArray(new Float32Array(weights)));
    document.getRoot().listScenes()[0].addChild(document.createNode("tube").setMesh(document.createMesh().addPrimitive(tube)).setSkin(skin));
    await io.write(path, document);
}
