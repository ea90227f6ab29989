// Builds and prints JSON.
#pragma once

#include <animstep/base/time.hpp>
#include <concepts>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace animstep {

/// A JSON value to be written. Keys keep their order, floats print as floats, and times print exactly.
class Json {
public:
    struct Member;

    Json() = default;  // null
    Json(bool value) : text_(value ? "true" : "false") {}
    Json(float value);
    Json(double value);
    template <std::integral T>
    Json(T value) : text_(std::to_string(value)) {}
    Json(std::string_view text);
    Json(const std::string& text) : Json(std::string_view(text)) {}
    Json(const char* text) : Json(std::string_view(text)) {}
    Json(Time time) : text_(to_string(time)) {}  // in seconds
    Json(Rate rate);
    template <class T>
    Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}

    [[nodiscard]] static Json object(std::initializer_list<Member> members = {});
    [[nodiscard]] static Json array();
    [[nodiscard]] static Json numbers(std::span<const float> values);

    /// From text that is JSON already.
    [[nodiscard]] static Json raw(std::string text);

    template <class Items, class Convert>
    [[nodiscard]] static Json array(const Items& items, const Convert& convert) {
        Json list = array();
        for (const auto& item : items) list.push(convert(item));
        return list;
    }
    template <class Items>
    [[nodiscard]] static Json array(const Items& items) {
        return array(items, [](const auto& item) { return Json(item); });
    }

    Json& set(std::string_view key, Json value);
    Json& push(Json value);
    [[nodiscard]] std::size_t size() const { return children_.size(); }

    [[nodiscard]] std::string one_line() const;

    /// Indented, with a line for each object in an array, and a final line end.
    [[nodiscard]] std::string pretty() const;

private:
    enum class Kind : std::uint8_t { scalar, array, object };

    void write(std::string& out, std::optional<std::size_t> indent) const;
    [[nodiscard]] bool holds_objects() const;

    Kind kind_ = Kind::scalar;
    std::string key_;  // quoted, when this is an object's member
    std::string text_ = "null";
    std::vector<Json> children_;
};

struct Json::Member {
    std::string_view key;
    Json value;
};

/// The shortest digits that read back as the same float; null if it isn't finite.
void append_json(std::string& out, float value);
void append_json(std::string& out, std::span<const float> values);

}  // namespace animstep
