#include <animstep/base/text.hpp>
#include <animstep/io/json_lines.hpp>

namespace animstep {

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
