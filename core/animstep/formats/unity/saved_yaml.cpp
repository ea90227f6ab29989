#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/unity/saved_yaml.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_list_item(std::string_view text) { return text == "-" || text.starts_with("- "); }

/// Whether YAML reads text that starts this way as it stands.
bool starts_plainly(std::string_view text) { return text.empty() || !contains("'\"{[|>&*!#", text.substr(0, 1)); }

/// Where the colon after a key is.
std::size_t key_end(std::string_view text) {
    const bool quoted = text.starts_with('"') || text.starts_with('\'');
    if (!quoted && !starts_plainly(text)) return nowhere;
    std::size_t colon = text.find(':', quoted ? text.find(text[0], 1) : 0);
    while (colon != nowhere && colon + 1 < text.size() && text[colon + 1] != ' ') colon = text.find(':', colon + 1);
    return colon;
}

class SavedYamlParser {
public:
    SavedYamlParser(std::string_view text, std::span<const std::string_view> skipped, Document& document,
                    std::uint32_t first_line)
        : text_(text), skipped_(skipped), document_(&document), number_(first_line - 1) {}

    void run() {
        document_->add(NodeType::list, {}, 1, 0);
        for (advance(); !ended_;) {
            if (at_marker()) {
                advance();
                continue;
            }
            read_block();
            if (!ended_ && !at_marker()) refuse_line();
        }
        document_->close();
    }

private:
    /// To the next line with anything on it.
    void advance() {
        line_ = {};
        while (line_.empty() || line_[0] == '#') {
            start_ = next_;
            ended_ = start_ >= text_.size();
            if (ended_) return;
            const std::size_t end = std::min(text_.find('\n', start_), text_.size());
            next_ = end + 1;
            ++number_;
            for (indent_ = 0; start_ + indent_ < end && text_[start_ + indent_] == ' ';) ++indent_;
            line_ = trim(text_.substr(start_ + indent_, end - start_ - indent_));
        }
    }

    [[nodiscard]] bool at_marker() const {
        return indent_ == 0 && (line_.starts_with("---") || line_.starts_with('%') || line_ == "...");
    }
    [[nodiscard]] bool at_indent(std::size_t indent) const { return !ended_ && indent_ == indent && !at_marker(); }

    /// Whether this line belongs to a key at `indent`. Unity doesn't indent a list under its key.
    [[nodiscard]] bool is_under(std::size_t indent) const {
        return !ended_ && (indent_ > indent || (indent_ == indent && is_list_item(line_)));
    }

    [[noreturn]] void refuse_line() const {
        const Location where{document_->file(), number_};
        if (line_.starts_with("<<<<<<<") || line_.starts_with("=======") || line_.starts_with(">>>>>>>"))
            fail_at(where, "this is a merge conflict's marker; resolve the conflict");
        fail_at(where, "not YAML as Unity saves it: {} is out of place; the file is damaged or cut off", quote(line_));
    }

    void add(NodeType type, std::string_view text = {}) { document_->add(type, text, number_, 0); }

    void read_block() { is_list_item(line_) ? read_list() : read_map(); }

    void read_list() {
        add(NodeType::list);
        for (const std::size_t indent = indent_; at_indent(indent) && is_list_item(line_);) {
            const std::string_view rest = trim(line_.substr(1));
            if (is_list_item(rest) || key_end(rest) != nowhere) {
                indent_ += line_.size() - rest.size();
                line_ = rest;
                read_block();
            } else {
                read_value(rest, indent, false);
            }
        }
        document_->close();
    }

    void read_map() {
        add(NodeType::map);
        for (const std::size_t indent = indent_; at_indent(indent) && !is_list_item(line_);) {
            const std::size_t colon = key_end(line_);
            if (colon == nowhere) refuse_line();
            const std::string_view key = line_.substr(0, colon);
            add(NodeType::scalar, key);
            if (indent > 4 || std::ranges::find(skipped_, key) == skipped_.end()) {
                read_value(trim(line_.substr(colon + 1)), indent, true);
                continue;
            }
            const std::size_t first = start_;
            const std::uint32_t line = number_;
            for (advance(); is_under(indent);) advance();
            document_->add(NodeType::scalar, fingerprint(trim(text_.substr(first, start_ - first))), line, 0);
        }
        document_->close();
    }

    /// `value` is the rest of this line.
    void read_value(std::string_view value, std::size_t indent, bool of_key) {
        const std::uint32_t line = number_;
        const char* const start = value.data();
        const char* end = start + value.size();
        advance();
        if (value.empty() && (of_key ? is_under(indent) : !ended_ && indent_ > indent)) return read_block();
        // A quoted text that ends in a line break has its closing quote at the very start of a line.
        const bool quoted = value.starts_with('\'');
        for (; !ended_ && (indent_ > indent || (quoted && line_ == "'")); advance()) end = line_.data() + line_.size();

        const bool one_line = end == start + value.size();
        if (one_line && starts_plainly(value) && !contains(value, " #")) {
            document_->add(NodeType::scalar, value, line, 0);
        } else if (!read_flat_flow({start, end}, line)) {
            read_generally({start, end}, line);
        }
    }

    /// `[]`, and `{x: 0, y: 1}`.
    bool read_flat_flow(std::string_view value, std::uint32_t line) {
        if (value == "[]") {
            document_->add(NodeType::list, {}, line, 0);
            document_->close();
            return true;
        }
        if (!value.starts_with('{') || !value.ends_with('}')) return false;
        parts_.clear();
        for (std::size_t at = 1, from = 1; at < value.size(); ++at) {
            const char c = value[at];
            const bool last = at + 1 == value.size();
            if (c == '"' || c == '\'' || c == '[' || c == '{' || (c == '}' && !last)) return false;
            if (c != ':' && c != ',' && !last) continue;
            if ((c == ':') != (parts_.size() % 2 == 0)) return false;
            parts_.push_back(trim(value.substr(from, at - from)));
            from = at + 1;
        }
        document_->add(NodeType::map, {}, line, 0);
        for (const std::string_view part : parts_) document_->add(NodeType::scalar, part, line, 0);
        document_->close();
        return true;
    }

    void read_generally(std::string_view value, std::uint32_t line) {
        try {
            const Document part = parse_yaml(value, document_->file());
            document_->add_copy(part.root(), line - 1);
        } catch (const Error& error) {
            fail_at({document_->file(), line}, "{}", error.message());
        }
    }

    std::string_view text_;
    std::span<const std::string_view> skipped_;
    Document* document_;
    std::string_view line_;  // without its indent
    std::size_t indent_ = 0;
    std::size_t start_ = 0;
    std::size_t next_ = 0;
    std::uint32_t number_ = 0;
    bool ended_ = false;
    std::vector<std::string_view> parts_;
};

}  // namespace

Document parse_unity_yaml(std::string bytes, const std::string& file, std::span<const std::string_view> skipped) {
    const std::string text = decode_text(std::move(bytes), file);
    refuse_binary(text, file);
    return parse_unity_text(text, file, skipped, 1);
}

Document parse_unity_text(std::string_view text, const std::string& file, std::span<const std::string_view> skipped,
                          std::uint32_t first_line) {
    Document document(file, true);
    SavedYamlParser(text, skipped, document, first_line).run();
    return document;
}

std::vector<Node> listed(const Node& map, std::string_view key) {
    const auto list = map.find(key);
    return !list || (list->is_scalar() && list->text().empty()) ? std::vector<Node>{} : list->items();
}

std::string text_under(const Node& map, std::string_view key) {
    const auto value = map.find(key);
    return value && !value->is_null() ? value->string() : "";
}

float number_under(const Node& map, std::string_view key, float otherwise) {
    const auto value = map.find(key);
    return value ? value->number() : otherwise;
}

}  // namespace animstep
