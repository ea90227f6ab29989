#include <utf8.h>

#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/godot/variant.hpp>
#include <charconv>
#include <limits>

namespace animstep::godot {
namespace {

using Type = Variant::Type;

bool is_word_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
           c == '-' || c == '+';
}

class VariantParser {
public:
    VariantParser(std::string_view& text, const Location& where)
        : text_(&text), file_(&where.file), line_(where.line) {}

    Variant read(std::size_t depth) {
        if (depth > limits::nesting) fail_at(here(), "values nest deeper than the limit of {}", limits::nesting);
        if (const char mark = peek(); mark == '&' || mark == '^' || mark == '@') take();  // kinds of string
        Variant value{.line = line_};
        if (accept('"')) {
            value.type = Type::string;
            value.text = read_string();
        } else if (accept('[')) {
            value.type = Type::array;
            read_items(']', value, depth);
        } else if (accept('{')) {
            value.type = Type::dictionary;
            read_items('}', value, depth);
        } else {
            read_word(value, depth);
        }
        return value;
    }

private:
    [[nodiscard]] Location here() const { return {*file_, line_}; }

    char take() {
        if (text_->empty()) fail_at(here(), "a value stops short here; the file is damaged or cut off");
        const char c = text_->front();
        text_->remove_prefix(1);
        if (c == '\n') ++line_;
        return c;
    }

    /// The next character that is no space or comment; 0 at the end.
    char peek() {
        while (!text_->empty() && (is_space(text_->front()) || text_->front() == ';')) {
            if (take() == ';') text_->remove_prefix(std::min(text_->find('\n'), text_->size()));
        }
        return text_->empty() ? '\0' : text_->front();
    }

    bool accept(char c) { return peek() == c && take() == c; }

    [[noreturn]] void refuse(std::string_view wanted) {
        const std::string_view rest = text_->substr(0, text_->find('\n'));
        fail_at(here(), "expected {}, found {}", wanted, rest.empty() ? "nothing more" : quote(cut_short(rest, 24)));
    }

    std::uint32_t read_hex(std::size_t digits) {
        std::uint32_t code = 0;
        const std::string_view hex = text_->substr(0, digits);
        if (hex.size() < digits ||
            std::from_chars(hex.data(), hex.data() + digits, code, 16).ptr != hex.data() + digits)
            refuse("a character's number");
        text_->remove_prefix(digits);
        return code;
    }

    std::string read_string() {
        constexpr std::string_view letters = "btnfr";
        constexpr std::string_view meanings = "\b\t\n\f\r";
        std::string text;
        for (char c = take(); c != '"'; c = take()) {
            if (c != '\\') {
                text += c;
            } else if (c = take(); c == 'u' || c == 'U') {
                std::uint32_t code = read_hex(c == 'u' ? 4 : 6);
                if (code >> 10 == 0x36 && text_->starts_with("\\u")) {  // a surrogate pair
                    text_->remove_prefix(2);
                    code = 0x10000 + ((code & 0x3FF) << 10) + (read_hex(4) & 0x3FF);
                }
                utf8::unchecked::append(code >> 11 == 0x1B || code > 0x10FFFF ? 0xFFFD : code,
                                        std::back_inserter(text));
            } else {
                text += letters.find(c) == std::string_view::npos ? c : meanings[letters.find(c)];
            }
        }
        return text;
    }

    /// `Object(...)` has keys among its arguments, so a call takes a colon wherever a comma would do.
    void read_items(char close, Variant& value, std::size_t depth) {
        while (!accept(close)) {
            value.items.push_back(read(depth + 1));
            if (close == '}') {
                if (!accept(':')) refuse("`:`");
                value.items.push_back(read(depth + 1));
            }
            if (peek() != close && !accept(',') && !(close == ')' && accept(':')))
                refuse(fmt::format("`,` or `{}`", close));
        }
    }

    void read_word(Variant& value, std::size_t depth) {
        std::size_t length = text_->starts_with('#') ? 1 : 0;  // a colour
        while (length < text_->size() && is_word_letter((*text_)[length])) ++length;
        if (length == 0) refuse("a value");
        const std::string_view word = text_->substr(0, length);
        const bool numeric = (word[0] >= '0' && word[0] <= '9') || word[0] == '-' || word == "inf" || word == "nan";
        if (numeric) {
            const auto [end, error] = std::from_chars(word.data(), word.data() + length, value.number);
            if (end != word.data() + length || error != std::errc{}) refuse("a number");
            value.type = word.find_first_of(".eEn") == std::string_view::npos ? Type::integer : Type::real;
            if (value.type == Type::integer) value.text = word;
        }
        text_->remove_prefix(length);
        if (numeric || word == "null" || word == "nil") return;
        if (word == "true" || word == "false") {
            value.type = Type::boolean;
            value.number = word == "true" ? 1 : 0;
        } else if (word == "inf_neg") {
            value.type = Type::real;
            value.number = -std::numeric_limits<double>::infinity();
        } else {
            read_call(word, value, depth);
        }
    }

    void read_call(std::string_view word, Variant& value, std::size_t depth) {
        Variant element_types;
        const bool typed = (word == "Array" || word == "Dictionary") && text_->starts_with('[') && accept('[');
        if (typed) read_items(']', element_types, depth);
        value.type = Type::call;
        value.text = word;
        if (accept('(')) read_items(')', value, depth);
        if (typed && value.items.size() == 1) value = Variant(std::move(value.items[0]));
    }

    std::string_view* text_;
    const std::string* file_;
    std::uint32_t line_;
};

}  // namespace

const Variant* Variant::find(std::string_view key) const {
    for (std::size_t i = 0; type == Type::dictionary && i < items.size(); i += 2) {
        if (items[i].type == Type::string && items[i].text == key) return &items[i + 1];
    }
    return nullptr;
}

std::string Variant::name() const {
    if (type == Type::call) return items.empty() ? "" : items[0].name();
    return text;
}

Variant take_variant(std::string_view& text, const Location& where) { return VariantParser(text, where).read(0); }

}  // namespace animstep::godot
