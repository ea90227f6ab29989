#include <fmt/format.h>

#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/png/png.hpp>
#include <animstep/formats/png/texture.hpp>
#include <animstep/project/godot/asset_names.hpp>
#include <animstep/project/pixels.hpp>
#include <animstep/sequence/references.hpp>
#include <animstep/system/files.hpp>

namespace animstep::godot {
namespace {

Rect rect_of(const Variant& value) {
    const auto at = [&](std::size_t i) {
        const double number = i < value.items.size() ? value.items[i].number : 0;
        return std::abs(number) <= 2 * limits::image_side ? static_cast<int>(std::floor(number + 0.5)) : 0;
    };
    return {at(0), at(1), at(2), at(3)};
}

std::string rect_text(const Rect& rect) { return fmt::format("{} {} {} {}", rect.x, rect.y, rect.width, rect.height); }

}  // namespace

std::string AssetNames::pixels_id(const Path& path, const std::optional<Cut>& cut) {
    constexpr std::size_t most_sheets = 4;
    const Cut part = cut.value_or(Cut{});
    const std::string key = fmt::format("{} {} {}", rect_text(part.region), rect_text(part.margin), path_text(path));
    const auto make = [&](const std::shared_ptr<Source>& source) {
        if (!sheets_.contains(path)) {
            if (sheets_.size() == most_sheets) sheets_.clear();
            sheets_[path] = try_decode_image(source->read(path, limits::file_bytes));
        }
        const std::optional<Image>& sheet = sheets_.at(path);
        return sheet ? hash_of_pixels(*sheet, part.region, part.margin) : "";
    };
    return *index_->pictures.get(key, index_->root().source, *resources_->options().source, make);
}

AssetNames::Identity AssetNames::of_file(const Section& ext_resource, const std::optional<Cut>& cut) {
    Source& source = *resources_->options().source;
    const Path path = resources_->path_of(ext_resource);
    const bool exists = source.has_file(path);
    const std::string file_name = path_text(path.filename());
    const std::string uid = exists ? index_->uid_of(path, source) : ext_resource.attribute("uid");
    Identity identity{file_name, {"res://" + index_->root().name_of(path)}};
    if (!uid.empty()) identity.ids.insert(identity.ids.begin(), uid);
    if (!exists) identity.missing = &ext_resource;
    const bool is_picture = is_among(".png, .jpg, .jpeg", extension_of(path));
    // With no uid, a file that has moved is known by its content. Stand-ins for a large file are all alike.
    if (exists && (is_picture || uid.empty()) && !hashes_.contains(path)) hashes_[path] = source.hash(path);
    if (exists && uid.empty())
        identity.ids.push_back(hashes_[path] == hash_of("") ? "empty " + file_name : "content " + hashes_[path]);
    if (cut) {
        std::string place = " at " + rect_text(cut->region);
        if (rect_text(cut->margin) != rect_text({})) place += " with the margin " + rect_text(cut->margin);
        identity.name += place;
        for (std::string& id : identity.ids) id += place;
    }
    const std::string pixels = exists && is_picture ? pixels_id(path, cut) : "";
    if (!pixels.empty()) identity.ids.insert(identity.ids.begin(), pixels);
    return identity;
}

std::optional<AssetNames::Identity> AssetNames::of_atlas_texture(const Section& texture) {
    Cut cut{rect_of(value_of(texture.properties, "region")), rect_of(value_of(texture.properties, "margin"))};
    const Section* inner = &texture;
    for (std::size_t depth = 0; depth < limits::source_depth; ++depth) {
        const Variant atlas = value_of(inner->properties, "atlas");
        if (!is_resource(atlas)) break;
        const Section& declared = declaration(atlas, *inner->file);
        if (declared.tag == "ext_resource" && !is_resource_extension(extension_of(declared.attribute("path"))))
            return of_file(declared, cut);
        // A region of a region.
        inner = resources_->resource(atlas, *inner->file);
        if (inner == nullptr || inner->type() != "AtlasTexture" || inner->properties.contains("margin")) break;
        cut.region.x += rect_of(value_of(inner->properties, "region")).x;
        cut.region.y += rect_of(value_of(inner->properties, "region")).y;
    }
    return {};
}

const std::optional<AssetNames::Identity>& AssetNames::identify(const Section& declared) {
    if (const auto known = identities_.find(&declared); known != identities_.end()) return known->second;
    if (declared.tag != "ext_resource")
        return identities_[&declared] = declared.type() == "AtlasTexture" ? of_atlas_texture(declared) : std::nullopt;
    // Sheet packers write each frame as an AtlasTexture in a file of its own.
    if (contains(declared.type(), "Texture") && is_resource_extension(extension_of(declared.attribute("path")))) {
        const auto& file = resources_->open(declared).file;
        if (file && file->resource != nullptr && file->resource->type() == "AtlasTexture") {
            if (auto region = of_atlas_texture(*file->resource)) return identities_[&declared] = std::move(region);
        }
    }
    return identities_[&declared] = of_file(declared, {});
}

ResourceNamer AssetNames::namer(References& references) {
    auto by_first_id = std::make_shared<std::map<std::string, std::string>>();
    return [this, &references, by_first_id](const Section& declared) -> std::optional<std::string> {
        const std::optional<Identity>& identity = identify(declared);
        if (!identity) return {};
        if (identity->missing != nullptr) missing_.push_back(identity->missing);
        const auto [known, is_new] = by_first_id->try_emplace(identity->ids[0]);
        if (is_new) return known->second = add_reference(references, identity->name, identity->ids);
        // Two places with the same pixels are one picture, which a packer may keep only once.
        std::vector<std::string>& ids = references.at(known->second);
        constexpr std::size_t most_ids = 64;
        for (const std::string& id : identity->ids) {
            if (ids.size() < most_ids && std::ranges::count(ids, id) == 0) ids.push_back(id);
        }
        return known->second;
    };
}

std::map<std::string, Sprite> sprites_of_ids(const References& assets, const Path& root,
                                             const std::shared_ptr<Source>& source) {
    constexpr std::string_view scheme = "res://";
    // Takes a rectangle that `of_file` wrote off the id's end.
    const auto take = [](std::string& id, std::string_view words) {
        const std::size_t at = id.rfind(words);
        const auto parts = split(at == std::string::npos ? "" : std::string_view(id).substr(at + words.size()), ' ');
        glm::vec4 rect(0);
        if (parts.size() != 4 ||
            !std::ranges::all_of(parts, [](std::string_view part) { return try_integer(part).has_value(); }))
            return rect;
        for (int i = 0; i < 4; ++i) rect[i] = static_cast<float>(try_integer(parts[i]).value_or(0));
        id.resize(at);
        return rect;
    };
    std::map<std::string, Sprite> sprites;
    std::map<std::string, std::shared_ptr<const Texture>> sheets;
    for (const auto& [name, ids] : assets) {
        const auto by_path = std::ranges::find_if(ids, [&](const std::string& id) { return id.starts_with(scheme); });
        if (by_path == ids.end()) continue;
        std::string file = by_path->substr(scheme.size());
        Sprite& sprite = sprites[name];
        sprite.margin = take(file, " with the margin ");
        sprite.region = take(file, " at ");
        try {
            if (!sheets.contains(file))
                sheets[file] = open_texture(source, source->resolve({root, file, root.empty() ? "." : root, true}));
            sprite.sheet = sheets.at(file);
        } catch (const Error&) {
            sprite.sheet = missing_texture(name);
        }
    }
    return sprites;
}

}  // namespace animstep::godot
