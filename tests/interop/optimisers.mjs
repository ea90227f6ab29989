// Files as optimisers and faulty exporters leave them, made with glTF-Transform.
import { NodeIO } from "@gltf-transform/core";
import { ALL_EXTENSIONS } from "@gltf-transform/extensions";
import draco3d from "draco3dgltf";
import { MeshoptDecoder, MeshoptEncoder } from "meshoptimizer";

const io = new NodeIO().registerExtensions(ALL_EXTENSIONS).registerDependencies({
    "draco3d.decoder": await draco3d.createDecoderModule(),
    "draco3d.encoder": await draco3d.createEncoderModule(),
    "meshopt.decoder": MeshoptDecoder,
    "meshopt.encoder": MeshoptEncoder,
});

/** Writes `source` to `path` after these transforms, and returns `path`. */
export async function transformed(source, path, ...transforms) {
    const document = await io.read(source);
    document.getLogger().verbosity = 4;
    await io.write(path, await document.transform(...transforms));
    return path;
}

/** Has a file written as its decoders read it, with plain accessors. */
export const unpack = (document) => {
    for (const extension of document.getRoot().listExtensionsUsed()) {
        if (extension.extensionName === "KHR_draco_mesh_compression") extension.dispose();
    }
};

/** The same skin, with two entries of its joint list exchanged. */
export const swapJoints = (first, second) => (document) => {
    const skin = document.getRoot().listSkins()[0];
    const joints = skin.listJoints();
    joints.forEach((joint) => skin.removeJoint(joint));
    [joints[first], joints[second]] = [joints[second], joints[first]];
    joints.forEach((joint) => skin.addJoint(joint));
};
