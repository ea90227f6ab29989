// Which methods and fields a Unity project's C# scripts have.
#pragma once

#include <animstep/project/unity/index.hpp>

namespace animstep {

/// A script's class with all its bases. It errs towards having a name.
struct ScriptClass {
    std::set<std::string> methods;
    std::set<std::string> words;
    std::set<std::string> files;
    bool is_open = false;  ///< part of it is in something that wasn't read
};

class UnityScripts {
public:
    explicit UnityScripts(UnityIndex& index) : index_(&index) {}

    [[nodiscard]] std::shared_ptr<const ScriptClass> of(const UnityRef& script, Source& user);

    /// All the classes that some script adds to an object as the game runs, as one.
    [[nodiscard]] std::shared_ptr<const ScriptClass> added_in_play(Source& user);

private:
    void add_files(std::vector<std::string> files, Source& source, ScriptClass& whole);

    UnityIndex* index_;
    Memo<ScriptClass> memo_;
};

}  // namespace animstep
