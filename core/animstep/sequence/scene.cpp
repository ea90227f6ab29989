#include <animstep/base/fail.hpp>
#include <animstep/base/text.hpp>
#include <animstep/sequence/scene.hpp>
#include <animstep/sequence/timeline.hpp>

namespace animstep {
namespace {

class FadeIn final : public Scene {
public:
    FadeIn(std::unique_ptr<Scene> scene, Time length) : scene_(std::move(scene)), length_(length) {}

    void init() override {
        elapsed_ = {};
        scene_->init();
    }

    SceneRequest update(Time delta) override {
        if (elapsed_ >= length_) return scene_->update(delta);
        elapsed_ += delta;
        return SceneRequest::stay;
    }

    void draw(Screen& screen) const override {
        scene_->draw(screen);
        if (elapsed_ < length_) screen.darken(fade_in_opacity(elapsed_, length_));
    }

private:
    std::unique_ptr<Scene> scene_;
    Time length_;
    Time elapsed_;
};

class FadeOut final : public Scene {
public:
    FadeOut(std::unique_ptr<Scene> scene, Time length) : scene_(std::move(scene)), length_(length) {}

    void init() override {
        elapsed_.reset();
        scene_->init();
    }

    SceneRequest update(Time delta) override {
        if (elapsed_) {
            *elapsed_ += delta;
        } else if (scene_->update(delta) == SceneRequest::move_on) {
            elapsed_ = Time{};
        }
        return elapsed_ && *elapsed_ >= length_ ? SceneRequest::move_on : SceneRequest::stay;
    }

    void draw(Screen& screen) const override {
        scene_->draw(screen);
        if (elapsed_ && length_ > Time{}) screen.darken(fade_out_opacity(*elapsed_, length_));
    }

private:
    std::unique_ptr<Scene> scene_;
    Time length_;
    std::optional<Time> elapsed_;  // since the scene asked to move on
};

class Chain final : public Scene {
public:
    Chain(SceneFactory factory, std::vector<std::string> names)
        : factory_(std::move(factory)), names_(std::move(names)) {}

    void init() override { visit(0); }

    SceneRequest update(Time delta) override {
        if (!scene_) init();
        if (scene_->update(delta) == SceneRequest::stay) return SceneRequest::stay;
        if (index_ + 1 == names_.size()) return SceneRequest::move_on;
        visit(index_ + 1);
        return SceneRequest::stay;
    }

    void draw(Screen& screen) const override {
        if (scene_) scene_->draw(screen);
    }

private:
    void visit(std::size_t index) {
        index_ = index;
        scene_ = factory_.make(names_[index]);
        scene_->init();
    }

    SceneFactory factory_;
    std::vector<std::string> names_;
    std::size_t index_ = 0;
    std::unique_ptr<Scene> scene_;
};

}  // namespace

std::unique_ptr<Scene> fade_in(std::unique_ptr<Scene> scene, Time length) {
    return std::make_unique<FadeIn>(std::move(scene), length);
}

std::unique_ptr<Scene> fade_out(std::unique_ptr<Scene> scene, Time length) {
    return std::make_unique<FadeOut>(std::move(scene), length);
}

void SceneFactory::add(const std::string& name, std::function<std::unique_ptr<Scene>()> make) {
    makers_[name] = std::move(make);
}

std::unique_ptr<Scene> SceneFactory::make(const std::string& name) const {
    if (const auto found = makers_.find(name); found != makers_.end()) return found->second();
    std::vector<std::string_view> names;
    names.reserve(makers_.size());
    for (const auto& maker : makers_) names.emplace_back(maker.first);
    fail("unknown scene {}{}", quote(name), suggestion(name, names));
}

std::unique_ptr<Scene> chain(SceneFactory factory, std::vector<std::string> names) {
    if (names.empty()) fail("a chain needs at least one scene");
    return std::make_unique<Chain>(std::move(factory), std::move(names));
}

}  // namespace animstep
