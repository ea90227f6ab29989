#include <animstep/io/document_copy.hpp>

namespace animstep {

void add_copy(Document& document, const Node& node, std::uint32_t lines_down) {
    document.add(node.type(), node.is_scalar() ? node.text() : "", node.line() + lines_down, node.where().column);
    if (node.is_list()) {
        for (const Node& item : node.items()) add_copy(document, item, lines_down);
    } else if (node.is_map()) {
        for (const auto& [key, value] : node.members()) {
            add_copy(document, key, lines_down);
            add_copy(document, value, lines_down);
        }
    }
    if (node.is_list() || node.is_map()) document.close();
}

}  // namespace animstep
