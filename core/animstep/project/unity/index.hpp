// Which file of a Unity project has which GUID, and which files refer to it.
#pragma once

#include <animstep/formats/unity/meta.hpp>
#include <animstep/project/engines.hpp>
#include <animstep/project/memo.hpp>

namespace animstep {

/// What a reference leads to.
struct FoundAsset {
    std::string name;              ///< as the editor shows it
    std::vector<std::string> ids;  ///< as References has them
    std::string file;              ///< empty if it isn't in the project
    bool is_missing = false;       ///< and it can't be in anything that wasn't read
    bool is_sprite = false;
};

/// Most of a project is art, whose .meta files are only read if a GUID isn't found among the other kinds.
enum class AssetKind : std::uint8_t { animation, prefab_or_model, script, art, any };

/// Files go by their names within the project. `user` is the source of the work that asks.
class UnityIndex {
public:
    explicit UnityIndex(ProjectRoot root) : root_(std::move(root)) {}

    [[nodiscard]] const ProjectRoot& root() const { return root_; }
    [[nodiscard]] Path path_of(const std::string& file) const { return root_.folder / file; }
    [[nodiscard]] std::string read(const std::string& file, Source& user) const;

    /// Empty if it has no .meta.
    [[nodiscard]] std::string guid_of(const std::string& file, Source& user) const;

    /// Empty if no file of that kind has it.
    [[nodiscard]] std::string file_of(const std::string& guid, Source& user, AssetKind kind = AssetKind::any);

    /// For a reference to another file. A model lists its clips and nothing else, so only what `is_clip` can be missing
    /// from one.
    [[nodiscard]] FoundAsset find(const UnityRef& reference, bool is_clip, Source& user);

    [[nodiscard]] std::shared_ptr<const SubAssets> sub_assets(const std::string& file, Source& user);

    /// As `read_sprite_cuts` gives them.
    [[nodiscard]] std::shared_ptr<const std::map<std::string, Sprite>> sprite_cuts(const std::string& file,
                                                                                   Source& user);

    /// The controllers, timelines, prefabs and scenes that could play something and have this GUID in them. Scenes come
    /// last, and no move changes the order.
    [[nodiscard]] std::vector<std::string> users_of(const std::string& guid, Source& user);

    /// The C# files with this name, or for "*" all.
    [[nodiscard]] std::vector<std::string> scripts_named(const std::string& name, Source& user);

    /// Whether a prefab or scene has an Animator or the like, of its own or in an instance. A scan tells.
    [[nodiscard]] bool has_players(const std::string& file, Source& user);

    /// The files of the assets that one of `users_of` refers to.
    [[nodiscard]] std::vector<std::string> used_by(const std::string& file);

    [[nodiscard]] const std::vector<std::string>& assets_of(AssetKind kind);

    [[nodiscard]] std::string answer(const std::string& question);

    Memo<std::map<std::string, std::string>> pictures;  ///< for each sheet, the ids of its sprites by their pixels

private:
    struct Scan {
        bool has_players = false;
        std::vector<std::string> guids;
    };

    std::string ask(const std::string& question, Source& user);
    std::shared_ptr<const Scan> scan(const std::string& file, Source& user, std::vector<std::string> within = {});
    bool may_be_in_package(const UnityRef& reference, Source& user);
    std::string look_up(const std::string& guid, AssetKind kind);
    void list_assets();
    void list_users();

    /// The assets of one kind.
    struct Shelf {
        std::vector<std::string> files;
        std::once_flag indexed;
        std::vector<std::pair<std::string, std::size_t>> by_guid;  // sorted
    };

    ProjectRoot root_;
    std::once_flag listed_;
    std::array<Shelf, 4> shelves_;
    std::multimap<std::string, std::string> scripts_;
    std::once_flag users_listed_;
    std::map<std::string, std::string> users_;  // a file a line
    Memo<Scan> scans_;
    Memo<SubAssets> sub_assets_;
    Memo<std::map<std::string, Sprite>> cuts_;
    Memo<std::vector<std::string>> packages_;
};

[[nodiscard]] bool is_prefab_or_scene(const std::string& file);

/// Teams keep licensed models out of git, and their .meta files in. So such a model counts as there.
[[nodiscard]] bool is_meta_of_model(std::string_view file);

/// The GUIDs that a file's text refers to, sorted.
[[nodiscard]] std::vector<std::string> guids_in(std::string_view text);

/// Whether the text has an object of this class.
[[nodiscard]] bool has_object_of(std::string_view text, int class_id);

}  // namespace animstep
