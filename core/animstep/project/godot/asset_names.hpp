// Names and ids for the pictures, sounds and other files that a clip or a setting uses.
#pragma once

#include <animstep/project/godot/index.hpp>
#include <animstep/render/image.hpp>
#include <animstep/sequence/scenery.hpp>
#include <utility>

namespace animstep::godot {

/// A picture is first known by its pixels, so a sheet can be repacked; and then by its place, so it can be repainted.
class AssetNames {
public:
    AssetNames(ResourceFiles& resources, ProjectIndex& index) : resources_(&resources), index_(&index) {}

    /// It keeps what it names in `references`, which outlive it.
    [[nodiscard]] ResourceNamer namer(References& references);

    /// The `[ext_resource]`s of the missing files that it was asked about, since it last said.
    [[nodiscard]] std::vector<const Section*> take_missing() { return std::exchange(missing_, {}); }

private:
    struct Identity {
        std::string name;
        std::vector<std::string> ids;
        const Section* missing = nullptr;
    };

    /// A part of a sheet, and the frame around it.
    struct Cut {
        Rect region;
        Rect margin;
    };

    [[nodiscard]] const std::optional<Identity>& identify(const Section& declared);
    [[nodiscard]] Identity of_file(const Section& ext_resource, const std::optional<Cut>& cut);
    [[nodiscard]] std::optional<Identity> of_atlas_texture(const Section& texture);
    [[nodiscard]] std::string pixels_id(const Path& path, const std::optional<Cut>& cut);

    ResourceFiles* resources_;
    ProjectIndex* index_;
    std::map<const Section*, std::optional<Identity>> identities_;
    std::vector<const Section*> missing_;
    std::map<Path, std::optional<Image>> sheets_;  // the latest few
    std::map<Path, std::string> hashes_;
};

/// The pictures that those ids stand for, in the project at `root`.
[[nodiscard]] std::map<std::string, Sprite> sprites_of_ids(const References& assets, const Path& root,
                                                           const std::shared_ptr<Source>& source);

}  // namespace animstep::godot
