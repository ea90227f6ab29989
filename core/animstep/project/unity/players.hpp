// Where a Unity project plays each clip: the Animators and the like, and the objects that they are on.
#pragma once

#include <animstep/formats/unity/origin.hpp>
#include <animstep/project/unity/object_tree.hpp>

namespace animstep {

/// An object whose hierarchy a clip's paths start from.
struct ClipStage {
    std::string file;
    std::shared_ptr<const ObjectTree> tree;
    std::size_t object = 0;
};

/// What a clip asks of its stage.
struct ClipNeeds {
    std::vector<CurveTarget> targets;
    std::set<std::string> methods;
    bool is_of_model = false;  ///< so its targets aren't known
};

class UnityPlayers {
public:
    explicit UnityPlayers(UnityIndex& index, bool for_drawing = false) : index_(&index), trees_(index, for_drawing) {}

    [[nodiscard]] ObjectTrees& trees() { return trees_; }

    /// Calls `visit` with each stage of a clip of the file that has this GUID, nearest first, until it returns false.
    void visit_stages(const std::string& guid, const std::function<bool(FileId clip)>& is_it, Source& user,
                      const std::function<bool(const ClipStage&)>& visit);

    /// The clips that an Animator or an Animation may play.
    [[nodiscard]] std::set<UnityRef> clips_of(const UnityComponent& player, Source& user);

    /// Read without its keys.
    [[nodiscard]] std::shared_ptr<const ClipNeeds> needs_of(const UnityRef& clip, Source& user);

private:
    /// By track, or under 0 for a controller. Other assets than clips are among them.
    using Played = std::multimap<FileId, UnityRef>;

    std::shared_ptr<const Played> played_by(const UnityRef& asset, Source& user, std::size_t depth = 0);
    std::vector<std::size_t> stages_in(const ObjectTree& tree, const std::function<bool(const UnityRef&)>& is_it,
                                       Source& user);

    UnityIndex* index_;
    ObjectTrees trees_;
    Memo<Played> played_;
    Memo<ClipNeeds> needs_;
};

/// A director's tracks, each with the object that it is bound to, or `no_object`.
[[nodiscard]] std::vector<std::pair<UnityRef, std::size_t>> bindings_of(const UnityComponent& director);

}  // namespace animstep
