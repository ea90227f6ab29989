import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { drawn, launchChromium } from "./browser.mjs";
import { bend, slow, wrap, writeEdited } from "./edits.mjs";
import { animstep, corpusClips, fixtures, scratch } from "./support.mjs";

const browser = await launchChromium();
after(() => browser.close());

/** Runs `use` on the page, and fails if it logs an error or asks for anything outside itself. */
async function visit(path, use, { hash = "", ...options } = {}) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...options });
    page.setDefaultTimeout(15_000);
const troubles = [];
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || troubles.push(request.url()));
    await page.goto(pathToFileURL(path).href + hash);
    await drawn(page);
    await use(page);
    await page.close();
    assert.deepEqual(troubles, []);
}

let made = 0;
const scratchFile = (ending) => join(scratch, `${++made}${ending}`);

function written(text, ending = ".yaml") {
    const path = scratchFile(ending);
    writeFileSync(path, typeof text === "string" ? text : JSON.stringify(text));
    return path;
}

function diffPage(before, now) {
    const path = scratchFile(".html");
    animstep("diff", before, now, "--html", path);
    return path;
}

const picture = (page) => page.locator("#stage").evaluate((canvas) => canvas.toDataURL());

/** How many pixels in each half of the stage, above its legend, pass a test of their red, green and blue. */
const countPixels = (page, isWanted) =>
    page.locator("#stage").evaluate((canvas, source) => {
        const wanted = new Function(`return ${source}`)();
        return [0, canvas.width / 2].map((left) => {
            const { data } = canvas.getContext("2d").getImageData(left, 0.1 * canvas.height, canvas.width / 2, 0.8 * canvas.height);
            let count = 0;
            for (let i = 0; i < data.length; i += 4) count += data[i + 3] > 0 && wanted(data[i], data[i + 1], data[i + 2]) ? 1 : 0;
            return count;
        });
    }, String(isWanted));
const isHot = (r, g, b) => r > 80 && r > 1.5 * b && r > 0.9 * g;
const isBlue = (r, g, b) => b > 1.3 * r && b > 100;

const smith = ["before.glb", "after.glb"].map((name) => join(fixtures, "smith", name));
const smithPage = diffPage(...smith);

test("it opens on the worst change at its worst moment, with the player on the first screen", () =>
    visit(smithPage, async (page) => {
        assert.equal(await page.textContent("#name"), "changed Swing");
        assert.equal(await page.textContent("#time"), "0.700 s (frame 21)");
        const box = await page.locator("#player").boundingBox();
        assert.ok(box.y < 160 && box.y + box.height <= 768, JSON.stringify(box));
        const [left, right] = await countPixels(page, isHot);
        assert.ok(left === 0 && right > 1000, `${left}, ${right}`);
        assert.ok((await countPixels(page, isBlue))[0] > 10_000);
        // The two exports part only after frame 12.
        await page.locator("#scrub").fill("0.2");
        assert.deepEqual(await countPixels(page, isHot), [0, 0]);
    }));

test("keys step by frames, and it plays, orbits, overlays and sorts", () =>
    visit(smithPage, async (page) => {
        const worst = await picture(page);
        for (const [key, time] of [["ArrowRight", "0.733 s (frame 22)"], ["Shift+ArrowLeft", "0.400 s (frame 12)"], ["w", "0.700 s (frame 21)"]]) {
            await page.keyboard.press(key);
            assert.equal(await page.textContent("#time"), time);
            assert.equal((await picture(page)) === worst, key === "w");
        }
        await page.keyboard.press("Space");
        await page.locator("#time", { hasNotText: "0.700 s" }).waitFor();
        await page.click("#worst");
        assert.equal(await page.textContent("#play"), "Play");
        assert.equal(await picture(page), worst);

        await page.mouse.move(300, 300);
        await page.mouse.down();
        await page.mouse.move(400, 320);
        await page.mouse.up();
        assert.equal(await page.inputValue("#view"), "orbited");
        assert.notEqual(await picture(page), worst);
        await page.keyboard.press("o");
        const ghost = (await countPixels(page, isBlue)).reduce((a, b) => a + b);
        assert.ok(ghost > 1000 && ghost < 10_000, `only the arm that moved has a ghost: ${ghost}`);

        await page.click("#joints-fold summary");
        assert.equal(await page.locator("#joints td").first().textContent(), "hand.r");
        await page.click("th[data-key=name]");
        assert.equal(await page.locator("#joints td").first().textContent(), "arm.l");
    }));

test("back, forward and a link restore the case, the time and the list", async () => {
    const shown = async (page) => {
        await drawn(page);
        return [await page.textContent("#name"), await page.textContent("#time"), await page.textContent("#index .current"), await picture(page)];
    };
    let link, walk;
    await visit(smithPage, async (page) => {
        for (let i = 0; i < 3; ++i) await page.keyboard.press("ArrowLeft");
        const swing = await shown(page);
        await page.click("#index a:has-text('Walk')");
        await drawn(page);
        await page.locator("#scrub").fill("0.5");
        await page.keyboard.press("o");
        walk = await shown(page);
        assert.deepEqual(walk.slice(0, 2), ["changed Walk", "0.500 s (frame 15)"]);
        await page.waitForURL(/t=0.5&.*overlay/);
        link = new URL(page.url()).hash;
        await page.goBack();
        await page.locator("#name", { hasText: "Swing" }).waitFor();
        assert.deepEqual(await shown(page), swing);
        await page.goForward();
        await page.locator("#name", { hasText: "Walk" }).waitFor();
        assert.deepEqual(await shown(page), walk);
    });
    await visit(smithPage, async (page) => assert.deepEqual(await shown(page), walk), { hash: link });
    await visit(smithPage, async (page) => assert.match(await page.textContent("#notice"), /no case "Jump"/), { hash: "#case=Jump&t=x&view=y" });
});

test("a moved event's two places are joined, no label covers another, and shapes are drawn", async () => {
    const door = readFileSync(join(fixtures, "door.yaml"), "utf8");
    const crowd = Array.from({ length: 6 }, (_, i) => `      - {time: 0.5${i}, name: a long name for event ${i}}\n`).join("");
    const crowded = door.replace("      - {time: 1, until", `${crowd}$&`);
    const path = diffPage(written(crowded), written(crowded.replace("0.5, name: footstep", "0.7, name: footstep").replace("0.53,", "0.54,")));
    for (const colorScheme of ["light", "dark"]) {
        await visit(path, async (page) => {
            assert.match(await page.textContent("#time"), /^0.5\d0 s/);
            const boxes = (selector) => page.locator(selector).evaluateAll((all) => all.map((each) => each.getBoundingClientRect().toJSON()));
            const [[from], [to], [join]] = await Promise.all(["rect.before[data-time='0.5']", "rect.after[data-time='0.7']", ".join"].map(boxes));
            assert.ok(Math.abs(join.left - (from.left + from.right) / 2) < 2 && Math.abs(join.right - (to.left + to.right) / 2) < 2);
            assert.match(await page.textContent("#timeline"), /\+6 frames/);
            const labels = await boxes("#timeline text");
            for (const [i, a] of labels.entries()) {
                assert.ok(!labels.slice(i + 1).some((b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom));
            }
            await page.click("rect.after[data-time='0.7']");
            assert.equal(await page.textContent("#time"), "0.700 s (frame 21)");
            assert.ok((await countPixels(page, (r, g, b) => r === 0xe8 && g === 0x59 && b === 0x0c)).every((count) => count > 1000));
        }, { colorScheme });
    }
});

test("a suite's page has every case and change, finds them, and puts lint on the timeline", async () => {
    const folder = scratchFile("-suite");
    mkdirSync(folder);
    const rig = (clip, x) => ({ duration: 1, entities: Array.from({ length: 30 }, (_, i) => ({ name: `joint-${clip}-${i}`, position: [x * (i + 1), i] })) });
    const save = (x) => Array.from({ length: 25 }, (_, clip) => writeFileSync(join(folder, `${clip}.json`), JSON.stringify(rig(clip, x * (clip + 1)))));
    save(0);
    copyFileSync(join(fixtures, "walk.yaml"), join(folder, "walk.yaml"));
    writeFileSync(join(folder, "pop.yaml"), "source: walk.yaml");
    writeFileSync(join(folder, "animstep.yaml"), "cases: [{inputs: '*.json'}, {inputs: pop.yaml, lint: {only: [pop]}}]");
    animstep("test", folder, "--update");
    save(0.1);
    const keys = [0, 9, 10, 11, 30].map((frame) => `{time: ${frame}f, value: ${frame === 10 ? 60 : 0}}`);
    writeFileSync(join(folder, "pop.yaml"), `{source: walk.yaml, tracks: [{kind: rotation, target: chest, keys: [${keys}]}]}`);
    const path = scratchFile(".html");
    animstep("test", folder, "--html", path);
    await visit(path, async (page) => {
        assert.equal(await page.textContent("#name"), "failed 24.json");
        assert.equal(await page.locator("#messages li").count(), 30);
        assert.equal(await page.locator("#index li").count(), 26);
        assert.match(await page.textContent("#steps"), /animstep test --update .* --case 24.json/);
        await page.fill("#search", "joint-3-29");
        assert.equal(await page.locator("#causes li:visible").count(), 1);
        assert.match(await page.textContent("#hidden"), /Showing 1 of 75\d causes and 1 of 26 cases/);
        await page.click("#causes li:visible a");
        await page.locator("#name", { hasText: "failed 3.json" }).waitFor();

        await page.fill("#search", "");
        await page.selectOption("#kind", "pop");
        await page.click("#index li a");
        await page.click("#timeline .finding");
        assert.equal(await page.textContent("#time"), "0.333 s (frame 10)");
    });
});

test("the page's own skinning and morphing find the surface error that was measured", async () => {
    const clips = corpusClips.filter((path) => /(CesiumMan|AnimatedMorphCube).gltf$/.test(path));
    for (const [path, edit] of [[smith[0], bend(/^shin.l/, (_, key) => key)], [smith[0], wrap(2)], ...clips.map((clip) => [clip, slow(1.5)])]) {
        const edited = await writeEdited(path, scratchFile(".glb"), edit);
        const measured = animstep("diff", path, edited).surface_error * 1000;
        await visit(diffPage(path, edited), async (page) => {
            const [, size, unit] = /now ([\d.]+) (m+)/.exec(await page.getAttribute("#stage", "aria-description"));
            assert.ok(Math.abs((size * (unit === "m" ? 1000 : 1)) / measured - 1) < 1e-3, `${path}: ${size} ${unit}, ${measured} mm`);
        });
    }
});

test("a long clip says which frames the page holds, and keeps a one-frame pop", async () => {
    const clip = (x) => ({
        duration: 600,
        entities: Array.from({ length: 40 }, (_, i) => ({ name: `j${i}`, position: [0, i] })),
        tracks: [{ kind: "position", target: "j0", keys: [9000, 9001, 9002].map((frame) => ({ time: `${frame}f`, value: [frame === 9001 ? x : 0, 0] })) }],
    });
    await visit(diffPage(written(clip(0), ".json"), written(clip(5), ".json")), async (page) => {
        assert.match(await page.textContent("#notice"), /one frame in 4/);
        assert.match(await page.textContent("#time"), /frame 9001\)/);
        await page.keyboard.press("ArrowRight");
        assert.match(await page.textContent("#time"), /frame 9002\)/);
    });
});

test("names from files stay text in a diff's page and a suite's", async () => {
    const name = "</script><img src=x onerror=console.error(1)>&t=1#{}";
    const clip = (x) => ({ name, entities: [{ name, position: [x, 0] }], tracks: [{ kind: "event", name, keys: [{ time: x }] }] });
    const [before, now] = [written(clip(1), ".json"), written(clip(2), ".json")];
    await visit(diffPage(before, now), async (page) => {
        await page.click("#causes a");
        assert.equal(await page.textContent("#notice"), "");
        assert.equal(await page.locator("#joints td").first().textContent(), name);
        assert.equal(await page.locator("img").count(), 0);
    });

    const [suite, path] = [written(`cases: [{inputs: ${before.split("/").at(-1)}}]`), scratchFile(".html")];
    animstep("test", suite, "--update");
    copyFileSync(now, before);
    animstep("test", suite, "--html", path);
    await visit(path, async (page) => {
        assert.ok((await page.textContent("#causes")).includes(name));
        assert.ok(await page.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth > 100)));
    });
});
