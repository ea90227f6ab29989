// Khronos's validator and three.js, as judges of a glTF file.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { GLTFAnimationPointerExtension } from "@needle-tools/three-animation-pointer";
import validator from "gltf-validator";
import { Group } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

globalThis.self = globalThis;
globalThis.ProgressEvent ??= class extends Event {};

export async function errorCodes(path) {
    const report = await validator.validateBytes(new Uint8Array(readFileSync(path)), {
        maxIssues: 0,
        externalResourceFunction: async (uri) => new Uint8Array(readFileSync(join(dirname(path), decodeURIComponent(uri)))),
    });
    return new Set(report.issues.messages.filter((issue) => issue.severity === 0).map((issue) => issue.code));
}

/** Poses need neither textures nor Draco meshes, and Node can decode neither. */
export function loadInThree(path) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).setDRACOLoader({ preload() {} });
    loader.register((parser) => new GLTFAnimationPointerExtension(parser));
    loader.register((parser) => {
        parser.loadTexture = async () => null;
        if (parser.json.extensionsUsed?.includes("KHR_draco_mesh_compression")) parser.loadMesh = async () => new Group();
        return { name: "poses_only" };
    });
    return loader.parseAsync(new Uint8Array(readFileSync(path)).buffer, "");
}
