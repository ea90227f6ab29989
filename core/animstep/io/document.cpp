#include <algorithm>
#include <animstep/base/quantity.hpp>
#include <animstep/base/text.hpp>
#include <animstep/io/document.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/io/files.hpp>
#include <set>

namespace animstep {
namespace {

bool is_container(NodeType type) { return type == NodeType::list || type == NodeType::map; }

std::string_view describe(NodeType type) {
    constexpr std::array<std::string_view, 4> names{"nothing", "a single value", "a list", "a map of keys and values"};
    return names[static_cast<std::size_t>(type)];
}

}  // namespace

Node Document::root() const {
    if (entries_.empty()) fail_at({file_}, "the file is empty");
    return {*this, 0};
}

std::uint32_t Document::add(NodeType type, std::string_view text, std::uint32_t line, std::uint32_t column) {
    const auto index = static_cast<std::uint32_t>(entries_.size());
    if (!open_.empty()) ++entries_[open_.back()].size;
    const auto offset = static_cast<std::uint32_t>(is_container(type) ? 0 : text_.size());
    entries_.push_back(
        {offset, static_cast<std::uint32_t>(text.size()), line, column, static_cast<std::uint32_t>(type)});
    text_ += text;
    if (is_container(type)) open_.push_back(index);
    if (open_.size() > limits::nesting) {
        fail_at({file_, line, column}, "lists and maps nest deeper than the limit of {}", limits::nesting);
    }
    return index;
}

void Document::close() {
    entries_[open_.back()].extent = static_cast<std::uint32_t>(entries_.size()) - open_.back();
    open_.pop_back();
}

void Document::add_copy_of(std::uint32_t index, std::uint32_t line, std::uint32_t column) {
    const std::uint32_t span = span_of(index);
    if (span == 0) fail_at({file_, line, column}, "an alias can't lie inside what it refers to");
    copied_ += span;
    for (std::uint32_t i = index; i < index + span; ++i) {
        if (static_cast<NodeType>(entries_[i].type) == NodeType::scalar) copied_ += entries_[i].size / 64;
    }
    if (copied_ > limits::alias_nodes) {
        fail_at({file_, line, column}, "aliases expand to more than the limit of {} values", limits::alias_nodes);
    }
    if (!open_.empty()) ++entries_[open_.back()].size;
    for (std::uint32_t i = index; i < index + span; ++i) entries_.push_back(entries_[i]);
}

void Document::add_copy(const Node& node, std::uint32_t lines_down) {
    add(node.type(), node.is_scalar() ? node.text() : "", node.line() + lines_down, node.where().column);
    if (!is_container(node.type())) return;
    if (node.is_list()) {
        for (const Node& item : node.items()) add_copy(item, lines_down);
    } else {
        for (const auto& [key, value] : node.members()) {
            add_copy(key, lines_down);
            add_copy(value, lines_down);
        }
    }
    close();
}

std::uint32_t Document::span_of(std::uint32_t index) const {
    const Entry& entry = entries_[index];
    return is_container(static_cast<NodeType>(entry.type)) ? entry.extent : 1;
}

std::vector<Node> Node::children() const {
    std::vector<Node> nodes;
    nodes.reserve(entry().size);
    for (std::size_t i = 0; i < entry().size; ++i) nodes.push_back(i == 0 ? first_child() : nodes.back().next());
    return nodes;
}

std::vector<Node> Node::items() const {
    if (!is_null()) require(NodeType::list);
    return children();
}

std::vector<Node> Node::items(std::string_view key) const {
    const auto list = find(key);
    return list ? list->items() : std::vector<Node>{};
}

std::vector<std::pair<Node, Node>> Node::members() const {
    require(NodeType::map);
    const std::vector<Node> nodes = children();
    std::vector<std::pair<Node, Node>> pairs;
    std::vector<Node> merged;
    for (std::size_t i = 0; i + 1 < nodes.size(); i += 2) {
        if (nodes[i].is_merge_key()) {
            std::ranges::copy(nodes[i + 1].merged_maps(), std::back_inserter(merged));
        } else {
            pairs.emplace_back(nodes[i], nodes[i + 1]);
        }
    }
    if (merged.empty()) return pairs;
    // The map's own keys win, and then the earlier of those merged.
    std::set<std::string> taken;
    for (const auto& member : pairs) taken.insert(lower(member.first.text()));
    for (const Node& map : merged) {
        for (const auto& member : map.members()) {
            if (taken.insert(lower(member.first.text())).second) pairs.push_back(member);
        }
    }
    return pairs;
}

std::optional<Node> Node::find(std::string_view key) const {
    require(NodeType::map);
    if (document_->machine_made_) {
        // A glTF is asked for a field several times for each channel, so this walks the entries directly.
        auto at = document_->entries_.begin() + index_;
        const std::uint32_t children = (at++)->size;
        for (std::uint32_t i = 0, index = index_ + 1; i + 1 < children; i += 2) {
            if (static_cast<NodeType>(at->type) != NodeType::scalar) Node(*document_, index).require(NodeType::scalar);
            if (at->size == key.size() && std::string_view(&document_->text_[at->extent], at->size) == key)
                return Node(*document_, index + 1);
            ++at;
            const std::uint32_t span = is_container(static_cast<NodeType>(at->type)) ? at->extent : 1;
            at += span;
            index += span + 1;
        }
        return {};
    }
    Node name = first_child();
    bool merges = false;
    for (std::size_t i = 0; i + 1 < entry().size; i += 2, name = name.next().next()) {
        if (same_word(name.text(), key)) return name.next();
        merges = merges || name.is_merge_key();
    }
    if (!merges) return {};
    for (const auto& member : members()) {
        if (same_word(member.first.text(), key)) return member.second;
    }
    return {};
}

Node Node::at(std::string_view key) const {
    const auto value = find(key);
    if (!value) fail("`{}` is missing here", key);
    return *value;
}

void Node::allow(std::string_view what, std::span<const std::string_view> keys) const {
    std::uint64_t seen = 0;
    for (const auto& member : members()) {
        const Node& key = member.first;
        const auto known =
            std::ranges::find_if(keys, [&](std::string_view name) { return same_word(name, key.text()); });
        if (known == keys.end()) {
            const bool stray_digits = !key.text().empty() && key.text()[0] >= '0' && key.text()[0] <= '9';
            key.fail("unknown key {} in {}{}", quote(key.text()), what,
                     stray_digits ? "; if a comma split a number, write its decimals with a point"
                                  : suggestion(key.text(), keys));
        }
        const std::uint64_t bit = std::uint64_t{1} << (known - keys.begin());
        if ((seen & bit) != 0) key.fail("`{}` is given twice in {}; keep one", *known, what);
        seen |= bit;
    }
}

std::string_view Node::text() const {
    const Document::Entry& own = entry();
    if (static_cast<NodeType>(own.type) != NodeType::scalar) require(NodeType::scalar);
    return {&document_->text_[own.extent], own.size};
}

float Node::number() const { return as(parse_float); }

std::int64_t Node::integer(std::int64_t least, std::int64_t most) const { return as(parse_integer, least, most); }

std::optional<bool> Node::try_boolean() const {
    for (const std::string_view word : {"true", "yes", "on"}) {
        if (is_scalar() && same_word(text(), word)) return true;
    }
    for (const std::string_view word : {"false", "no", "off"}) {
        if (is_scalar() && same_word(text(), word)) return false;
    }
    return {};
}

bool Node::boolean() const {
    const auto value = try_boolean();
    if (!value) fail("expected true or false, found {}", quote(text()));
    return *value;
}

std::vector<float> Node::numbers(std::size_t least, std::size_t most) const {
    std::vector<float> values;
    if (is_scalar()) values.push_back(number());
    if (!is_scalar()) {
        for (const Node& item : items()) values.push_back(item.number());
    }
    if (values.size() < least || values.size() > most) {
        const std::string range = least == most ? "" : fmt::format("{} {} ", least, least + 1 == most ? "or" : "to");
        fail("expected {}{}, found {}", range, counted(most, "number"), values.size());
    }
    return values;
}

std::string Node::field() const {
    std::string path;
    for (Node node = document_->root(); node.index_ != index_;) {
        const std::vector<Node> nodes = node.children();
        const auto at =
            static_cast<std::size_t>(std::ranges::upper_bound(nodes, index_, {}, &Node::index_) - nodes.begin()) - 1;
        const Node& key = nodes[at & ~1U];
        // A key that isn't text has no name, and asking for one would raise an error inside this one.
        if (!node.is_list() && !key.is_scalar()) break;
        path += node.is_list() ? fmt::format("[{}]", at) : (path.empty() ? "" : ".") + printable(key.text());
        node = nodes[at];
    }
    return path;
}

void Node::require(NodeType wanted) const {
    if (type() == wanted) return;
    fail("expected {}, found {}{}", describe(wanted), is_scalar() ? quote(text()) : std::string(describe(type())),
         is_null() && !extension_of(document_->file_).starts_with(".json") && !document_->machine_made_
             ? " (in YAML, text that starts with # needs quotes)"
             : "");
}

void Node::raise(const std::string& message) const {
    const std::string path = document_->machine_made_ ? field() : "";
    throw Error(where(), path.empty() ? message : path + ": " + message);
}

Document parse_document(std::string bytes, const std::string& file) {
    const std::string text = decode_text(std::move(bytes), file);
    refuse_binary(text, file);
    if (trim(text).empty()) fail_at({file}, "the file is empty");
    if (extension_of(file) == ".json") return parse_json(text, file);
    if (trim(text).starts_with('{')) {
        try {
            return parse_json(text, file);
        } catch (const Error&) {
            return parse_yaml(text, file);  // flow-style YAML starts the same way
        }
    }
    return parse_yaml(text, file);
}

}  // namespace animstep
