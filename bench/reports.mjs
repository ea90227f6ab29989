// The review page's size and opening time, and how `diff` scales where clips are both renamed and changed.
import { copyFileSync, mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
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
    for (const words of [["diff", knight, input], ["test", folder]]) {
        const page = join(folder, `${words[0]}.html`);
        const { causes } = JSON.parse(run([program, ...words, "--html", page, "--json"]).stdout);
        const clips = new Set(causes.flatMap((/** @type {any} */ cause) => cause.clips ?? cause.cases)).size;
        const times = await openingTimes(page);
        report(`MB of \`${words[0]} --html\` for Knight`, statSync(page).size / 1e6, `${clips} clips changed`, { most: 10 });
        report("Seconds to open it", times[2] / 1000, `the median of five; the slowest took ${rounded(times[4] / 1000)}`, { most: 2 });
    }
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
}
