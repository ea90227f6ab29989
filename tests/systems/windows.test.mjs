// What is different on Windows, under Wine, with toy_windows.cpp as the other programs.
import assert from "node:assert/strict";
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";

import { clip, Folder } from "./support.mjs";

const toy = join(process.env.ANIMSTEP_PROGRAMS, "toy-windows");
const toyFile = join(process.env.ANIMSTEP_BUILD, "tests/toy-windows.exe");
const recorded = (folder, name) => readFileSync(folder.at(name), "utf16le").split("\0").slice(0, -1);

function withDoor() {
    const folder = new Folder();
    folder.copy("fixtures/door.yaml", "door.yaml");
    folder.write("my tools/tøy.exe", readFileSync(toyFile));
    return folder;
}

test("the program needs no DLL that Windows lacks", () => {
    const exe = join(process.env.ANIMSTEP_BUILD, "animstep.exe");
    const { stdout } = new Folder().start("x86_64-w64-mingw32-objdump", ["-p", exe]);
    const names = [...stdout.matchAll(/DLL Name: (.*)/g)].map((match) => match[1].toLowerCase());
    assert.deepEqual(names.sort(), ["kernel32.dll", "msvcrt.dll", "shell32.dll"]);
});

test("arguments and paths may be in any script", () => {
    const folder = new Folder();
    folder.write("動き 🎬/ходьба.yaml", clip("βήμα"));
    folder.there(["bake", String.raw`動き 🎬\ходьба.yaml#βήμα`, "-o", String.raw`нові\✓.json`]);
    assert.equal(JSON.parse(readFileSync(folder.at("нові/✓.json"), "utf8")).name, "βήμα");
    assert.match(folder.there(["inspect", String.raw`動き 🎬\ない.yaml`], 2).stderr, /^動き 🎬\/ない.yaml: error: can't open/u);
});

test("paths and patterns may name another drive", (context) => {
    const drive = new Folder(join(process.env.WINEPREFIX, "drive_c"));
    context.after(() => rmSync(drive.path, { recursive: true }));
    const name = `C:\\${basename(drive.path)}`;
    drive.write("clips/run.yaml", clip("run"));
    drive.write("animstep.yaml", "cases: [{inputs: clips/*.yaml}]");
    const folder = new Folder();
    folder.there(["test", `${name}\\animstep.yaml`, "--update"]);
    assert.deepEqual(Object.keys(drive.files("goldens")), ["clips/run.yaml/run.json"]);
    drive.here(["test"]);

    folder.write("animstep.yaml", `cases: [{inputs: '${name}\\clips\\*.yaml'}]`);
    assert.equal(folder.there(["test", "--list"]).stdout, `C:/${basename(drive.path)}/clips/run.yaml\n`);
    folder.there(["test", "--update"]);
    folder.there(["test", "--strict"]);
    const over = ["strip", `${name}\\clips\\run.yaml`, "-o", `${name}/CLIPS/RUN.yaml`];
    assert.match(folder.there(over, 2).stderr, /would replace this file/);
});

test("a project may be on a share", (context) => {
    const server = join(process.env.WINEPREFIX, "dosdevices/unc/studio");
    mkdirSync(server, { recursive: true });
    context.after(() => rmSync(server, { recursive: true }));
    const share = new Folder(server);
    const name = `\\\\studio\\${basename(share.path)}`;
    share.copy("fixtures/godot", "game");
    share.write("game/run.yaml", clip("run"));
    share.write("game/animstep.yaml", "cases: [{inputs: ['*.tscn', run.yaml]}]");
    const folder = new Folder();
    folder.there(["test", `${name}\\game\\animstep.yaml`, "--update"]);
    share.here(["test", "game", "--no-cache"]);
    folder.there(["test", `${name}\\game`, "--strict", "--no-cache"]);
    assert.equal(JSON.parse(folder.there(["lint", `${name}\\game\\r*.yaml`, "--json"]).stdout).ok, true);

    folder.write("run.yaml", clip("run"));
    folder.write("animstep.yaml", `{goldens: '${name}\\kept', cases: [{inputs: run.yaml}]}`);
    folder.there(["test", `Z:${folder.path}`, "--update"]);
    assert.ok("run.yaml/run.json" in share.files("kept"));
});

test("the program expands the wildcards that Windows's shells leave to it", () => {
    const folder = new Folder();
    for (const name of ["a", "b"]) folder.write(`clips/${name}.yaml`, clip(`lift-${name}`));
    const lint = ["lint", "--json", "--loop", "l*"];
    assert.equal(folder.there([...lint, "clips\\*.yaml"], 1).stdout, folder.here([...lint, "clips/a.yaml", "clips/b.yaml"], 1).stdout);
});

test("a path that starts with a slash is no option", () => {
    const folder = new Folder();
    folder.write("run.yaml", clip("run"));
    assert.match(folder.there(["inspect", folder.at("run.yaml")]).stdout, /1 clip/);
});

test("paths may be longer than 260 characters", () => {
    const folder = new Folder();
    const deep = Array(6).fill("a-folder-with-a-long-name-".repeat(2)).join("/");
    folder.write(`${deep}/run.yaml`, clip("run"));
    folder.write(`${deep}/gone.yaml`, clip("gone"));
    folder.write("animstep.yaml", "cases: [{inputs: 'a*/**/*.yaml'}]");
    folder.there(["test", "--update"]);
    rmSync(folder.at(`${deep}/gone.yaml`));
    folder.there(["test", "--prune"]);
    assert.deepEqual(Object.keys(folder.files("goldens")), [`${deep}/run.yaml/run.json`]);
    assert.ok(!existsSync(folder.at(`goldens/${deep}/gone.yaml`)));
    assert.equal(JSON.parse(folder.there(["test", "--json"]).stdout).cases[0].cached, true);
    folder.write(`${deep}/run.yaml`, clip("run", 2));
    folder.there(["test"], 1);
});

test("an output is replaced whole, and left alone if it is locked or read-only", () => {
    const folder = new Folder();
    folder.write("run.yaml", clip("run"));
    folder.write("out/run.json", "old");
    const bake = "bake run.yaml -o out/run.json";
    assert.match(folder.start(toy, ["hold", "out/run.json", `animstep ${bake}`], 2).stderr, /^out\/run.json: .*locked by another/);
    assert.match(folder.start(toy, ["hide", "run.yaml", `animstep ${bake}`], 2).stderr, /^run.yaml: .*locked by another/);
    chmodSync(folder.at("out/run.json"), 0o444);
    assert.match(folder.there(bake.split(" "), 2).stderr, /^out\/run.json: .*read-only/);
    assert.deepEqual(folder.files("out"), { "run.json": "old" });

    chmodSync(folder.at("out/run.json"), 0o644);
    folder.there(bake.split(" "));
    assert.deepEqual(Object.keys(folder.files("out")), ["run.json"]);
    folder.here(["diff", "run.yaml", "out/run.json"]);
    folder.there(["diff", "run.yaml", "run.yaml", "--html", "NUL"]);
});

const adapters = [
    ["--player", ["stress", "door.yaml"]],
    ["--game", ["simulate", "--trace", "gen:steady,frames=10"]],
];
for (const [flag, command] of adapters) {
    test(`${flag} passes its words on as they were written`, () => {
        const folder = withDoor();
        const line = String.raw`"my tools\tøy" record words "a b" '"q" \"' C:\x\ "d e\" "" %PATH% & * 歩く`;
        assert.match(folder.there([...command, flag, line], 2).stderr, /failed with exit code 3/);
        assert.deepEqual(recorded(folder, "words"), ["a b", '"q" \\"', "C:\\x\\", "d e\\", "", "%PATH%", "&", "*", "歩く"]);
    });

    test(`${flag}'s timeout ends the program and what it started`, async () => {
        const folder = withDoor();
        const { stderr } = folder.there([...command, flag, "toy-windows hang beats", "--timeout", "3s"], 2);
        assert.match(stderr, /didn't finish within its timeout/);
        await assertStopped(folder);
    });
}

async function assertStopped(folder) {
    const beats = statSync(folder.at("beats")).size;
    await setTimeout(500);
    assert.equal(statSync(folder.at("beats")).size, beats);
}

test("a sound player passes, and one that is faulty, crashes or is missing is named", () => {
    const folder = withDoor();
    folder.write("step.yaml", "{duration: 1s, tracks: [{kind: event, name: step, keys: [{time: 0.5}]}]}");
    folder.there(["stress", "step.yaml", "--player", "toy-player"]);
    assert.match(folder.there(["stress", "step.yaml", "--player", "toy-player closed"], 1).stdout, /"step"/);
    assert.match(folder.there(["stress", "door.yaml", "--player", "toy-windows crash -"], 2).stderr, /crashed with exception 0xC0000005/);
    assert.match(folder.there(["stress", "door.yaml", "--player", "no-such"], 2).stderr, /can't start the player "no-such": No such file/);
});

test("convert runs a program or a batch file in the suite's folder, and ends it on a timeout", async () => {
    const folder = withDoor();
    folder.here(["bake", "door.yaml", "--rate", "10", "-o", "door.glb"]);
    folder.write("a & b/дверь (1).c3d", readFileSync(folder.at("door.glb")));
    const suite = (words, more = "") => folder.write("animstep.yaml", `cases: [{inputs: "*/*.c3d", convert: [${words}]${more}}]`);
    suite(String.raw`'my tools\tøy.exe', copy, "{in}", "{out}"`);
    folder.there(["test", "--update"]);

    folder.write("my tools/to-glb.cmd", "@toy-windows copy %1 %2\r\n");
    suite(`my tools/to-glb, "{in}", "{out}"`);
    folder.there(["test", "--no-cache"]);
    suite(`my tools/to-glb, "%PATH%", "{out}"`);
    assert.match(folder.there(["test"], 2).stdout, /a batch file can't be given "%PATH%"/);

    suite(`toy-windows, hang, beats, "{out}"`, ", timeout: 3s");
    assert.match(folder.there(["test"], 2).stdout, /didn't finish within its timeout/);
    await assertStopped(folder);
});

test("a console shows any script, and colour, whatever its code page", () => {
    const folder = new Folder();
    folder.write("ходьба-é.yaml", clip("run"));
    folder.write("animstep.yaml", "cases: [{inputs: ходьба-é.yaml}]");
    folder.start(toy, ["console", "cells", "animstep test"], 1);
    const cells = [...readFileSync(folder.at("cells"), "utf16le")];
    const [text, colours] = [0, 1].map((part) => cells.filter((_, index) => index % 2 === part).join(""));
    const colourOf = (word) => colours.slice(text.indexOf(word)).slice(0, word.length);
    assert.ok(!text.includes("[0m") && !text.includes("[K"), text);
    assert.equal(colourOf("FAIL"), "rrrr", text);
    assert.equal(colourOf("ходьба-é"), "wwwwwwww", text);
});
