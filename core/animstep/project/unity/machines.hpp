// The machine of a controller or an override controller, with the clips that it plays.
#pragma once

#include <animstep/project/unity/naming.hpp>

namespace animstep {

class UnityMachines {
public:
    explicit UnityMachines(UnityIndex& index) : index_(&index) {}

    /// Adds the file's machine, if it has one, and its items. An override's items are only what it replaces.
    void add(UnityFile& file, const AssetNamer& namer, const Wanted& wanted, Source& user, Content& content);

private:
    /// By the name that a machine has for it, the asset.
    using Assets = std::map<std::string, UnityRef>;

    std::optional<Machine> overridden(UnityFile& file, Source& user, Assets& assets);
    std::shared_ptr<const Sequence> clip_of(const UnityRef& clip, const std::string& own_file, Source& user);

    UnityIndex* index_;
    Memo<std::map<std::string, std::shared_ptr<const Sequence>>> clips_;  // of a file, by id or name
};

}  // namespace animstep
