// What reviewers come to the page to do, in each browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { sheet } from "../../fixtures/squire/art.mjs";
import { launchers } from "./browser.mjs";
import { wrapInShell, writeEdited } from "./edits.mjs";
import { animstep, animstepIn, fixtures, scratch } from "./support.mjs";

/* global document, innerHeight */

function edit(path, ...pairs) {
    writeFileSync(path, pairs.reduce((text, [from, to]) => (assert.ok(text.includes(from), from), text.replace(from, to)), readFileSync(path, "utf8")));
}

/** A suite's page, after `change` was made to the folder that `fill` made. */
function suitePage(name, suite, fill, change) {
    const folder = join(scratch, name);
    mkdirSync(folder);
    fill(folder);
    writeFileSync(join(folder, "animstep.yaml"), suite);
    animstep("test", folder, "--update");
    change(folder);
    animstep("test", folder, "--html", `${folder}.html`);
    return `${folder}.html`;
}

const pages = {};
{
    const [whole, broken] = ["whole.glb", "broken.glb"].map((name) => join(scratch, name));
    await writeEdited(join(fixtures, "smith/before.glb"), whole, wrapInShell(0));
    await writeEdited(join(fixtures, "smith/before.glb"), broken, wrapInShell(0.02));
    animstep("diff", whole, broken, "--html", (pages.covered = join(scratch, "covered.html")));
}
{
    // The old sheet is only in git.
    const folder = join(scratch, "godot");
    cpSync(join(fixtures, "squire/godot"), folder, { recursive: true });
    for (const words of [["init", "-q"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-qm", "a"]]) execFileSync("git", words, { cwd: folder });
    cpSync(join(folder, "after.tscn"), join(folder, "before.tscn"));
    writeFileSync(join(folder, "squire.png"), sheet(0x22aa44));
    animstepIn(folder, "diff", "--against", "HEAD", "--html", (pages.godot = `${folder}.html`));
}
pages.unity = suitePage(
    "unity",
    "cases: [{inputs: Assets/Slash.anim}]",
    (folder) => cpSync(join(fixtures, "squire/unity"), folder, { recursive: true }),
    (folder) => edit(join(folder, "Assets/Slash.anim"), ["value: 0.8", "value: 0.2"], ["fileID: 101", "fileID: 106"]),
);

// In each clip four joints go astray at one moment and one at another, and one of them is the same fault in every clip.
const clipNames = ["Run", "RunBack", "Jump", "Walk", "WalkFast", "Idle", "Hit", "Roll"];
function saveClips(folder, astray) {
    for (const [clip, name] of clipNames.entries()) {
        const joints = ["shared", ...[1, 2, 3, 4].map((joint) => `${name}-${joint}`)];
        const keys = (joint) => [0, joint === 4 ? 0.8 : 0.5, 1].map((time, key) => ({ time, value: [joint, key === 1 && astray ? 0.1 * (1 + joint * (clip + 1)) : 0] }));
        const tracks = joints.map((target, joint) => ({ kind: "position", target, keys: keys(joint) }));
        writeFileSync(join(folder, `${name}.json`), JSON.stringify({ name, entities: joints.map((joint) => ({ name: joint })), tracks }));
    }
}
pages.many = suitePage("many", "cases: [{inputs: '*.json'}]", (folder) => saveClips(folder, false), (folder) => saveClips(folder, true));

pages.machine = suitePage(
    "machine",
    "cases: [{inputs: knight.yaml}, {inputs: door.yaml, rules: [{count: footstep, is: 1}]}, {inputs: walk.yaml}]",
    (folder) => {
        for (const name of ["machines/knight.yaml", "door.yaml", "walk.yaml"]) cpSync(join(fixtures, name), join(folder, name.replace(/.*\//, "")));
        edit(join(folder, "knight.yaml"), ["{name: Hurt, clip: flinch}", "{name: Dodge, clip: stand}"], ["from: any, to: Hurt", "from: Idle, to: Dodge"], ["from: Hurt", "from: Dodge"], ["exit: 0.9", "exit: 0.95"]);
    },
    (folder) => {
        cpSync(join(fixtures, "machines/knight.yaml"), join(folder, "knight.yaml"));
        edit(join(folder, "door.yaml"), ["{time: 0.5, name: footstep}", "{time: 0.5, name: footstep}\n      - {time: 0.6, name: footstep}"]);
        edit(join(folder, "walk.yaml"), ["name: walk", "name: stroll"]);
    },
);

for (const [name, launch] of Object.entries(launchers)) {
    describe(name, () => {
        let browser, page;
        const troubles = [];
        before(async () => {
            browser = await launch();
            page = await browser.newPage();
            await page.setViewport({ width: 1366, height: 768 });
            page.on("pageerror", (error) => troubles.push(error.message));
        });
        after(async () => {
            await browser.close();
            assert.deepEqual(troubles, []);
        });

        const settled = () => page.waitForSelector("#case[aria-busy=false]");
        const open = async (path, hash = "") => {
            await page.goto("about:blank");
            await page.goto(pathToFileURL(path).href + hash);
            await settled();
        };
        const texts = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
        const text = async (selector) => (await texts(selector))[0];
        const said = () => page.$eval("#stage", (stage) => stage.getAttribute("aria-description"));
        const follow = async (selector, words) => {
            await page.$$eval(selector, (all, wanted) => all.find((each) => each.textContent.includes(wanted)).click(), words);
            await settled();
        };
        /** In each half of the stage, between its captions: how many solid pixels pass a test, and their mean x. */
        const find = (isWanted) =>
            page.$eval("#stage", (canvas, source) => {
                const wanted = new Function(`return ${source}`)();
                const width = Math.floor(canvas.width / 2);
                return [0, width].map((left) => {
                    const { data } = canvas.getContext("2d").getImageData(left, 0.2 * canvas.height, width, 0.7 * canvas.height);
                    let [count, sum] = [0, 0];
                    for (let i = 0; i < data.length; i += 4) {
                        if (data[i + 3] > 200 && wanted(data[i], data[i + 1], data[i + 2])) [count, sum] = [count + 1, sum + ((i / 4) % width)];
                    }
                    return { count, x: sum / count };
                });
            }, String(isWanted));
        const shows = async (isWanted) => (await find(isWanted)).map(({ count }) => count > 100);
        const isHot = (r, g, b) => r > 80 && r > 1.5 * b && r > 0.9 * g;
        const isLive = (r, g, b) => r === 0xd8 && g === 0x1b && b === 0x1b;
        const isBlueTunic = (r, g, b) => r === 0x2f && b === 0xc0 && g < 0x70;

        test("damage to a mesh that another covers is seen at once, and the view pans", async () => {
            await open(pages.covered);
            const [, damage] = await find(isHot);
            assert.ok(damage.count > 1000, `${damage.count}`);
            await page.click("#fade");
            assert.deepEqual(await shows(isHot), [false, false]);
            await page.click("#meshes-fold summary");
            await page.click("#meshes input[value=shell]");
            assert.deepEqual(await shows(isHot), [false, true]);

            const [{ x }, scale] = [(await find(isHot))[1], await page.$eval("#stage", (stage) => (stage.scrollIntoView(), stage.width / stage.clientWidth))];
            await page.mouse.move(300, 200);
            await page.keyboard.down("Shift");
            await page.mouse.down();
            await page.mouse.move(340, 200);
            await page.mouse.up();
            await page.keyboard.up("Shift");
            assert.ok(Math.abs((await find(isHot))[1].x - x - 40 * scale) < 2);
        });

        test("a Godot hitbox and two sprite frames: both versions play, and every difference has a row and a line", async () => {
            await open(pages.godot);
            assert.deepEqual(await shows(isLive), [true, false]);
            assert.deepEqual(await shows(isBlueTunic), [true, false]);
            assert.deepEqual(await texts("#differences li"), [
                "Hitbox/Shape:disabled, from 0.3 to 0.4 s (frame 6 to 8): off → on",
                "Sprite:frame, from 0.1 to 0.2 s (frame 2 to 4): 1 → 6",
                "Sprite:frame, from 0.5 to 0.6 s (frame 10 to 12): 5 → 7",
            ]);
            assert.deepEqual(await Promise.all([".held.before", ".held.after", ".differs"].map(async (kind) => (await texts(kind)).length)), [9, 9, 3]);
            await follow("#differences a", "5 → 7");
            assert.equal(await said(), "Before: squire.png #5. After: squire.png #7.");
            await page.click("#play");
            await page.waitForFunction(() => document.getElementById("stage").getAttribute("aria-description").includes("#1. After: squire.png #6"));
        });

        test("a Unity curve is plotted, and a sprite that only the golden names is shown and named", async () => {
            await open(pages.unity);
            const lowest = (side) => page.$eval(`.curve.${side}`, (line) => line.getBBox().height);
            assert.ok(Math.abs((await lowest("after")) / (await lowest("before")) - 0.8 / 0.2) < 0.1);
            await follow("#causes a", "squire_6");
            assert.equal(await said(), "Before: squire_1. After: squire_6.");
            assert.deepEqual(await shows(isBlueTunic), [true, true]);
        });

        test("each cause opens its own case, joint and moment, and becomes the headline", async () => {
            await open(pages.many);
            const causes = (await texts("#causes > section > ul > li > a")).filter((cause) => !cause.includes("shared"));
            assert.equal(causes.length, 32);
            for (const cause of causes.filter((each) => /"(Run-[14]|Roll-[234])/.test(each))) {
                const [, joint, clip, number] = /"((\w+)-(\d))"/.exec(cause);
                await follow("#causes a", cause);
                assert.equal(await text("#name"), `failed ${clip}.json`);
                assert.ok((await text("#lead")).startsWith(`"${joint}"`));
                assert.equal(await said(), `The ring is on ${joint}.`);
                assert.equal(await text("#time"), number === "4" ? "0.800 s (frame 24)" : "0.500 s (frame 15)");
            }
        });

        test("a search for a clip leads to that clip, which is marked in sight", async () => {
            await open(pages.many);
            await page.type("#search", "walk\n");
            await settled();
            assert.equal(await text("#name"), "failed Walk.json");
            await page.$eval("#search", (box) => box.select());
            await page.type("#search", "jump");
            await follow("#causes li:not([hidden]) > a", '"shared"');
            assert.equal(await text("#name"), "failed Jump.json");

            await open(pages.many, "#case=Run.json");
            const isInSight = (rows) => rows.map((row) => row.getBoundingClientRect()).some((box) => box.height > 0 && box.top > 0 && box.bottom < innerHeight);
            assert.ok(await page.$$eval("nav .current", isInSight));
        });

        test("accept is offered only where it clears the failure", async () => {
            for (const [id, offers] of [["door.yaml", false], ["knight.yaml#@setup", false], ["walk.yaml", true]]) {
                await open(pages.machine, `#case=${encodeURIComponent(id)}`);
                assert.equal((await text("#steps")).includes("Accept:"), offers, id);
            }
            assert.equal((await texts("nav .step code")).length, 1);
        });

        test("a machine's graph says what changed, and its counterexample plays", async () => {
            await open(pages.machine, "#case=knight.yaml%23@setup");
            const parts = async (kind) => (await texts(`#graphs ${kind} > title`)).map((tip) => tip.split(" (")[0]).sort();
            assert.deepEqual(await parts(".added"), ["Any State → Hurt", "Hurt", "Hurt → Idle"]);
            assert.deepEqual(await parts(".removed"), ["Dodge", "Dodge → Idle", "Idle → Dodge"]);
            assert.deepEqual(await parts(".changed"), ["Attack → Idle"]);
            await follow("#causes a", "stays true");
            assert.deepEqual(await texts("#graphs .playing text"), ["Attack", "+ Hurt"]);
            await page.click("#play");
            await page.waitForFunction(() => document.getElementById("playing").textContent === "Playing: Hurt");
        });
    });
}
