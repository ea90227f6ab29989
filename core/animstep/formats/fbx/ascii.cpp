#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/fbx/records.hpp>
#include <limits>

namespace animstep::fbx {
namespace {

constexpr auto ends_word = [] {
    std::array<bool, 256> table{};
    for (int control = 0; control <= ' '; ++control) table[control] = true;
    for (const unsigned char mark : std::string_view(",:;{}\"")) table[mark] = true;
    return table;
}();

class AsciiParser {
public:
    AsciiParser(std::string_view text, const std::string& file) : text_(text), file_(&file) {}

    Tree parse() {
        tree_.version = stated_version();
        require_version(tree_.version);
        while (peek() != end_of_text) read_record(1);
        return std::move(tree_);
    }

private:
    static constexpr int end_of_text = -1;

    /// Found before parsing, since other versions have another grammar.
    std::int64_t stated_version() {
        constexpr std::string_view key = "FBXVersion:";
        const std::size_t found = text_.substr(0, 1 << 16).find(key);
        std::optional<std::int64_t> version;
        if (found != std::string_view::npos) {
            at_ = found + key.size();
            peek();
            version = try_integer(word());
            at_ = 0;
        } else if (text_.starts_with("; FBX ") && text_.size() > 9 && text_[7] == '.') {
            version = try_integer(std::string{text_[6], text_[8], '0', '0'});
        }
        if (!version) fail("this is not an FBX file: it has neither the binary signature nor an FBXVersion");
        return *version;
    }

    [[noreturn]] void expected(std::string_view what) const {
        const auto line = static_cast<std::uint32_t>(std::ranges::count(text_.substr(0, at_), '\n') + 1);
        if (at_ >= text_.size())
            fail_at({*file_, line}, "the file ends before {}; the FBX is cut short, so copy or export it again", what);
        fail_at({*file_, line}, "expected {}, not {}; the FBX is corrupt, so export it again", what,
                quote(text_.substr(at_, 12)));
    }

    void skip_comment() {
        while (at_ < text_.size() && text_[at_] != '\n' && text_[at_] != '\r') ++at_;
    }

    /// The next character that is no space or comment.
    int peek() {
        while (at_ < text_.size()) {
            if (text_[at_] == ';') {
                skip_comment();
            } else if (is_space(text_[at_])) {
                ++at_;
            } else {
                return static_cast<unsigned char>(text_[at_]);
            }
        }
        return end_of_text;
    }

    bool accept(char mark) {
        if (peek() != mark) return false;
        ++at_;
        return true;
    }

    std::string_view word() {
        const std::size_t start = at_;
        while (at_ < text_.size() && !ends_word[static_cast<unsigned char>(text_[at_])]) ++at_;
        return text_.substr(start, at_ - start);
    }

    void read_record(std::size_t depth) {
        require_room(tree_, depth);
        const std::size_t index = tree_.records.size();
        const std::string_view name = word();
        if (name.empty() || !accept(':')) expected("a record's name and a colon");
        tree_.records.push_back({name});
        accept(',');  // embedded media start with one
        while (read_field()) {
            require_room(tree_, depth);
            ++tree_.records[index].field_count;
            if (!accept(',')) break;
        }
        if (!accept('{')) return;
        while (!accept('}')) {
            if (peek() == end_of_text) expected(fmt::format("the brace that closes {}", printable(name)));
            read_record(depth + 1);
        }
        tree_.records[index].extent = static_cast<std::uint32_t>(tree_.records.size() - index);
    }

    /// False if what follows is no field.
    bool read_field() {
        if (accept('"')) {
            const std::size_t start = at_;
            at_ = std::min(text_.find('"', start), text_.size());
            if (at_ == text_.size()) expected("a closing quote");
            tree_.fields.push_back({.bytes = text_.substr(start, at_++ - start), .type = 'S'});
        } else if (accept('*')) {
            read_array();
        } else {
            const std::size_t start = at_;
            const std::string_view bytes = word();
            if (bytes.empty() || peek() == ':') {
                at_ = start;
                return false;
            }
            tree_.fields.push_back({bytes});
        }
        return true;
    }

    /// `*3 { a: 1,2,3 }`
    void read_array() {
        peek();
        const std::int64_t count = try_integer(word()).value_or(-1);
        if (count < 0 || count > std::numeric_limits<std::uint32_t>::max() || !accept('{'))
            expected("an array's length and a brace");
        if (accept('a') && !accept(':')) expected("a colon");
        const std::size_t start = at_;
        for (std::size_t brace = 0;; skip_comment()) {
            if (brace <= at_) brace = std::min(text_.find('}', at_), text_.size());
            at_ = std::min(text_.substr(0, brace).find(';', at_), brace);
            if (at_ == brace) break;
        }
        if (at_ == text_.size()) expected("the brace that closes an array");
        tree_.fields.push_back({text_.substr(start, at_++ - start), static_cast<std::uint32_t>(count), words_field});
    }

    std::string_view text_;
    const std::string* file_;
    std::size_t at_ = 0;
    Tree tree_;
};

}  // namespace

Tree parse_ascii(std::string_view text, const std::string& file) { return AsciiParser(text, file).parse(); }

}  // namespace animstep::fbx
