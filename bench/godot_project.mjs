// What a Godot project costs: a rerun against a first run, and ten times the actors.
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { race, report, rounded, run } from "./measure.mjs";

const sample = new URL("../tests/project/godot/lamplighter/", import.meta.url);

/**
 * Copies of a small game in one project, each with uids and a script class of its own.
 * @param {string} program
 * @param {string} folder
 * @param {number} count
 */
function writeProject(program, folder, count) {
    for (let copy = 0; copy < count; ++copy) {
        const part = join(folder, `part${copy}`);
        cpSync(sample, part, { recursive: true });
        rmSync(join(part, "project.godot"));
        for (const file of readdirSync(part).flatMap((name) => (name.includes(".") ? [name] : readdirSync(join(part, name)).map((inner) => join(name, inner))))) {
            const path = join(part, file);
            if (file.endsWith(".png")) continue;
            const text = readFileSync(path, "utf8").replaceAll("res://", `res://part${copy}/`).replaceAll("uid://", `uid://${copy}x`);
            writeFileSync(path, text.replace(/\bActor\b/g, `Actor${copy}`));
        }
    }
    cpSync(new URL("project.godot", sample), join(folder, "project.godot"));
    run([program, "init", folder]);
    run([program, "test", folder, "--update"]);
    if (run([program, "test", folder]).status !== 0) throw new Error(`${folder} doesn't pass`);
    return [program, "test", folder];
}

/**
 * @param {string} program
 * @param {string} folder for what it makes
 */
export function benchGodotProject(program, folder) {
    rmSync(folder, { recursive: true, force: true });
    const [large, small] = [200, 20].map((count) => writeProject(program, join(folder, `game-${count}`), count));
    const [first, tenth] = race(3, [...large, "--no-cache"], [...small, "--no-cache"]);
    const reruns = [1, 2, 3].map((copy) => {
        appendFileSync(join(folder, `game-200/part${copy}/actors/keeper.tscn`), "\n");
        return race(1, large)[0];
    });
    const rerun = Math.min(...reruns);
    report("A Godot project of 3,800 files: a rerun with one changed / a first run", rerun / first, `${rounded(rerun)} ms, ${rounded(first)} ms`, { most: 0.1 });
    report("Ten times the Godot project: time", first / tenth, `${rounded(first)} ms, ${rounded(tenth)} ms`, { most: 13 });
}
