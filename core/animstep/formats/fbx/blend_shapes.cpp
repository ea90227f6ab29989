#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/scene.hpp>
#include <numeric>

namespace animstep::fbx {
namespace {

BlendChannel read_channel(const Scene& scene, const Object& object) {
    const Record* percent = object.record->child("DeformPercent");
    BlendChannel channel{{&object, "DeformPercent"}, percent != nullptr ? scene.file.real(*percent, 0) : 0};
    scene.file.keys().spend(1 + object.sources.size());
    const std::vector<const Object*> shapes = object.sources_of("Geometry", "Shape");
    // Blender has no in-betweens, and keeps a weight for each vertex in this array.
    std::vector<double> full =
        scene.settings.by_blender ? std::vector<double>() : scene.file.reals(*object.record, "FullWeights");
    full.resize(shapes.size(), 100);
    std::vector<std::size_t> order(shapes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t shape) { return full[shape]; });
    for (const std::size_t shape : order) {
        channel.shapes.push_back(shapes[shape]->record);
        channel.full_at.push_back(full[shape] / 100);
    }
    return channel;
}

}  // namespace

std::vector<BlendChannel> read_blend_channels(const Scene& scene, const Object& mesh, const Object& model) {
    std::vector<BlendChannel> channels;
    scene.file.numbers().spend(mesh.sources.size() + mesh.record->extent);
    for (const Object* deformer : mesh.sources_of("Deformer", "BlendShape")) {
        for (const Object* channel : deformer->sources_of("Deformer", "BlendShapeChannel"))
            channels.push_back(read_channel(scene, *channel));
    }
    // Before 7.2 the shapes lie inside the mesh, and each weight is a property of that name.
    for (const Record* shape : mesh.record->children()) {
        if (shape->name != "Shape") continue;
        const Object* owner = mesh.properties.find(shape->text(0)) != nullptr ? &mesh : &model;
        channels.push_back({{owner, shape->text(0)}, 0, {shape}, {1}});
    }
    scene.file.keys().spend(channels.size() * scene.takes.size());
    std::size_t shapes = 0;
    for (const BlendChannel& channel : channels) shapes += std::max<std::size_t>(channel.shapes.size(), 1);
    if (shapes > limits::morph_targets)
        fail("{} has more blend shapes than the limit of {}", quote(model.name), limits::morph_targets);
    return channels;
}

std::vector<MorphStage> stages_of(std::span<const BlendChannel> channels) {
    const auto is_plain = [](const BlendChannel& channel) { return channel.full_at == std::vector{1.0}; };
    if (std::ranges::all_of(channels, is_plain)) return {};
    std::vector<MorphStage> stages;
    for (std::uint32_t weight = 0; weight < channels.size(); ++weight) {
        if (channels[weight].shapes.empty()) stages.push_back({weight, 1});
        for (const double full_at : channels[weight].full_at) stages.push_back({weight, static_cast<float>(full_at)});
    }
    return stages;
}

}  // namespace animstep::fbx
