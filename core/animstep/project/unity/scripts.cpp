#include <algorithm>
#include <animstep/base/text.hpp>
#include <animstep/io/encoding.hpp>
#include <animstep/project/unity/scripts.hpp>

namespace animstep {
namespace {

bool is_in_name(char c) {
    return c == '_' || static_cast<unsigned char>(c) >= 0x80 || (c >= '0' && c <= '9') ||
           ((c | 32) >= 'a' && (c | 32) <= 'z');
}

/// Names and single marks, without comments and strings.
std::vector<std::string_view> csharp_tokens(std::string_view text) {
    std::vector<std::string_view> tokens;
    for (std::size_t at = 0, end = 0; at < text.size(); at = std::min(end, text.size())) {
        const std::string_view rest = text.substr(at);
        end = at + 1;
        if (rest.starts_with("//") || rest.starts_with('#')) {
            end = text.find('\n', at);
        } else if (rest.starts_with("/*")) {
            end = std::min(text.find("*/", at + 2), text.size()) + 2;
        } else if (rest[0] == '"' || rest[0] == '\'') {
            // No string is followed past its line, so an odd one can't hide a method.
            while (end < text.size() && text[end] != rest[0] && text[end] != '\n') end += text[end] == '\\' ? 2 : 1;
            ++end;
        } else if (!is_space(rest[0])) {
            while (is_in_name(rest[0]) && end < text.size() && is_in_name(text[end])) ++end;
            tokens.push_back(text.substr(at, end - at));
        }
    }
    return tokens;
}

/// "Game.Actor<T>" gives "Actor".
std::string_view first_base(std::span<const std::string_view> after_name) {
    const auto colon = std::ranges::find_if(
        after_name, [](std::string_view token) { return token == ":" || token == "{" || token == "where"; });
    if (colon == after_name.end() || *colon != ":") return {};
    std::string_view base;
    for (auto token = colon + 1; token != after_name.end() && !contains("<,{", *token) && *token != "where"; ++token)
        base = *token;
    return base;
}

/// Whether the tokens start with a list of parameters that an event can fill.
bool takes_at_most_one(std::span<const std::string_view> tokens) {
    const auto end = std::ranges::find_if(tokens, [](std::string_view token) { return contains(",){;", token); });
    return tokens[0] == "(" && end != tokens.end() && *end == ")";
}

}  // namespace

void UnityScripts::add_files(std::vector<std::string> files, Source& source, ScriptClass& whole) {
    for (std::size_t next = 0; next < files.size(); ++next) {
        const std::string file = files[next];
        if (!whole.files.insert(file).second) continue;
        std::string text;
        try {
            text = decode_text(index_->read(file, source), file);
        } catch (const Error&) {
            whole.is_open = true;
        }
        const std::vector<std::string_view> tokens = csharp_tokens(text);
        const std::string name = Path(file).stem().string();
        std::string_view base;
        for (std::size_t i = 1; i + 1 < tokens.size(); ++i) {
            if (!is_in_name(tokens[i][0])) continue;
            whole.words.emplace(tokens[i]);
            const bool follows_type = is_in_name(tokens[i - 1][0]) || contains(">]?", tokens[i - 1]);
            if (follows_type && takes_at_most_one(std::span(tokens).subspan(i + 1))) whole.methods.emplace(tokens[i]);
            if (tokens[i - 1] != "class" || tokens[i] != name) continue;
            whole.is_open = whole.is_open || (i > 1 && tokens[i - 2] == "partial");
            base = first_base(std::span(tokens).subspan(i + 1));
        }
        if (base == "MonoBehaviour") continue;
        const std::vector<std::string> bases =
            base.empty() ? std::vector<std::string>{} : index_->scripts_named(std::string(base), source);
        whole.is_open = whole.is_open || bases.empty() || base == name;
        files.insert(files.end(), bases.begin(), bases.end());
    }
}

std::shared_ptr<const ScriptClass> UnityScripts::of(const UnityRef& script, Source& user) {
    return memo_.get(script.text(), index_->root().source, user, [&](const std::shared_ptr<Source>& source) {
        const std::string file = index_->file_of(script.guid, *source, AssetKind::script);
        ScriptClass whole{.is_open = !file.ends_with(".cs")};
        if (!whole.is_open) add_files({file}, *source, whole);
        return whole;
    });
}

std::shared_ptr<const ScriptClass> UnityScripts::added_in_play(Source& user) {
    return memo_.get("", index_->root().source, user, [&](const std::shared_ptr<Source>& source) {
        ScriptClass all;
        for (const std::string& file : index_->scripts_named("*", *source)) {
            const std::string text = index_->read(file, *source);
            const std::vector<std::string_view> tokens =
                csharp_tokens(contains(text, "AddComponent") ? text : std::string_view());
            for (auto at = tokens.begin(); at != tokens.end(); ++at) {
                // AddComponent<Game.Relay>() or AddComponent(typeof(Relay))
                for (auto name = at + 1;
                     at->ends_with("AddComponent") && name != tokens.end() && !contains(">);", *name); ++name)
                    add_files(index_->scripts_named(std::string(*name), *source), *source, all);
            }
        }
        return all;
    });
}

}  // namespace animstep
