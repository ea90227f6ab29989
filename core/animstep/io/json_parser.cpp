#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/syntax_advice.hpp>
#include <nlohmann/json.hpp>

namespace animstep {
namespace {

/// Tells the handler how far the parser has read, which nlohmann's SAX interface doesn't.
struct TrackingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = char;

    const char* at;
    const char** furthest;

    char operator*() const { return *at; }
    TrackingIterator& operator++() {
        *furthest = ++at;
        return *this;
    }
    bool operator==(const TrackingIterator& other) const { return at == other.at; }
};

class JsonHandler {
public:
    JsonHandler(Document& document, std::string_view text, std::uint32_t line)
        : document_(&document), text_(text), read_(text.data()), scanned_(read_), line_start_(read_), line_(line) {}

    TrackingIterator begin() { return {text_.data(), &read_}; }
    TrackingIterator end() { return {text_.data() + text_.size(), &read_}; }

    bool null() { return add(NodeType::null, {}); }
    bool boolean(bool value) { return add(NodeType::scalar, value ? "true" : "false"); }
    bool number_integer(std::int64_t /*value*/) { return add_number(); }
    bool number_unsigned(std::uint64_t /*value*/) { return add_number(); }
    bool number_float(double /*value*/, const std::string& /*text*/) { return add_number(); }
    bool string(const std::string& value) { return add(NodeType::scalar, value); }
    bool key(const std::string& value) { return string(value); }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return add(NodeType::map, {}); }
    bool start_array(std::size_t /*size*/) { return add(NodeType::list, {}); }
    bool end_object() { return end_array(); }
    bool end_array() {
        document_->close();
        scan_to(read_);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const nlohmann::json::exception& error) {
        scan_to(read_ - (read_ > scanned_ ? 1 : 0));
        const Location where{document_->file(), line_, column()};
        if (position > text_.size()) fail_at(where, "the JSON ends too early; the file is cut off");
        const bool after_comma = trim({text_.data(), static_cast<std::size_t>(scanned_ - text_.data())}).ends_with(',');
        if (after_comma && (*scanned_ == '}' || *scanned_ == ']'))
            fail_at(where, "not valid JSON: remove the comma after the last item");
        fail_at(where, "not valid JSON: {}{}", json_error_cause(error.what()),
                syntax_advice(text_, std::count(text_.data(), scanned_, '\n'), Syntax::json));
    }

private:
    [[nodiscard]] std::uint32_t column() const { return static_cast<std::uint32_t>(scanned_ - line_start_ + 1); }

    void scan_to(const char* end) {
        for (; scanned_ < end; ++scanned_) {
            if (*scanned_ != '\n') continue;
            ++line_;
            line_start_ = scanned_ + 1;
        }
    }

    void scan_to_token() {
        while (scanned_ < read_ && (is_space(*scanned_) || *scanned_ == ',' || *scanned_ == ':')) scan_to(scanned_ + 1);
    }

    bool add(NodeType type, std::string_view text) {
        scan_to_token();
        document_->add(type, text, line_, column());
        scanned_ = read_;  // no token holds a line end
        return true;
    }

    /// Keeps the digits as written, so that times are rounded once. The parser has read one character past them.
    bool add_number() {
        scan_to_token();
        const char* end = read_[-1] >= '0' && read_[-1] <= '9' ? read_ : read_ - 1;
        document_->add(NodeType::scalar, {scanned_, static_cast<std::size_t>(end - scanned_)}, line_, column());
        scanned_ = end;
        return true;
    }

    Document* document_;
    std::string_view text_;
    const char* read_;
    const char* scanned_;
    const char* line_start_;
    std::uint32_t line_;
};

}  // namespace

Document parse_json(std::string_view text, const std::string& file, bool machine_made, std::uint32_t first_line) {
    Document document(file, machine_made);
    while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    JsonHandler handler(document, text, first_line);
    nlohmann::json::sax_parse(handler.begin(), handler.end(), &handler);
    return document;
}

void for_each_json_line(std::string_view text, const std::string& file, const std::function<void(const Node&)>& use,
                        std::uint32_t first_line) {
    std::uint32_t number = first_line - 1;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (trim(line).empty()) continue;
        if (trim(line) == "[" || trim(line) == "{")
            fail_at({file, number},
                    "this should be JSON Lines: one whole object on each line, and no list around them");
        const Document document = parse_json(line, file, false, number);
        use(document.root());
    }
}

}  // namespace animstep
