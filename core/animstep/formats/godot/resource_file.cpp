#include <algorithm>
#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/formats/data_builder.hpp>
#include <animstep/formats/godot/binary_file.hpp>
#include <animstep/formats/godot/binary_value.hpp>
#include <animstep/formats/godot/resource_file.hpp>
#include <animstep/io/encoding.hpp>

namespace animstep::godot {
namespace {

class SectionScanner {
public:
    explicit SectionScanner(ResourceFile& file) : file_(&file), rest_(file.text) {}

    /// Reads nothing of a file that doesn't begin with `start`.
    void run(std::string_view start) {
        for (skip_blanks(); !rest_.empty(); skip_blanks()) {
            if (rest_.starts_with("<<<<<<<") || rest_.starts_with("=======") || rest_.starts_with(">>>>>>>"))
                fail_at(here(), "this is a merge conflict's marker; resolve the conflict");
            if (file_->sections.empty() && !rest_.starts_with(start)) break;
            rest_.starts_with('[') ? read_heading() : read_property();
        }
    }

private:
    [[nodiscard]] Location here() const { return {file_->name, line_}; }

    void skip(std::size_t count) {
        line_ += static_cast<std::uint32_t>(std::ranges::count(rest_.substr(0, count), '\n'));
        rest_.remove_prefix(std::min(count, rest_.size()));
    }

    void skip_blanks() {
        while (!rest_.empty() && (is_space(rest_[0]) || rest_[0] == ';')) skip(rest_[0] == ';' ? rest_.find('\n') : 1);
    }

    Variant take() {
        std::string_view after = rest_;
        Variant value = take_variant(after, here());
        skip(rest_.size() - after.size());
        return value;
    }

    /// And the `=` after it.
    std::string take_name() {
        std::string name = rest_.starts_with('"') ? take().text : "";
        const std::size_t sign = rest_.find_first_of("=\n");
        if (sign == std::string_view::npos || rest_[sign] != '=')
            fail_at(here(), "expected NAME = VALUE, found {}; the file is damaged or cut off",
                    quote(rest_.substr(0, sign)));
        name += trim(rest_.substr(0, sign));
        skip(sign + 1);
        return name;
    }

    void read_heading() {
        Section& section = file_->sections.emplace_back(Section{.file = file_, .line = line_});
        section.tag = rest_.substr(1, rest_.find_first_of(" ]\n") - 1);
        skip(section.tag.size() + 1);
        for (skip_blanks(); !rest_.starts_with(']'); skip_blanks()) {
            const std::string name = take_name();
            section.attributes[name] = take();
        }
        skip(1);
    }

    /// A value ends with the first line that leaves no bracket or string open.
    void read_property() {
        const std::string name = take_name();
        std::size_t end = 0;
        int depth = 0;
        bool quoted = false;
        for (; end < rest_.size() && (quoted || depth > 0 || rest_[end] != '\n'); ++end) {
            const char c = rest_[end];
            if (c == '"') quoted = !quoted;
            if (quoted) {
                end += c == '\\' ? 1 : 0;
            } else if (c == ';') {
                end = std::min(rest_.find('\n', end), rest_.size()) - 1;
            } else {
                depth += c == '(' || c == '[' || c == '{' ? 1 : c == ')' || c == ']' || c == '}' ? -1 : 0;
            }
        }
        if (quoted || depth != 0)
            fail_at(here(), "the value of {} has a bracket or quote unmatched; the file is damaged or cut off",
                    quote(name));
        file_->sections.back().properties[name] = {file_, rest_.substr(0, end), line_};
        skip(end);
    }

    ResourceFile* file_;
    std::string_view rest_;
    std::uint32_t line_ = 1;
};

void index_node(const Section& node, ResourceFile& file) {
    const std::string parent = node.attribute("parent");
    const std::string name = node.attribute("name");
    if (name.empty()) fail_at(node.where(), "the node has no name");
    const std::string path = parent.empty() ? "" : parent == "." ? name : parent + "/" + name;
    file.nodes.emplace(path, &node);  // a merge can leave two, which Godot loads; paths lead to the first
}

/// `budget` is how many more resources may be spelled out, since they can refer to each other in a ring.
void spell_into(std::string& text, const Variant& value, const ResourceFile& file, const ResourceNamer& namer,
                int& budget) {
    using Type = Variant::Type;
    const auto list = [&](char open, char close) {
        text += open;
        for (std::size_t i = 0; i < value.items.size(); ++i) {
            if (i > 0) text += open == '{' && i % 2 == 1 ? ": " : ", ";
            spell_into(text, value.items[i], file, namer, budget);
        }
        text += close;
    };
    if (const auto known = namer && is_resource(value) ? namer(declaration(value, file)) : std::nullopt) {
        text += "<" + *known + ">";
    } else if (value.is_call("ExtResource")) {
        text += declaration(value, file).attribute("path");
    } else if (value.is_call("SubResource")) {
        const Section& resource = declaration(value, file);
        text += resource.type() + "(";
        const bool spelled = --budget >= 0;
        for (const auto& [name, property] : resource.properties) {
            text += (text.back() == '(' ? "" : ", ") + name + "=";
            if (spelled) spell_into(text, property.value(), file, namer, budget);
            if (!spelled) text += fingerprint(property.text);
        }
        text += ')';
    } else if (value.type == Type::call) {
        text += value.text;
        list('(', ')');
    } else if (value.type == Type::array || value.type == Type::dictionary) {
        value.type == Type::array ? list('[', ']') : list('{', '}');
    } else if (value.type == Type::string || value.type == Type::integer) {
        text += value.type == Type::string ? "'" + value.text + "'" : value.text;
    } else if (value.type == Type::real) {
        text += fmt::format("{:.6g}", value.number + 0.0);  // all that Godot kept before 4.5
    } else {
        text += value.type == Type::null ? "null" : value.number != 0 ? "true" : "false";
    }
}

void scan_text(ResourceFile& file) {
    file.text = decode_text(std::move(file.text), file.name);
    SectionScanner(file).run("[gd_");
    if (file.sections.empty())
        fail_at({file.name}, "this is not a Godot file, which starts with [gd_scene or [gd_resource");
    const Section& header = file.sections[0];
    const std::string format = header.attribute("format");
    if (format == "1") fail_at(header.where(), "this file is from Godot 2; open and save it in Godot 3 or 4");
    if (format != "2" && format != "3" && format != "4")
        fail_at(header.where(), "the file's format is {}, and those of Godot 3 and 4 are 2 to 4", quote(format));
    file.godot3 = format == "2";
}

}  // namespace

Location Property::where() const { return {file->name, line}; }

Variant Property::value() const {
    std::string_view rest = text;
    if (file->binary) return BinaryReader(rest, *file).value();
    Variant parsed = take_variant(rest, where());
    if (rest = trim(rest); !rest.empty() && rest[0] != ';')
        fail_at(where(), "unexpected {} after a value", quote(rest));
    return parsed;
}

Variant value_of(const Properties& properties, std::string_view name) {
    const auto found = properties.find(name);
    return found == properties.end() ? Variant{} : found->second.value();
}

std::string Section::attribute(std::string_view name) const {
    const auto found = attributes.find(name);
    return found == attributes.end() ? "" : found->second.name();
}

std::string Section::type() const { return (tag == "resource" ? file->sections[0] : *this).attribute("type"); }

Location Section::where() const { return {file->name, line}; }

std::shared_ptr<ResourceFile> parse_resource(std::string bytes, const std::string& name) {
    auto made = std::make_shared<ResourceFile>(ResourceFile{name, std::move(bytes)});
    ResourceFile& file = *made;
    is_binary_resource(file.text) ? scan_binary(file) : scan_text(file);
    for (const Section& section : file.sections) {
        if (section.tag == "sub_resource") file.subs[section.attribute("id")] = &section;
        if (section.tag == "ext_resource") file.exts[section.attribute("id")] = &section;
        if (section.tag == "resource") file.resource = &section;
        if (section.tag == "node") index_node(section, file);
    }
    const bool is_scene = file.sections[0].tag == "gd_scene";
    if (is_scene ? !file.nodes.contains("") : file.resource == nullptr)
        fail_at({name}, "the file has no {}; it is cut off", is_scene ? "root [node]" : "[resource]");
    return made;
}

std::shared_ptr<const ResourceFile> parse_settings(std::string bytes, const std::string& name) {
    auto file = std::make_shared<ResourceFile>(ResourceFile{name, decode_text(std::move(bytes), name)});
    SectionScanner(*file).run("[");
    if (file->sections.empty() && !trim(file->text).empty())
        fail_at({name}, "this is not a file of Godot's settings, which starts with a [section]; restore it");
    return file;
}

const Section& declaration(const Variant& reference, const ResourceFile& file) {
    const Location where{file.name, reference.line};
    if (!is_resource(reference)) fail_at(where, "expected a SubResource or an ExtResource");
    const auto& declared = reference.is_call("SubResource") ? file.subs : file.exts;
    const auto found = declared.find(reference.name());
    if (found == declared.end()) fail_at(where, "the file declares no {} {}", reference.text, quote(reference.name()));
    return *found->second;
}

std::string spell(const Variant& value, const ResourceFile& file, const ResourceNamer& namer) {
    constexpr std::size_t longest = 2000;
    if (auto known = namer && is_resource(value) ? namer(declaration(value, file)) : std::nullopt) return *known;
    std::string text;
    int budget = 32;
    spell_into(text, value, file, namer, budget);
    return text.size() > longest ? fingerprint(text) : text;
}

}  // namespace animstep::godot
