#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/gltf/accessor.hpp>
#include <cmath>
#include <cstring>
#include <limits>

namespace animstep {
namespace {

/// Calls `use` with a zero of the C++ type that the object's `componentType` names.
template <class Use>
auto with_component_type(const Node& object, const Use& use) {
    const Node type = object.at("componentType");
    switch (type.integer(0, largest_gltf_size)) {
        case 5120:
            return use(std::int8_t{});
        case 5121:
            return use(std::uint8_t{});
        case 5122:
            return use(std::int16_t{});
        case 5123:
            return use(std::uint16_t{});
        case 5125:
            return use(std::uint32_t{});
        case gltf_float:
            return use(float{});
        default:
            type.fail("{} is not a component type", type.text());
    }
}

struct Layout {
    std::size_t count = 0;
    std::size_t components = 0;
    bool normalized = false;
};

template <class Out, class Stored>
Out convert(Stored value, bool normalized) {
    if constexpr (std::is_floating_point_v<Out> && std::is_integral_v<Stored>) {
        if (normalized)
            return std::max(static_cast<float>(value) / static_cast<float>(std::numeric_limits<Stored>::max()), -1.0F);
    }
    return static_cast<Out>(value);
}

/// `range` has the buffer view and offset, and `typed` the component type; they differ for sparse values.
template <class Out>
std::vector<Out> read_elements(GltfFile& file, const Node& range, const Node& typed, const Layout& layout) {
    const std::string_view bytes = file.view_bytes(range.at("bufferView"));
    const std::size_t offset = size_field(range, "byteOffset");
    const std::size_t declared_stride = size_field(file.item(range.at("bufferView"), "bufferViews"), "byteStride");
    return with_component_type(typed, [&]<class Stored>(Stored) {
        if (std::is_integral_v<Out> && !std::is_unsigned_v<Stored>) typed.fail("indices must be unsigned integers");
        const std::size_t size = layout.components * sizeof(Stored);
        const std::size_t stride = declared_stride == 0 ? size : declared_stride;
        if (stride < size || stride > 256) range.fail("a stride of {} doesn't suit elements of {} bytes", stride, size);
        if (offset + (layout.count - 1) * stride + size > bytes.size()) {
            range.fail("{} elements from byte {} run past the end of a buffer view of {} bytes", layout.count, offset,
                       bytes.size());
        }
        std::vector<Out> values(layout.count * layout.components);
        if (std::is_same_v<Out, Stored> && stride == size) {
            std::memcpy(values.data(), &bytes[offset], layout.count * size);
            return values;
        }
        for (std::size_t element = 0; element < layout.count; ++element) {
            for (std::size_t i = 0; i < layout.components; ++i) {
                Stored value{};
                std::memcpy(&value, &bytes[offset + element * stride + i * sizeof value], sizeof value);
                values[element * layout.components + i] = convert<Out>(value, layout.normalized);
            }
        }
        return values;
    });
}

template <class Out>
std::vector<Out> read_accessor(GltfFile& file, const Node& reference, std::size_t components) {
    const Node accessor = file.item(reference, "accessors");
    const auto normalized = accessor.find("normalized");
    const Layout layout{static_cast<std::size_t>(accessor.at("count").integer(1, largest_gltf_size)),
                        component_count(accessor), normalized && normalized->boolean()};
    if (layout.count > limits::keys)
        accessor.at("count").fail("{} elements are more than the limit of {}", layout.count, limits::keys);
    if (layout.components != components) {
        reference.fail("the accessor is {}, where {} an element are needed", accessor.at("type").text(),
                       counted(components, "number"));
    }
    file.spend(accessor, layout.count * components);
    std::vector<Out> values = accessor.find("bufferView") ? read_elements<Out>(file, accessor, accessor, layout)
                                                          : std::vector<Out>(layout.count * components);
    if (const auto sparse = accessor.find("sparse")) {
        const auto count =
            static_cast<std::size_t>(sparse->at("count").integer(1, static_cast<std::int64_t>(layout.count)));
        const auto places =
            read_elements<std::uint32_t>(file, sparse->at("indices"), sparse->at("indices"), {count, 1});
        const auto changed =
            read_elements<Out>(file, sparse->at("values"), accessor, {count, components, layout.normalized});
        for (std::size_t i = 0; i < count; ++i) {
            if (places[i] >= layout.count)
                sparse->fail("index {} is out of range: the accessor has {} elements", places[i], layout.count);
            std::copy_n(&changed[i * components], components, &values[places[i] * components]);
        }
    }
    return values;
}

}  // namespace

std::size_t component_count(const Node& accessor) {
    constexpr std::array<Named<std::size_t>, 7> types{
        {{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT2", 4}, {"MAT3", 9}, {"MAT4", 16}}};
    return accessor.at("type").as([&](std::string_view name) { return choose("accessor type", name, types); });
}

std::size_t element_bytes(const Node& accessor) {
    return component_count(accessor) * with_component_type(accessor, [](auto zero) { return sizeof zero; });
}

std::vector<float> read_floats(GltfFile& file, const Node& reference, std::size_t components) {
    std::vector<float> values = read_accessor<float>(file, reference, components);
    const auto unusable = [](float value) { return !(std::abs(value) <= static_cast<float>(limits::magnitude)); };
    if (std::ranges::count_if(values, unusable) == 0) return values;  // counting vectorises, and finding doesn't
    const auto bad = std::ranges::find_if(values, unusable);
    file.item(reference, "accessors")
        .fail("element {} is {}; fix it in the exporter", static_cast<std::size_t>(bad - values.begin()) / components,
              std::isnan(*bad)   ? "NaN"
              : std::isinf(*bad) ? "infinite"
                                 : "beyond the limit of 1e15");
}

std::vector<std::uint32_t> read_indices(GltfFile& file, const Node& reference, std::size_t components) {
    return read_accessor<std::uint32_t>(file, reference, components);
}

void normalize_as(const Node& accessor, std::span<float> values) {
    const auto normalized = accessor.find("normalized");
    if (!normalized || !normalized->boolean()) return;
    const float largest = with_component_type(accessor, []<class Stored>(Stored) {
        return std::is_integral_v<Stored> ? static_cast<float>(std::numeric_limits<Stored>::max()) : 1.0F;
    });
    for (float& value : values) value = std::max(value / largest, -1.0F);
}

}  // namespace animstep
