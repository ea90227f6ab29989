#include <animstep/formats/gltf/json_text.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

void append_gltf_json(std::string& out, const GltfJson& value) {
    if (value.is_binary()) {
        out.append(reinterpret_cast<const char*>(value.get_binary().data()), value.get_binary().size());
    } else if (value.is_array()) {
        out += '[';
        for (const GltfJson& item : value) {
            append_gltf_json(out, item);
            out += ',';
        }
        if (!value.empty()) out.pop_back();
        out += ']';
    } else {
        out += value.dump();
    }
}

}  // namespace

JsonCopier::JsonCopier(std::string_view json) : json_(json), line_starts_{0} {
    while (json_.starts_with("\xEF\xBB\xBF")) json_.remove_prefix(3);
    for (std::size_t at = 0; (at = json_.find('\n', at)) != std::string_view::npos;) line_starts_.push_back(++at);
}

GltfJson JsonCopier::copy(const Node& node) const {
    const Location where = node.where();
    GltfJson value;
    nlohmann::detail::json_sax_dom_parser<GltfJson> builder(value);
    // Not strictly, so it stops at the value's end.
    GltfJson::sax_parse(json_.substr(line_starts_[where.line - 1] + where.column - 1), &builder,
                        GltfJson::input_format_t::json, false);
    return value;
}

GltfJson verbatim_json(std::string_view text) {
    return GltfJson::binary(std::vector<std::uint8_t>(text.begin(), text.end()));
}

std::string print_gltf_json(const GltfJson& root) {
    std::string out = "{";
    for (const auto& [key, value] : root.get_ref<const GltfJson::object_t&>()) {
        out.append(GltfJson(key).dump()).append(":");
        append_gltf_json(out, value);
        out += ',';
    }
    out.back() = '}';
    return out;
}

GltfJson as_gltf_json(const Json& json) { return GltfJson::parse(json.one_line()); }

}  // namespace animstep
