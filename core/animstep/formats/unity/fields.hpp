// An object's fields as a flat list, and as the settings that a setup compares.
#pragma once

#include <animstep/formats/unity/objects.hpp>
#include <animstep/sequence/data.hpp>

namespace animstep {

struct UnityValue {
    std::string text;
    std::optional<UnityRef> reference;

    friend bool operator==(const UnityValue&, const UnityValue&) = default;
};

/// By their paths as a prefab's overrides spell them: "m_Animations.Array.data[0]". A vector is one field.
using UnityFields = std::map<std::string, UnityValue>;

/// Leaves out what every object has for the editor's sake, and each key at any depth that matches one of `ignored`,
/// which has commas between them.
[[nodiscard]] UnityFields flatten(const Node& map, std::string_view ignored = {});

/// A newer Unity adds fields, which are 0 or empty until someone sets them. So such a field is as good as none.
[[nodiscard]] bool is_zero(const UnityValue& value);

/// How the editor shows a field.
struct FieldWords {
    std::string_view key;
    std::string_view name;
    std::string_view values = {};  ///< the names of 0, 1 and so on, with commas between
    std::string_view usual = "0";  ///< what goes without saying; empty if nothing does
};

inline constexpr std::string_view off_or_on = "off,on";

/// Gives the name of an asset that `holder` refers to on that line, and notes if it is missing.
using NameAsset = std::function<std::string(const UnityRef& asset, const std::string& holder, std::uint32_t line)>;

/// Whose fields they are.
struct FieldOwner {
    const NameAsset& name_asset;
    std::string label;
    std::uint32_t line = 0;
};

/// Those that have no words keep their own keys.
[[nodiscard]] Settings as_settings(const UnityFields& fields, std::span<const FieldWords> words,
                                   const FieldOwner& owner);

}  // namespace animstep
