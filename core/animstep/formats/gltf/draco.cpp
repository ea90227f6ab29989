#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/decode.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draco.hpp>

namespace animstep {
namespace {

/// Attributes come as the integers that are stored. Draco would scale them with a fused multiply-add wherever its
/// compiler chose one, as Debian's does on Arm, and the vertices would differ between machines.
std::unique_ptr<draco::Mesh> decode_unscaled(std::string_view bytes, const Node& packing) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    draco::Decoder decoder;
    using Kind = draco::GeometryAttribute;
    // Not normals, which are stored in two numbers and never used here.
    for (const Kind::Type kind : {Kind::POSITION, Kind::COLOR, Kind::TEX_COORD, Kind::GENERIC})
        decoder.SetSkipAttributeTransform(kind);
    auto decoded = decoder.DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        packing.fail("the Draco data can't be decoded: {}", printable(decoded.status().error_msg_string()));
    return std::move(decoded).value();
}

/// Turns an attribute's stored numbers into those that its accessor stands for.
void scale(std::vector<float>& values, const draco::PointAttribute& attribute, const Node& accessor) {
    if (draco::AttributeQuantizationTransform grid; grid.InitFromAttribute(attribute)) {
        const float step = grid.range() / static_cast<float>((1U << grid.quantization_bits()) - 1);
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = values[i] * step + grid.min_values()[i % attribute.num_components()];
    } else if (draco::IsDataTypeIntegral(attribute.data_type()) && !attribute.normalized()) {
        normalize_as(accessor, values);
    }
}

}  // namespace

std::optional<Node> draco_packing(GltfFile& file, const Node& primitive) {
    const auto packing = extension(primitive, "KHR_draco_mesh_compression");
    const bool packed =
        packing && !file.item(primitive.at("attributes").at("POSITION"), "accessors").find("bufferView");
    return packed ? packing : std::nullopt;
}

DracoMesh decode_draco(GltfFile& file, const Node& primitive, const Node& packing) {
    const std::unique_ptr<draco::Mesh> mesh = decode_unscaled(file.view_bytes(packing.at("bufferView")), packing);
    DracoMesh result;
    file.spend(packing, std::size_t{3} * mesh->num_faces());
    for (draco::FaceIndex face(0); face < mesh->num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh->face(face)) result.indices.push_back(corner.value());
    }
    for (const auto& [name, id] : packing.at("attributes").members()) {
        const draco::PointAttribute* attribute = mesh->GetAttributeByUniqueId(id.integer(0, largest_gltf_size - 1));
        const Node accessor = file.item(primitive.at("attributes").at(name.text()), "accessors");
        const std::size_t lanes = component_count(accessor);
        if (attribute == nullptr || attribute->num_components() != lanes)
            id.fail("the Draco data has no such attribute");
        file.spend(accessor, lanes * mesh->num_points());
        std::vector<float>& values = result.attributes[name.string()] = std::vector<float>(lanes * mesh->num_points());
        for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
            if (!attribute->ConvertValue<float>(attribute->mapped_index(point), &values[lanes * point.value()]))
                id.fail("the Draco data is damaged");
        }
        scale(values, *attribute, accessor);
        const auto usable = [](float value) { return std::abs(value) <= static_cast<float>(limits::magnitude); };
        if (!std::ranges::all_of(values, usable)) id.fail("the Draco data has a number that isn't finite");
    }
    return result;
}

}  // namespace animstep
