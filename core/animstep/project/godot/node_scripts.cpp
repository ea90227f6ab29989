#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/project/godot/node_scripts.hpp>

namespace animstep::godot {

const ScriptChain& NodeScripts::of(const std::string& path) {
    const auto [entry, added] = chains_.try_emplace(path);
    ScriptChain& chain = entry->second;
    const Properties& properties = tree_->at(path).properties;
    if (!added || !is_resource(value_of(properties, "script"))) return chain;
    ResourceFiles& resources = tree_->resources();
    const Property& property = properties.at("script");
    const Section& declared = declaration(property.value(), *property.file);
    if (declared.tag == "ext_resource") chain.file = resources.path_of(declared);
    const auto own =
        chain.file ? index_->script(*chain.file, *resources.options().source)
        : declared.type() == "GDScript"
            ? std::make_shared<Script>(parse_gdscript(value_of(declared.properties, "script/source").name()))
            : nullptr;
    chain.is_whole = own != nullptr;
    if (own) chain.scripts.push_back(own);
    if (own) add_bases(chain.file.value_or(property.file->name), tree_->at(path).type, chain);
    return chain;
}

void NodeScripts::add_bases(Path file, const std::string& type, ScriptChain& chain) {
    ResourceFiles& resources = tree_->resources();
    Source& source = *resources.options().source;
    for (std::size_t depth = 0; depth < limits::nesting; ++depth) {
        const Script& last = *chain.scripts.back();
        if (!last.is_gdscript) break;
        if (last.base.empty() || last.base == type || is_known_class(last.base)) return;
        const std::optional<Path> base = last.base_is_path ? resources.path_of(last.base, ResourceFile{file.string()})
                                                           : index_->script_of_class(last.base, source);
        auto script = base ? index_->script(*base, source) : nullptr;
        if (!base || !script) break;
        chain.scripts.push_back(std::move(script));
        file = *base;
    }
    chain.is_whole = false;
}

void NodeScripts::add_text(const std::string& path, std::string& text, std::set<const Script*>& added) {
    for (const auto& script : of(path).scripts) {
        if (in_scene_.contains(script.get()) || !added.insert(script.get()).second) continue;
        std::string more = lower(script->text);
        std::ranges::replace(more, '\'', '"');
        text += more;
    }
}

bool NodeScripts::mention(const std::string& path, std::span<const std::string> texts) {
    if (!scene_text_) {
        scene_text_.emplace();
        for (const std::string& each : tree_->own_paths()) {
            if (tree_->sets(each, "script")) add_text(each, *scene_text_, in_scene_);
        }
    }
    std::string around;
    std::set<const Script*> added;
    for (std::string above = path; !above.empty(); above = parent_of(above)) add_text(above, around, added);
    return std::ranges::any_of(texts, [&](const std::string& text) {
        const auto [known, is_new] = in_scene_text_.try_emplace(lower(text));
        if (is_new) known->second = contains(*scene_text_, known->first);
        return known->second || contains(around, known->first);
    });
}

}  // namespace animstep::godot
