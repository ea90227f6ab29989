import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { animstep, root, scratch } from "./support.mjs";

const godot = "godot3-server --path tools/adapters -s godot.gd {moves} {log}";
const babylon = "node tools/adapters/babylon.mjs";
const playcanvas = "node tools/adapters/playcanvas.mjs";
const page = readFileSync(join(root, "docs/engines.md"), "utf8");

function outcome(file, ...player) {
    const report = animstep("check", "--moves", join("tests/interop/cases", file), ...player);
    // One case seeks over its event on purpose.
    if (report.not_checked.some((gap) => !gap.includes("never pass"))) return "not checked";
    const faults = [...new Set(report.findings.map((finding) => finding.check))].join(", ");
    return report.ok ? String(report.fired.length) : `**${report.fired.length}, ${faults}**`;
}

for (const file of readdirSync(join(root, "tests/interop/cases"))) {
    test(`the table in docs/engines.md says what each engine does on ${file}`, () => {
        const cells = [outcome(file), ...[godot, babylon, playcanvas].map((player) => outcome(file, "--player", player))];
        const row = page.split("\n").find((line) => line.includes(`/${file})`)) ?? "";
        assert.deepEqual(row.split("|").slice(2, 6).map((cell) => cell.trim()), cells);
    });
}

for (const file of readdirSync(join(root, "tests/interop/backwards"))) {
    test(`docs/engines.md says under which --reverse each engine passes ${file}`, () => {
        const cells = [godot, babylon, playcanvas].map((player) => {
            const passes = (reverse) => {
                const report = animstep("check", "--moves", join("tests/interop/backwards", file), "--reverse", reverse, "--player", player);
                assert.doesNotMatch(JSON.stringify(report.not_checked), /lacks/);
                return report.findings.length === 0;
            };
            return ["fire", "silent"].filter(passes).join() || "**neither**";
        });
        const row = page.split("\n").find((line) => line.includes(`/${file})`)) ?? "";
        assert.deepEqual(row.split("|").slice(2, 5).map((cell) => cell.trim()), cells);
    });
}

for (const [name, player] of Object.entries({ Godot: godot, "Babylon.js": babylon })) {
    test(`stress finds the events that ${name} loses, in at most two advances`, () => {
        const [clip, repro] = [join(scratch, "loop.yaml"), join(scratch, "repro.jsonl")];
        writeFileSync(clip, "{duration: 1, loop: loop, tracks: [{kind: event, name: step, keys: [{time: 0.5}]}]}");
        const lost = animstep("stress", clip, "--player", player, "-o", repro).findings.find((each) => each.check === "lost");
        assert.ok(lost.moves.length <= 2 && lost.moves.every((move) => move.op === "advance"), JSON.stringify(lost));
        assert.equal(animstep("check", "--moves", repro, "--player", player).ok, false);
    });
}

test("stress finds the range that PlayCanvas leaves open", () => {
    const clip = join(scratch, "swing.yaml");
    writeFileSync(clip, "{duration: 1, tracks: [{kind: event, keys: [{name: hit, time: 0.2, until: 0.6}]}]}");
    const report = animstep("stress", clip, "--player", playcanvas, "--cases", "100");
    assert.deepEqual(report.supports, ["speed", "play", "stop"]);
    assert.ok(report.findings.find((each) => each.check === "lost" && each.event === "hit.end").moves.length <= 2);
});

test("the adapter that docs/engines.md shows passes stress", () => {
    const adapter = join(scratch, "adapter.mjs");
    writeFileSync(adapter, page.match(/```js\n(.*?)```/s)[1]);
    const report = animstep("stress", "fixtures/walk.yaml", "--player", `node ${adapter}`);
    assert.deepEqual([report.findings, report.cases], [[], 1000]);
});
