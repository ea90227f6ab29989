import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { godot, love, phaser, sdl } from "./own_loops.mjs";
import { animstep, root, scratch } from "./support.mjs";

const page = readFileSync(join(root, "docs/games.md"), "utf8");

function compile(source, name, ...flags) {
    execFileSync("c++", ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-Icore", source, ...flags, "-o", join(scratch, name)], { cwd: root });
    return join(scratch, name);
}

const bulletFlags = execFileSync("pkg-config", ["--cflags", "--libs", "bullet"], { encoding: "utf8" }).replace("-I", "-isystem").trim();
const bullet = compile("tools/adapters/bullet.cpp", "bullet-game", ...bulletFlags.split(" "));

/** The table's most steps and findings, in the row whose first cell has the name, are the report's. */
function assertRow(name, report) {
    const rules = report.findings.map((finding) => `\`${finding.check}\``).join(", ");
    const cells = page.split("\n").find((line) => line.split("|")[1]?.includes(`${name} `)).split("|").map((cell) => cell.trim());
    assert.deepEqual(cells.slice(2, 4), [String(Math.max(...report.runs.map((run) => run.max_steps))), rules || "none"], JSON.stringify(report.findings));
}

for (const [name, command] of Object.entries({
    "`maxSubSteps` 10": `${bullet} 10`,
    "`maxSubSteps` 1": `${bullet} 1`,
    "`maxSubSteps` 0": `${bullet} 0`,
    "`World.step`": "node tools/adapters/cannon.mjs",
    "a force before each call": "node tools/adapters/cannon.mjs --push",
    "`Runner`": "node tools/adapters/matter.mjs",
})) {
    test(`the table in docs/games.md says what ${name} does`, () => assertRow(name, animstep("simulate", "--game", command)));
}

for (const [game, right, wrong] of [
    [sdl, "and a frame limiter", "drawn at its last step"],
    [love, "`love.update`", "closes 5% a frame"],
    [godot, "`_physics_process`", "a push in `_process`"],
    [phaser, "`smoothStep: false`", "2 pixels a frame"],
]) {
    test(`the table in docs/games.md says what ${game.name} does with its own loop, right and wrong`, () => {
        const report = animstep("simulate", ...game(false), "--strict", "--timeout", "300s");
        assertRow(right, report);
        assert.equal(report.ok, true, String(report.not_checked));
        assertRow(wrong, animstep("simulate", ...game(true), "--timeout", "300s"));
    });
}

test("stress finds nothing in Bullet or cannon-es, and shrinks the force that is applied each frame", () => {
    for (const game of [`${bullet} 10`, "node tools/adapters/cannon.mjs"])
        assert.equal(animstep("stress", "--game", game, "--cases", "100", "--strict").ok, true);
    const [finding] = animstep("stress", "--game", "node tools/adapters/cannon.mjs --push", "--cases", "10").findings;
    assert.deepEqual([finding.check, finding.moves.length], ["frame-dependent", 1]);
});

test("a recording of Godot's own loop shows its cap of eight steps", () => {
    const log = join(scratch, "godot.jsonl");
    execFileSync("godot3-server", ["--path", "tools/adapters", "-s", "godot_record.gd", log], { cwd: root, stdio: "ignore", timeout: 60_000 });
    const report = animstep("simulate", "--game-log", log);
    assert.deepEqual([report.runs[0].frames, report.runs[0].max_steps], [240, 8]);
    assert.ok(!JSON.stringify([report.findings, report.not_checked]).includes("unbounded-steps"));
});

test("the C++ adapter that docs/games.md shows passes", () => {
    writeFileSync(join(scratch, "shown.cpp"), page.match(/```cpp\n(.*?)```/s)[1]);
    assert.equal(animstep("stress", "--game", compile(join(scratch, "shown.cpp"), "shown"), "--cases", "100", "--strict").ok, true);
});
