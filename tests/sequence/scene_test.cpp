#include <animstep/sequence/scene.hpp>
#include <animstep/sequence/timeline.hpp>

#include "support/clips.hpp"

namespace animstep {
namespace {

struct Film : Screen {
    void darken(int opacity) override { layers.push_back(opacity); }
    std::vector<int> layers;
};

struct Calls {
    int inits = 0;
    int updates = 0;
};

/// Asks to move on at its second update, and draws a layer of -1.
class Probe : public Scene {
public:
    explicit Probe(Calls& calls) : calls_(&calls) {}
    void init() override { ++calls_->inits; }
    SceneRequest update(Time /*delta*/) override {
        ++calls_->updates;
        return ++own_updates_ >= 2 ? SceneRequest::move_on : SceneRequest::stay;
    }
    void draw(Screen& screen) const override { screen.darken(-1); }

private:
    Calls* calls_;
    int own_updates_ = 0;
};

std::vector<int> drawn(const Scene& scene) {
    Film film;
    scene.draw(film);
    std::erase(film.layers, 0);
    return film.layers;
}

TEST(Fade, InHoldsTheSceneForTwoSecondsAndTheUpdateThatEndsIt) {
    Calls calls;
    const auto scene = fade_in(std::make_unique<Probe>(calls));
    scene->init();
    EXPECT_EQ(calls.inits, 1);
    EXPECT_THAT(drawn(*scene), ElementsAre(-1, 255));
    scene->update(seconds(1));
    EXPECT_THAT(drawn(*scene), ElementsAre(-1, 127));
    scene->update(seconds(1));
    EXPECT_THAT(drawn(*scene), ElementsAre(-1));
    EXPECT_EQ(calls.updates, 0);
    scene->update(seconds(1));
    EXPECT_EQ(calls.updates, 1);
}

TEST(Fade, OutCatchesTheRequestAndPassesItOnWhenDark) {
    Calls calls;
    const auto scene = fade_out(std::make_unique<Probe>(calls));
    scene->init();
    for (int i = 0; i < 3; ++i) EXPECT_EQ(scene->update(seconds(1)), SceneRequest::stay);
    EXPECT_THAT(drawn(*scene), ElementsAre(-1, 127));
    EXPECT_EQ(scene->update(seconds(1)), SceneRequest::move_on);
    EXPECT_EQ(calls.updates, 2);
}

TEST(Fade, FadesNest) {
    Calls calls;
    const auto scene = fade_in(fade_in(std::make_unique<Probe>(calls), seconds(1)), seconds(2));
    scene->init();
    scene->update(seconds(1));
    EXPECT_THAT(drawn(*scene), ElementsAre(-1, 255, 127));
    for (int i = 0; i < 3; ++i) scene->update(seconds(1));
    EXPECT_EQ(calls.updates, 1);
}

TEST(Chain, EachVisitStartsFresh) {
    Calls calls;
    SceneFactory factory;
    factory.add("logo", [&] { return std::make_unique<Probe>(calls); });
    EXPECT_THAT(error_of([&] { std::ignore = factory.make("lgoo"); }), HasSubstr("did you mean \"logo\""));
    const auto scenes = chain(factory, {"logo", "logo"});
    scenes->init();
    for (int i = 0; i < 3; ++i) EXPECT_EQ(scenes->update(seconds(1)), SceneRequest::stay);
    EXPECT_EQ(scenes->update(seconds(1)), SceneRequest::move_on);
    EXPECT_EQ(calls.inits, 2);
}

TEST(Chain, SampledByTimeASceneStartsWhenItsFadeInEnds) {
    const Sequence clip =
        yaml("scenes: [{duration: 1, fade_in: true, fade_out: 1}, {duration: 1, loop: loop, laps: 2}]");
    EXPECT_EQ(total_length(clip), seconds(6));
    const auto at = [&](double time) {
        const Moment moment = moment_at(clip, seconds(time));
        return std::tuple(moment.scene, moment.time.seconds(), moment.fade);
    };
    EXPECT_EQ(at(1), std::tuple(0, 0, 127));
    EXPECT_EQ(at(2.5), std::tuple(0, 0.5, 0));
    EXPECT_EQ(at(3.5), std::tuple(0, 1, 127));
    EXPECT_EQ(at(5.25), std::tuple(1, 0.25, 0));
}

}  // namespace
}  // namespace animstep
