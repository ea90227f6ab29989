import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { animstep, fixtures, onPath, scratch } from "./support.mjs";

const browser = await chromium.launch({
    executablePath: onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** Runs `use` on the page, and fails if it logs an error or asks for anything outside itself. */
async function visit(path, use) {
    const page = await browser.newPage();
    const troubles = [];
    page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
    page.on("pageerror", (error) => troubles.push(error.message));
    page.on("request", (request) => /^(file|data):/.test(request.url()) || troubles.push(request.url()));
    await page.goto(pathToFileURL(path).href);
    await use(page);
    assert.deepEqual(troubles, []);
}

test("a diff's page opens at the worst moment, plays, scrubs and sorts", async () => {
    const path = join(scratch, "diff.html");
    animstep("diff", join(fixtures, "walk.yaml"), join(fixtures, "limp.yaml"), "--html", path);
    await visit(path, async (page) => {
        const picture = () => page.locator("#stage").evaluate((canvas) => canvas.toDataURL());
        const firstJoint = () => page.locator("#joints td").first().textContent();
        assert.equal(await page.textContent("#time"), "0.233 s");
        const worst = await picture();
        await page.locator("#scrub").fill("0.75");
        assert.notEqual(await picture(), worst);
        await page.click("#play");
        await page.locator("#time", { hasNotText: "0.750 s" }).waitFor();
        await page.click("#play");
        await page.click("#worst");
        assert.equal(await picture(), worst);
        assert.equal(await firstJoint(), "right-foot");
        await page.click("th[data-key=name]");
        assert.equal(await firstJoint(), "chest");
    });
});

test("names from files stay text in a diff's page and a suite's index", async () => {
    const name = "</script><img src=x onerror=console.error(1)>";
    const clip = (x) => JSON.stringify({ name, entities: [{ name, position: [x, 0] }], tracks: [{ kind: "event", name, keys: [{ time: x }] }] });
    const [before, now, suite, path] = ["a.json", "b.json", "animstep.yaml", "names.html"].map((file) => join(scratch, file));
    writeFileSync(before, clip(1));
    writeFileSync(now, clip(2));
    animstep("diff", before, now, "--html", path);
    await visit(path, async (page) => {
        assert.equal(await page.locator("#joints td").first().textContent(), name);
        assert.equal(await page.locator("img").count(), 0);
    });

    writeFileSync(suite, "cases: [{inputs: a.json}]");
    animstep("test", suite, "--update");
    writeFileSync(before, readFileSync(now));
    animstep("test", suite, "--html", path);
    await visit(path, async (page) => {
        assert.ok((await page.textContent("section")).includes(name));
        assert.ok(await page.locator("img").evaluate((image) => image.naturalWidth > 100));
    });
});
