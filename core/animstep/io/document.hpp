// Parsed YAML or JSON, whose errors name their line.
#pragma once

#include <animstep/base/fail.hpp>
#include <deque>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

namespace animstep {

class Node;

enum class NodeType : std::uint8_t { null, scalar, list, map };

/// A parsed YAML or JSON file, at 16 bytes a node, in which every node knows its line.
class Document {
public:
    /// A `machine_made` document (glTF) has keys that match in case, and errors that also name the field, since its
    /// text is often one line.
    explicit Document(std::string file, bool machine_made = false)
        : file_(std::move(file)), machine_made_(machine_made) {}

    /// Nodes point into the document, so don't move it while they are in use.
    [[nodiscard]] Node root() const;
    [[nodiscard]] const std::string& file() const { return file_; }

    // For the parsers. A map's children are its keys and values, alternating. `add` returns the node's index.
    std::uint32_t add(NodeType type, std::string_view text, std::uint32_t line, std::uint32_t column);
    void close();
    void add_copy_of(std::uint32_t index, std::uint32_t line, std::uint32_t column);

    /// Makes the key `<<` merge maps, as in YAML. In JSON it is a name like any other.
    void allow_merge_keys() { has_merge_keys_ = true; }

    /// Adds another document's node and all that it holds, `lines_down` further down the file.
    void add_copy(const Node& node, std::uint32_t lines_down = 0);

private:
    friend class Node;

    struct Entry {
        std::uint32_t extent;  // a scalar's offset in the text; for a container, how many entries it spans
        std::uint32_t size;    // a scalar's length; a container's number of children
        std::uint32_t line;
        std::uint32_t column : 30;
        std::uint32_t type : 2;
    };

    [[nodiscard]] std::uint32_t span_of(std::uint32_t index) const;

    std::string file_;
    bool machine_made_;
    bool has_merge_keys_ = false;
    std::deque<Entry> entries_;  // depth first
    std::string text_;
    std::vector<std::uint32_t> open_;
    std::size_t copied_ = 0;
};

/// A view of one node. Whatever finds the wrong thing there throws Error with the node's place.
class Node {
public:
    Node(const Document& document, std::uint32_t index) : document_(&document), index_(index) {}

    [[nodiscard]] NodeType type() const { return static_cast<NodeType>(entry().type); }
    [[nodiscard]] bool is_null() const { return type() == NodeType::null; }
    [[nodiscard]] bool is_scalar() const { return type() == NodeType::scalar; }
    [[nodiscard]] bool is_list() const { return type() == NodeType::list; }
    [[nodiscard]] bool is_map() const { return type() == NodeType::map; }
    [[nodiscard]] std::uint32_t line() const { return entry().line; }
    [[nodiscard]] Location where() const { return {document_->file_, entry().line, entry().column}; }

    /// Of a list. Null counts as an empty one.
    [[nodiscard]] std::vector<Node> items() const;

    /// The items of the list under `key`, or none if the key is missing.
    [[nodiscard]] std::vector<Node> items(std::string_view key) const;

    /// The keys and values of a map, with those that YAML's `<<` merges in.
    [[nodiscard]] std::vector<std::pair<Node, Node>> members() const;
    [[nodiscard]] std::optional<Node> find(std::string_view key) const;
    [[nodiscard]] Node at(std::string_view key) const;

    /// As `find`, for parts of a file that may be malformed without stopping anything: this need not be a map.
    [[nodiscard]] std::optional<Node> peek(std::string_view key) const { return is_map() ? find(key) : std::nullopt; }

    /// The same, and "" unless there is a single value.
    [[nodiscard]] std::string_view peek_text(std::string_view key) const {
        const auto value = peek(key);
        return value && value->is_scalar() ? value->text() : "";
    }

    /// Fails, with a suggestion, for any other key, and for a key that is there twice.
    void allow(std::string_view what, std::span<const std::string_view> keys) const;
    void allow(std::string_view what, std::initializer_list<std::string_view> keys) const {
        allow(what, std::span(keys.begin(), keys.size()));
    }

    [[nodiscard]] std::string_view text() const;
    [[nodiscard]] std::string string() const { return std::string(text()); }
    [[nodiscard]] float number() const;
    [[nodiscard]] std::int64_t integer(std::int64_t least, std::int64_t most) const;
    [[nodiscard]] std::optional<bool> try_boolean() const;
    [[nodiscard]] bool boolean() const;

    /// A list of `least` to `most` numbers. A lone number counts as a list of one.
    [[nodiscard]] std::vector<float> numbers(std::size_t least, std::size_t most) const;

    /// Runs `work`, and gives this node's place to an error that has none.
    template <class Work>
    auto blame(const Work& work) const {
        try {
            return work();
        } catch (const Error& error) {
            if (!error.where().file.empty()) throw;
            raise(error.message());
        }
    }

    /// `parse(text(), args...)`.
    template <class Parse, class... Args>
    auto as(const Parse& parse, const Args&... args) const {
        return blame([&] { return parse(text(), args...); });
    }

    template <class... Args>
    [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
        raise(fmt::format(format, std::forward<Args>(args)...));
    }

private:
    [[nodiscard]] const Document::Entry& entry() const { return document_->entries_[index_]; }
    [[nodiscard]] Node next() const { return {*document_, index_ + document_->span_of(index_)}; }
    [[nodiscard]] Node first_child() const { return {*document_, index_ + 1}; }
    [[nodiscard]] std::vector<Node> children() const;
    [[nodiscard]] bool is_merge_key() const { return document_->has_merge_keys_ && is_scalar() && text() == "<<"; }
    [[nodiscard]] std::vector<Node> merged_maps() const { return is_list() ? items() : std::vector{*this}; }
    [[nodiscard]] std::string field() const;
    void require(NodeType wanted) const;
    [[noreturn]] void raise(const std::string& message) const;

    const Document* document_;
    std::uint32_t index_;
};

/// `first_line` is the line of the file on which `text` starts.
[[nodiscard]] Document parse_json(std::string_view text, const std::string& file, bool machine_made = false,
                                  std::uint32_t first_line = 1);
[[nodiscard]] Document parse_yaml(std::string_view text, const std::string& file);

/// A file that people type or save, in any usual encoding: JSON if it is named so, otherwise YAML or JSON.
[[nodiscard]] Document parse_document(std::string bytes, const std::string& file);

/// Calls `use` with each line of JSON Lines that isn't blank.
void for_each_json_line(std::string_view text, const std::string& file, const std::function<void(const Node&)>& use,
                        std::uint32_t first_line = 1);

}  // namespace animstep
