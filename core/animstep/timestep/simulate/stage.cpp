#include <animstep/base/fail.hpp>
#include <animstep/base/limits.hpp>
#include <animstep/sequence/playback.hpp>
#include <animstep/sequence/timeline.hpp>
#include <animstep/timestep/simulate/stage.hpp>
#include <cmath>

namespace animstep {

/// The screen that clips and fades draw on.
class Stage::Easel final : public Screen {
public:
    Easel(const Frame& current, Picture& target) : frame(&current), picture(&target) {}

    void darken(int opacity) override { picture->fade = stacked_opacity(picture->fade, opacity); }

    const Frame* frame;
    Picture* picture;
};

/// One visit to one scene.
class Stage::Clip final : public Scene {
public:
    Clip(Stage& stage, std::size_t index)
        : stage_(&stage),
          index_(index),
          scene_(&scenes_of(*stage.sequence_)[index]),
          timing_(played_timing(*stage.sequence_, index)),
          playback_(timing_, signals_of(*scene_)),
          sampler_(*scene_, timing_) {}

    void init() override {}

    SceneRequest update(Time delta) override {
        before_ = playback_.position();
        for (const Fired& fired : playback_.advance(delta))
            stage_->picture_.fired.push_back(playback_.signals()[fired.signal].name);
        ++steps_;
        stepped_at_ = stage_->steps_;
        length_ = delta;
        return playback_.finished() ? SceneRequest::move_on : SceneRequest::stay;
    }

    void draw(Screen& screen) const override {
        const Easel& easel = static_cast<Easel&>(screen);
        const DrawOptions& options = stage_->options_;
        const Time now = playback_.position();
        const bool held = stepped_at_ != stage_->steps_;  // by a fade
        const Time before = held ? now : before_;
        // A pose depends on the time alone, so only the last two steps are ever sampled.
        if (pair_ == nullptr || sampled_at_ != stage_->steps_) pair_ = &sampler_.step(before, now, steps_ <= 1);
        sampled_at_ = stage_->steps_;

        const bool starting = steps_ < 2 && options.blend == BlendMode::guarded;
        const bool as_is = !easel.frame->playing || starting || options.blend == BlendMode::none;
        const double amount = as_is ? 1 : steps_ == 0 ? 0 : easel.frame->alpha;
        const auto view = options.view ? options.view : scene_->view;
        const StepBlend blend(amount, stage_->steps_, view ? std::optional(view->x) : std::nullopt);

        Picture& picture = *easel.picture;
        picture.scene = index_;
        picture.drawn = draw_between(*scene_, *pair_, blend, options.blend, options.camera_phase);
        picture.fade = picture.drawn.pose.fade;
        picture.played = before + Time{std::llround(static_cast<double>((now - before).ticks) * blend.amount())};
        picture.settled = easel.frame->playing && steps_ >= 2;
        picture.steps = pair_;
        picture.step_length = length_;
    }

private:
    Stage* stage_;
    std::size_t index_;
    const Sequence* scene_;
    Timing timing_;
    Playback playback_;
    Time before_;
    Time length_;
    std::int64_t steps_ = 0;
    std::int64_t stepped_at_ = -1;
    mutable StepSampler sampler_;
    mutable const StepPair* pair_ = nullptr;
    mutable std::int64_t sampled_at_ = -1;
};

Stage::Stage(const Sequence& sequence, const DrawOptions& options) : sequence_(&sequence), options_(options) {
    SceneFactory factory;
    std::vector<std::string> names;
    for (const Sequence& scene : scenes_of(sequence)) {
        const std::size_t index = names.size();
        names.push_back(fmt::format("{} {}", index + 1, scene.name));  // two scenes may share a name
        factory.add(names.back(), [this, index, &scene] {
            return fade_out(fade_in(std::make_unique<Clip>(*this, index), scene.fade_in), scene.fade_out);
        });
    }
    scenes_ = chain(std::move(factory), std::move(names));
    scenes_->init();
}

void require_playable(const Frame& frame) {
    if (frame.total_steps > limits::steps)
        fail("the run has more than the limit of {} steps; lower --hz", limits::steps);
}

const Picture& Stage::play(const FrameLoop& loop) {
    const Frame& frame = loop.frame();
    require_playable(frame);
    // Scenes only run forwards, so a rewind plays them again from the start.
    if (frame.rewound) {
        scenes_->init();
        steps_ = 0;
    }
    picture_.fired.clear();
    while (steps_ < frame.total_steps) {
        ++steps_;
        scenes_->update(loop.step_time(steps_) - loop.step_time(steps_ - 1));
        if (frame.rewound) picture_.fired.clear();
        if (picture_.fired.size() > limits::fired_events)
            fail("one frame fires more than the limit of {} events", limits::fired_events);
    }
    Easel easel(frame, picture_);
    scenes_->draw(easel);
    return picture_;
}

}  // namespace animstep
