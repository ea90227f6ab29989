#include <draco/compression/decode.h>

#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <animstep/formats/gltf/draco.hpp>

namespace animstep {

DracoMesh decode_draco(GltfFile& file, const Node& primitive, const Node& packing) {
    const std::string_view bytes = file.view_bytes(packing.at("bufferView"));
    draco::DecoderBuffer buffer;
    buffer.Init(bytes.data(), bytes.size());
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    if (!decoded.ok())
        packing.fail("the Draco data can't be decoded: {}", printable(decoded.status().error_msg_string()));
    const std::unique_ptr<draco::Mesh> mesh = std::move(decoded).value();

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
        // Encoders don't always copy the accessor's `normalized` into the attribute.
        const bool unscaled = accessor.find("normalized") && accessor.at("normalized").boolean() &&
                              !attribute->normalized() && draco::IsDataTypeIntegral(attribute->data_type());
        const bool is_signed = attribute->data_type() == draco::DT_INT8 || attribute->data_type() == draco::DT_INT16;
        const auto largest =
            static_cast<float>((std::uint64_t{1} << (8 * std::min(4, draco::DataTypeLength(attribute->data_type())) -
                                                     (is_signed ? 1 : 0))) -
                               1);
        file.spend(accessor, lanes * mesh->num_points());
        std::vector<float>& values = result.attributes[name.string()] = std::vector<float>(lanes * mesh->num_points());
        for (draco::PointIndex point(0); point < mesh->num_points(); ++point) {
            if (!attribute->ConvertValue<float>(attribute->mapped_index(point), &values[lanes * point.value()]))
                id.fail("the Draco data is damaged");
        }
        for (float& value : values) {
            if (!(std::abs(value) <= static_cast<float>(limits::magnitude)))
                id.fail("the Draco data has a number that isn't finite");
            if (unscaled) value = std::max(value / largest, -1.0F);
        }
    }
    return result;
}

}  // namespace animstep
