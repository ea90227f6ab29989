// Small games on real engines, each with its own loop. Each returns the words that run it, right or wrong.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, scratch } from "./support.mjs";

const page = readFileSync(join(root, "docs/own-loop.md"), "utf8");
const shown = (language) => page.match(new RegExp("```" + language + "\\n(.*?)```", "s"))[1];

function folderWith(name, files) {
    mkdirSync(join(scratch, name));
    for (const [file, text] of Object.entries(files)) writeFileSync(join(scratch, name, file), text);
    return join(scratch, name);
}

function edited(text, old, now, isWrong) {
    if (!text.includes(old)) throw new Error(`the example has no ${old}`);
    return isWrong ? text.replace(old, now) : text;
}

/** It holds itself to 125 fps, ignores SIGTERM as SDL does, and leaves its output in a buffer. */
const sdlGame = `
#include <SDL.h>
#include <iostream>
int main() {
    std::ios::sync_with_stdio(false);
    SDL_setenv("SDL_VIDEODRIVER", "dummy", 1);
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Renderer* renderer = SDL_CreateRenderer(SDL_CreateWindow("", 0, 0, 32, 32, 0), -1, SDL_RENDERER_SOFTWARE);
    std::cout.precision(12);
    std::cout << R"(animstep {"hz": 60})" << '\\n';
    double bank = 0, x = 0, before = 0;
    for (Uint64 last = SDL_GetPerformanceCounter();;) {
        const Uint64 now = SDL_GetPerformanceCounter(), start = SDL_GetTicks64();
        bank += SDL_min(double(now - last) / SDL_GetPerformanceFrequency(), 0.25);
        last = now;
        for (SDL_Event event; SDL_PollEvent(&event);) {}
        int steps = 0;
        for (; bank >= 1 / 60.0; bank -= 1 / 60.0, ++steps) before = x, x += 0.05;
        const double drawn = before + (x - before) * bank * 60;
        SDL_RenderClear(renderer);
        SDL_RenderPresent(renderer);
        std::cout << R"(animstep {"steps": )" << steps << R"(, "alpha": )" << bank * 60 << R"(, "state": )" << x << R"(, "drawn": )" << drawn << "}\\n";
        while (SDL_GetTicks64() - start < 8) SDL_Delay(1);
    }
}`;

export function sdl(isWrong) {
    const folder = folderWith(`sdl-${isWrong}`, { "game.cpp": edited(sdlGame, "before + (x - before) * bank * 60", "x", isWrong) });
    const flags = execFileSync("pkg-config", ["--cflags", "--libs", "sdl2"], { encoding: "utf8" }).trim().split(" ");
    execFileSync("c++", ["game.cpp", ...flags, "-o", "game"], { cwd: folder });
    return ["--own-loop", "--game", join(folder, "game")];
}

export function love(isWrong) {
    const folder = folderWith(`love-${isWrong}`, {
        "conf.lua": "function love.conf(t) t.modules.window = false; t.modules.graphics = false; t.modules.audio = false end",
        "main.lua": edited(shown("lua"), "1 - math.exp(-3 * dt)", "0.05", isWrong),
    });
    return ["--own-loop", "--game", `love ${folder}`];
}

export function godot(isWrong) {
    const folder = folderWith(`godot-${isWrong}`, {
        "project.godot": 'config_version=4\n[application]\nrun/main_scene="res://main.tscn"\n[logging]\nfile_logging/enable_file_logging.pc=false\n',
        "main.tscn": '[gd_scene format=2]\n[ext_resource path="res://main.gd" type="Script" id=1]\n[node name="Main" type="Node2D"]\nscript = ExtResource( 1 )\n',
        "main.gd": edited(shown("gdscript"), "\tsteps = 0\n", "\tsteps = 0\n\tposition.x += 0.1\n", isWrong),
    });
    return ["--own-loop", "--game", `godot3-server --path ${folder}`];
}

export function phaser(isWrong) {
    const folder = folderWith(`phaser-${isWrong}`, {
        "index.html": `<script src="phaser.js"></script><script>${edited(shown("js"), "0.12 * delta", "2", isWrong)}</script>`,
    });
    copyFileSync(join(root, "node_modules/phaser/dist/phaser.min.js"), join(folder, "phaser.js"));
    return ["--game", `node tools/adapters/browser.mjs ${join(folder, "index.html")}`];
}
