// Scenes that a game steps and draws, with fades and chains around them.
#pragma once

#include <animstep/base/time.hpp>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace animstep {

/// What scenes draw on. A fade needs only this much of it; derive from it to add what your scenes need.
class Screen {
public:
    virtual ~Screen() = default;

    /// Lays black over all that was drawn so far; 255 hides it.
    virtual void darken(int opacity) = 0;
};

enum class SceneRequest : std::uint8_t { stay, move_on };

class Scene {
public:
    virtual ~Scene() = default;

    virtual void init() = 0;
    virtual SceneRequest update(Time delta) = 0;
    virtual void draw(Screen& screen) const = 0;
};

inline constexpr Time default_fade = milliseconds(2000);

/// Shows a scene's first pose out of black. The scene gets no update until the one after the fade has ended.
[[nodiscard]] std::unique_ptr<Scene> fade_in(std::unique_ptr<Scene> scene, Time length = default_fade);

/// Catches the scene's request to move on, holds the scene while it darkens, and then passes the request on.
[[nodiscard]] std::unique_ptr<Scene> fade_out(std::unique_ptr<Scene> scene, Time length = default_fade);

/// Makes scenes by name, so that each visit starts fresh.
class SceneFactory {
public:
    void add(const std::string& name, std::function<std::unique_ptr<Scene>()> make);

    /// Throws Error for an unknown name.
    [[nodiscard]] std::unique_ptr<Scene> make(const std::string& name) const;

private:
    std::map<std::string, std::function<std::unique_ptr<Scene>()>> makers_;
};

/// Plays the named scenes in turn, and asks to move on when the last one does. There is at least one name.
[[nodiscard]] std::unique_ptr<Scene> chain(SceneFactory factory, std::vector<std::string> names);

}  // namespace animstep
