#include <fmt/compile.h>

#include <algorithm>
#include <animstep/io/encoding.hpp>
#include <animstep/io/json.hpp>
#include <array>
#include <cmath>

namespace animstep {
namespace {

template <class Real>
void append_real(std::string& out, Real value) {
    if (!std::isfinite(value)) {
        out += "null";
        return;
    }
    std::array<char, 32> digits{};
    out.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value == 0 ? 0 : value));  // never -0
}

template <class Real>
std::string real_text(Real value) {
    std::string text;
    append_real(text, value);
    return text;
}

}  // namespace

void append_json(std::string& out, float value) { append_real(out, value); }

void append_json(std::string& out, std::span<const float> values) {
    out += '[';
    for (const float& value : values) append_json(out += &value == values.data() ? "" : ", ", value);
    out += ']';
}

Json::Json(float value) : text_(real_text(value)) {}

Json::Json(double value) : text_(real_text(value)) {}

Json::Json(std::string_view text) : text_("\"") {
    for (const char c : valid_utf8(std::string(text))) {
        if (c == '"' || c == '\\') text_ += '\\';
        if (static_cast<unsigned char>(c) < 0x20) {
            text_ += c == '\n' ? "\\n" : fmt::format("\\u{:04x}", static_cast<int>(c));
        } else {
            text_ += c;
        }
    }
    text_ += '"';
}

Json::Json(Rate rate) : Json(rate.denominator == 1 ? Json(rate.numerator) : Json(to_string(rate))) {}

Json Json::object(std::initializer_list<Member> members) {
    Json json;
    json.kind_ = Kind::object;
    for (const Member& member : members) json.set(member.key, member.value);
    return json;
}

Json Json::array() {
    Json json;
    json.kind_ = Kind::array;
    return json;
}

Json Json::numbers(std::span<const float> values) {
    std::string text;
    append_json(text, values);
    return raw(std::move(text));
}

Json Json::raw(std::string text) {
    Json json;
    json.text_ = std::move(text);
    return json;
}

Json& Json::set(std::string_view key, Json value) {
    value.key_ = Json(key).text_;
    return push(std::move(value));
}

Json& Json::push(Json value) {
    children_.push_back(std::move(value));
    return *this;
}

bool Json::holds_objects() const {
    return std::ranges::any_of(children_, [&](const Json& child) {
        const bool object = child.kind_ == Kind::object || child.text_.starts_with('{');
        return kind_ == Kind::array ? object : child.holds_objects();
    });
}

void Json::write(std::string& out, std::optional<std::size_t> indent) const {
    if (kind_ == Kind::scalar) {
        out += text_;
        return;
    }
    const bool spread = indent && !children_.empty() && (*indent == 0 || holds_objects());
    const std::size_t margin = indent.value_or(0);
    out += kind_ == Kind::array ? '[' : '{';
    for (const Json& child : children_) {
        if (&child != children_.data()) out += spread ? "," : ", ";
        if (spread) out.append("\n").append(margin + 2, ' ');
        if (kind_ == Kind::object) out.append(child.key_).append(": ");
        child.write(out, spread ? std::optional(margin + 2) : std::nullopt);
    }
    if (spread) out.append("\n").append(margin, ' ');
    out += kind_ == Kind::array ? ']' : '}';
}

std::string Json::one_line() const {
    std::string out;
    write(out, {});
    return out;
}

std::string Json::pretty() const {
    std::string out;
    write(out, 0);
    out += '\n';
    return out;
}

}  // namespace animstep
