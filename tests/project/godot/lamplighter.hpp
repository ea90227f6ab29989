// A small Godot 4 game under test, with its goldens recorded.
#pragma once

#include "support/workspace.hpp"

namespace animstep {

class GodotGame : public Workspace {
protected:
    static constexpr const char* keeper = "game/actors/keeper.tscn";
    static constexpr const char* moth = "game/actors/moth.tscn";
    static constexpr const char* frames = "game/actors/moth_frames.tres";
    static constexpr const char* companion = "game/actors/companion.tscn";
    static constexpr const char* import = "game/models/companion.gltf.import";
    static constexpr const char* gate = "game/props/gate.tscn";
    static constexpr const char* iron_gate = "game/props/iron_gate.tscn";
    static constexpr const char* yard = "game/yard.tscn";

    GodotGame() {
        std::filesystem::copy(fixture("../tests/project/godot/lamplighter"), path("game"),
                              std::filesystem::copy_options::recursive);
    }

    void record() {
        if (!exists(path("game/animstep.yaml"))) run("init game");
        run("test game --update --prune --accept-errors");
    }

    /// What the command says of one edit, which is then undone.
    std::string after(const std::string& file, const std::string& from, const std::string& to, int code = 1,
                      const std::string& command = "test game") {
        SCOPED_TRACE(from + " -> " + to);
        const std::string before = read(file);
        from.empty() ? write(file, before + to) : edit(file, from, to);
        const Outcome outcome = run(command, code);
        write(file, before);
        return outcome.out + outcome.errors;
    }

    void expect_no_change(const std::string& file, const std::string& from, const std::string& to) {
        after(file, from, to, 0);
    }

    void move(const std::string& from, const std::string& to) {
        write("game/" + to, read("game/" + from));
        std::filesystem::remove(path("game/" + from));
    }
};

}  // namespace animstep
