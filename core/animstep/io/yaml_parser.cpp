#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>
#include <animstep/io/syntax_advice.hpp>

#include <algorithm>
#include <animstep/base/limits.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/document.hpp>
#include <map>
#include <sstream>

namespace animstep {
namespace {

Location place(const std::string& file, const YAML::Mark& mark) {
    return {file, static_cast<std::uint32_t>(mark.line + 1), static_cast<std::uint32_t>(mark.column + 1)};
}

/// yaml-cpp gives one Latin-1 byte for the escapes `\_` and `\N`. Unity saves a no-break space as the first.
std::string with_whole_escapes(std::string_view text) {
    std::string whole;
    for (std::size_t length = 0; !text.empty(); text.remove_prefix(length)) {
        if (utf8_length(text) == 0) whole += '\xC2';
        length = std::max<std::size_t>(utf8_length(text), 1);
        whole += text.substr(0, length);
    }
    return whole;
}

/// The event interface, because yaml-cpp's own nodes take sixty times the file's size.
class YamlHandler final : public YAML::EventHandler {
public:
    YamlHandler(Document& document, std::string_view text) : document_(&document), text_(text) {}

    void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        if (documents_ == 1) add(NodeType::null, {}, mark, anchor);
        // An empty document after a closing --- is harmless, but on a stray comma yaml-cpp yields them without end.
        if (documents_ > 2) fail_at(place(document_->file(), mark), "not valid YAML: unexpected text here");
    }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        document_->add_copy_of(anchors_.at(anchor), mark.line + 1, mark.column + 1);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        if (tag != "?") require_closed_quote(mark);
        add(NodeType::scalar, tag == "?" ? value : with_whole_escapes(value), mark, anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        add(NodeType::list, {}, mark, anchor);
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        add(NodeType::map, {}, mark, anchor);
    }
    void OnSequenceEnd() override { document_->close(); }
    void OnMapEnd() override { document_->close(); }

private:
    /// yaml-cpp lets a quote run on to the end of the file, or to the next one, over whatever keys lie between.
    void require_closed_quote(const YAML::Mark& mark) const {
        std::size_t at = std::min<std::size_t>(mark.pos, text_.size());
        while (at < text_.size() && (text_[at] == '&' || text_[at] == '!'))
            at = text_.find_first_not_of(" \n", text_.find_first_of(" \n", at));
        if (at >= text_.size() || (text_[at] != '"' && text_[at] != '\'')) return;
        const char quote_mark = text_[at];
        for (++at; at < text_.size(); ++at) {
            const char next = at + 1 < text_.size() ? text_[at + 1] : ' ';
            if (quote_mark == '"' ? text_[at] == '\\' : text_[at] == '\'' && next == '\'') {
                ++at;
            } else if (text_[at] == quote_mark) {
                return;
            } else if (text_[at] == '\n' && !is_space(next) &&
                       contains(text_.substr(at, text_.find('\n', at + 1) - at), ":")) {
                break;
            }
        }
        fail_at(place(document_->file(), mark), "not valid YAML: this quote is never closed; add the closing {}",
                quote_mark);
    }

    void add(NodeType type, std::string_view text, const YAML::Mark& mark, YAML::anchor_t anchor) {
        if (documents_ > 1) {
            fail_at(place(document_->file(), mark), "a second YAML document starts here; put it in a file of its own");
        }
        const std::uint32_t index = document_->add(type, text, mark.line + 1, mark.column + 1);
        if (anchor != YAML::NullAnchor) anchors_[anchor] = index;
    }

    Document* document_;
    std::string_view text_;
    std::map<YAML::anchor_t, std::uint32_t> anchors_;
    int documents_ = 0;
};

/// yaml-cpp scans a whole run of opening brackets before it reports the first, so a hostile run is caught here.
void refuse_bracket_runs(std::string_view text, const std::string& file) {
    std::size_t depth = 0;
    std::uint32_t line = 1;
    for (const char c : text) {
        if (c == '\n') ++line;
        if (c == '[' || c == '{') ++depth;
        if ((c == ']' || c == '}') && depth > 0) --depth;
        if (depth > 100 * limits::nesting) {
            fail_at({file, line}, "lists and maps nest deeper than the limit of {}", limits::nesting);
        }
    }
}

}  // namespace

Document parse_yaml(std::string_view text, const std::string& file) {
    refuse_bracket_runs(text, file);
    Document document(file);
    document.allow_merge_keys();
    YamlHandler handler(document, text);
    std::istringstream stream{std::string(text)};
    try {
        for (YAML::Parser parser(stream); parser.HandleNextDocument(handler);) {
        }
    } catch (const YAML::Exception& error) {
        fail_at(place(file, error.mark), "not valid YAML: {}{}", printable(error.msg),
                syntax_advice(text, error.mark.line, Syntax::yaml));
    }
    return document;
}

}  // namespace animstep
