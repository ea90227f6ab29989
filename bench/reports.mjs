// The review page's size and opening time, and how `diff` scales where clips are both renamed and changed.
import { copyFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { sheet } from "../fixtures/squire/art.mjs";
import { drawn, launchChromium } from "../tests/interop/browser.mjs";
import { bend, writeEdited } from "../tests/interop/edits.mjs";
import { race, report, rounded, run } from "./measure.mjs";

/**
 * From asking for the page to the frame after its worst case is drawn, in a new tab each time.
 * @param {string} path
 */
async function openingTimes(path) {
    const browser = await launchChromium();
    const times = [];
    for (let round = 0; round < 5; ++round) {
        const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
        await page.goto(pathToFileURL(resolve(path)).href);
        await drawn(page);
        times.push(await page.evaluate(() => new Promise((done) => globalThis.requestAnimationFrame(() => done(performance.now())))));
        await page.close();
    }
    await browser.close();
    return times.sort((a, b) => a - b);
}

/**
 * @param {string[]} command
 * @param {string} subject
 * @param {string} page
 */
async function reportPage(command, subject, page) {
    const { causes } = JSON.parse(run([...command, "--html", page, "--json"]).stdout);
    const clips = new Set(causes.flatMap((/** @type {any} */ cause) => cause.clips ?? cause.cases)).size;
    const times = await openingTimes(page);
    report(`MB of \`${command[1]} --html\` for ${subject}`, statSync(page).size / 1e6, `${clips} clips changed`, { most: 10 });
    report("Seconds to open it", times[2] / 1000, `the median of five; the slowest took ${rounded(times[4] / 1000)}`, { most: 2 });
}

/**
 * @param {string} program
 * @param {string} folder
 * @param {string} knight
 */
async function knightPages(program, folder, knight) {
    const input = join(folder, "Knight.glb");
    copyFileSync(knight, input);
    writeFileSync(join(folder, "animstep.yaml"), "cases: [{inputs: Knight.glb}]");
    run([program, "test", folder, "--update"]);
    rmSync(input);
    await writeEdited(knight, input, bend(/./, (clip, key) => Math.sin(key / 5 + clip + 1)));
    for (const words of [["diff", knight, input], ["test", folder]]) await reportPage([program, ...words], "Knight", join(folder, `${words[0]}.html`));
}

/**
 * Thirty characters with a sheet of their own and ten clips each. Every clip's sprites and hitbox change.
 * @param {string} program
 * @param {string} folder
 */
async function spritePage(program, folder) {
    mkdirSync(folder);
    writeFileSync(join(folder, "project.godot"), "config_version=5\n");
    writeFileSync(join(folder, "animstep.yaml"), "cases: [{inputs: .}]");
    const save = (/** @type {string} */ version) => {
        const scene = readFileSync(new URL(`../fixtures/squire/godot/${version}.tscn`, import.meta.url), "utf8");
        const [clip] = /\[sub_resource type="Animation" [^]*?\n\n/.exec(scene) ?? [""];
        const numbers = [...Array(10).keys()];
        for (let character = 0; character < 30; ++character) {
            const clips = numbers.map((i) => clip.replace("Animation_slash", `Animation_${i}`).replace("length = 0.6", `length = ${0.6 + i / 20}`));
            const names = numbers.map((i) => `&"slash_${i}": SubResource("Animation_${i}")`);
            const own = scene.replace(clip, clips.join("")).replace(/&"slash": .*/, names.join(",\n")).replace("squire.png", `${character}.png`);
            writeFileSync(join(folder, `${character}.tscn`), own);
            writeFileSync(join(folder, `${character}.png`), sheet(0x2f6fc0 + 0x070300 * character, 4));
        }
    };
    save("before");
    run([program, "test", folder, "--update"]);
    save("after");
    await reportPage([program, "test", folder], "a 2D project", join(folder, "test.html"));
}

/**
 * A chain of clips of one length, each with a motion of its own.
 * @param {number} count
 * @param {boolean} edited
 */
const manyClips = (count, edited) => ({
    scenes: Array.from({ length: count }, (_, clip) => ({
        name: `${edited ? "new" : "old"}-${clip}`,
        entities: Array.from({ length: 8 }, (_, joint) => ({ name: `j${joint}`, position: [0, 0.2], ...(joint > 0 && { parent: `j${joint - 1}` }) })),
        tracks: Array.from({ length: 8 }, (_, joint) => ({
            kind: "rotation",
            target: `j${joint}`,
            keys: Array.from({ length: 11 }, (_, key) => ({ time: key / 10, value: Math.round(30 * Math.sin(clip * (joint + 1) + key)) + (edited && joint === 6 ? 5 : 0) })),
        })),
    })),
});

/**
 * @param {string} program
 * @param {string} folder for what it makes
 */
export async function benchReports(program, folder) {
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    const commands = [1000, 100].map((count) => {
        const files = [false, true].map((edited) => join(folder, `${count}-${edited}.json`));
        files.forEach((file, edited) => writeFileSync(file, JSON.stringify(manyClips(count, edited === 1))));
        return [program, "diff", ...files];
    });
    const [ten, one] = race(5, ...commands);
    report("Ten times the clips, renamed and changed, `diff`: time", ten / one, `${rounded(ten)} ms, ${rounded(one)} ms`, { most: 13 });
    if (process.env.ANIMSTEP_CORPUS) await knightPages(program, folder, join(process.env.ANIMSTEP_CORPUS, "characters/Knight.glb"));
    await spritePage(program, join(folder, "sprites"));
}
