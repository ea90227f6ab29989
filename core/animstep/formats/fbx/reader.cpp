// Reads FBX 7, binary or ASCII. Each take becomes a clip.
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/look.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <animstep/formats/readers.hpp>

namespace animstep {

bool is_fbx(std::string_view head, std::string_view /*bytes*/) {
    return head.starts_with("Kaydara FBX") || head.starts_with("; FBX") || head.starts_with("FBXHeaderExtension:") ||
           (head.starts_with(';') && contains(head, "FBXHeaderExtension:"));
}

std::vector<Time> read_fbx_takes(std::string&& bytes, const Reading& reading) {
    Asset& asset = reading.asset;
    const fbx::Scene scene(std::move(bytes), asset.file, asset.diagnostics);
    scene.file.keys().spend(4 * scene.takes.size() * scene.models.size());
    const Rig models = scene.entities;
    std::shared_ptr<Geometry> geometry;
    if (reading.options.meshes || reading.options.surfaces)
        geometry = std::make_shared<Geometry>(fbx::read_geometry(scene, reading.options.meshes));

    std::vector<Time> starts;
    for (const fbx::Take& take : scene.takes) {
        asset.clips.push_back({.name = take.name,
                               .timing = {take.duration},
                               .rate = reading.options.source_rate.value_or(scene.settings.rate),
                               .units = scene.settings.metres,
                               .up = scene.settings.up,
                               .entities = models,
                               .geometry = geometry,
                               .file = asset.file,
                               .index = starts.size()});
        starts.push_back(take.start);
    }
    std::vector<Sequence>& clips = asset.clips;
    std::vector<Entity> entities = fbx::add_transforms(scene, clips);
    fbx::add_rest_values(scene, entities);
    const Rig rig = std::move(entities);
    fbx::add_data(scene, clips);
    fbx::for_each_index(scene.file, clips.size(), [&](std::size_t index) {
        clips[index].entities = rig;
        fbx::add_values(scene, scene.takes[index], clips[index]);
        clips[index].not_checked = fbx::unevaluated(scene, scene.takes[index], clips[index]);
    });
    if (reading.options.meshes) fbx::add_looks(scene, reading.options, *geometry, asset.diagnostics);
    asset.fbx = std::make_shared<FbxOrigin>(fbx::origin_of(scene));
    return starts;
}

}  // namespace animstep
