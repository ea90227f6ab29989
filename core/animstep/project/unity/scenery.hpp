// Gives a clip the sprites and colliders of the objects that it is played on.
#pragma once

#include <animstep/project/unity/staging.hpp>
#include <animstep/sequence/scenery.hpp>

namespace animstep {

class UnityScenery {
public:
    explicit UnityScenery(UnityIndex& index) : index_(&index), players_(index, true) {}

    /// From the stage that has most of what the clip names. With none, its sprites are drawn where its curves put them.
    [[nodiscard]] std::shared_ptr<const Scenery> of(const ClipToStage& clip, const std::shared_ptr<Source>& source);

    [[nodiscard]] std::map<std::string, Sprite> sprites_among(const References& assets,
                                                              const std::shared_ptr<Source>& source);

private:
    /// The textures of one clip, by file.
    struct Sheets {
        std::shared_ptr<Source> source;
        std::map<std::string, std::shared_ptr<const Texture>> opened;
    };

    [[nodiscard]] Sprite sprite(const UnityRef& reference, Sheets& sheets);
    [[nodiscard]] std::vector<Prop> props_on(const ClipStage& stage, Sheets& sheets,
                                             std::map<std::string, std::size_t>& by_path);

    UnityIndex* index_;
    UnityPlayers players_;
};

}  // namespace animstep
