// A file that Unity saved, cut into its objects. Each is parsed only if it is needed.
#pragma once

#include <animstep/formats/unity/saved_yaml.hpp>
#include <map>

namespace animstep {

using FileId = std::int64_t;

/// Unity's numbers for the classes that bear on animation.
namespace unity_class {
inline constexpr int game_object = 1;
inline constexpr int transform = 4;
inline constexpr int circle_2d = 58;
inline constexpr int polygon_2d = 60;
inline constexpr int box_2d = 61;
inline constexpr int box = 65;
inline constexpr int edge_2d = 68;
inline constexpr int capsule_2d = 70;
inline constexpr int clip = 74;
inline constexpr int controller = 91;
inline constexpr int animator = 95;
inline constexpr int animation = 111;
inline constexpr int script = 114;
inline constexpr int sphere = 135;
inline constexpr int capsule = 136;
inline constexpr int blend_tree = 206;
inline constexpr int sorting_group = 210;
inline constexpr int sprite_renderer = 212;
inline constexpr int override_controller = 221;
inline constexpr int rect_transform = 224;
inline constexpr int mask = 319;
inline constexpr int director = 320;
inline constexpr int prefab_instance = 1001;
}  // namespace unity_class

/// "SpriteRenderer", or "" for a class that isn't a common component.
[[nodiscard]] std::string_view unity_class_name(int class_id);

/// `{fileID: N, guid: G}`
struct UnityRef {
    FileId id = 0;
    std::string guid;  ///< empty within one file

    [[nodiscard]] bool is_none() const { return id == 0; }

    /// "guid:fileID", "fileID" or "none".
    [[nodiscard]] std::string text() const;

    friend auto operator<=>(const UnityRef&, const UnityRef&) = default;
};

[[nodiscard]] bool is_reference(const Node& node);
[[nodiscard]] UnityRef read_reference(const Node& node);
/// None if the key is missing.
[[nodiscard]] UnityRef reference_under(const Node& map, std::string_view key);

struct UnityObject {
    int class_id = 0;
    FileId id = 0;
    bool is_stripped = false;  ///< it stands for an object within a prefab's instance
    std::string_view text;     ///< from the line after its header
    std::uint32_t line = 0;    ///< on which that starts

    /// The first reference under one of these keys, found without parsing the object.
    [[nodiscard]] UnityRef scan_for(std::initializer_list<std::string_view> keys) const;
};

class UnityFile {
public:
    /// Throws Error for a binary or damaged file.
    UnityFile(std::string bytes, std::string name);
    UnityFile(const UnityFile&) = delete;
    UnityFile& operator=(const UnityFile&) = delete;

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] const std::vector<UnityObject>& objects() const { return objects_; }

    /// Null if there is none.
    [[nodiscard]] const UnityObject* find(FileId id) const;
    [[nodiscard]] const UnityObject* first_of(int class_id) const;

    /// The map of an object's fields, which lasts until `forget`. What stands under `skipped` keys reads as its hash.
    [[nodiscard]] Node fields(const UnityObject& object, std::span<const std::string_view> skipped = {});
    void forget(const UnityObject& object) { parsed_.erase(&object); }

private:
    std::string name_;
    std::string text_;
    std::vector<UnityObject> objects_;
    std::map<FileId, std::size_t> by_id_;
    std::map<const UnityObject*, Document> parsed_;
};

/// Whether the bytes are in the form that Unity saves when it isn't set to Force Text.
[[nodiscard]] bool is_unity_binary(std::string_view bytes);

}  // namespace animstep
