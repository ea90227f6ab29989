// Drives a web page in Chromium, as `--own-loop` drives a program. The page keeps its loop, and logs a line a frame.
//
//     animstep simulate --game 'node tools/adapters/browser.mjs game/index.html'
//
// The page is a URL, or a file under the current folder. CHROMIUM names the browser, if it isn't `chromium` on the path.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, extname, join, relative, resolve, sep } from "node:path";
import { createInterface } from "node:readline";
import { replaceClocks } from "./browser_page.mjs";

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
    console.error(message);
    process.exit(2);
}

/**
 * Serves the file's project to this machine alone, since a page from a file can't load modules.
 * @param {string} target
 * @returns {Promise<string>} its address
 */
async function addressOf(target) {
    if (/^https?:\/\//.test(target)) return target;
    const [, name, query] = /^([^?#]*)(.*)$/s.exec(target) ?? [];
    const file = resolve(name);
    if (!existsSync(file)) fail(`there is no page at ${name}`);
    const root = file.startsWith(process.cwd() + sep) ? process.cwd() : dirname(file);
    /** @type {Record<string, string>} */
    const types = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".wasm": "application/wasm" };
    // Other users of the machine can reach the port, so only the browser that was given the key is answered.
    const key = crypto.randomUUID();
    const server = createServer((request, response) => {
        try {
            if (request.url === `/${key}`) return void response.writeHead(302, { "set-cookie": `key=${key}`, location: page }).end();
            const path = join(root, decodeURIComponent(new URL(request.url ?? "", "http://127.0.0.1").pathname));
            if (!request.headers.cookie?.includes(key) || !path.startsWith(join(root, sep))) return void response.writeHead(403).end();
            const bytes = readFileSync(path);
            response.writeHead(200, { "content-type": types[extname(path)] ?? "application/octet-stream", "cache-control": "max-age=3600" }).end(bytes);
        } catch {
            response.writeHead(404).end();
        }
    });
    const page = `/${relative(root, file).split(sep).map(encodeURIComponent).join("/")}${query}`;
    await once(server.listen(0, "127.0.0.1").unref(), "listening");
    return `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/${key}`;
}

/** Starts Chromium, and talks its DevTools protocol through a pipe. */
function startBrowser() {
    const profile = mkdtempSync(join(tmpdir(), "animstep-chromium-"));
    const flags = ["--headless", "--remote-debugging-pipe", `--user-data-dir=${profile}`, "--no-first-run", "--mute-audio", "--disable-quic"];
    flags.push("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-gpu", "--enable-unsafe-swiftshader");
    if (process.getuid?.() === 0) flags.push("--no-sandbox");
    const program = process.env.CHROMIUM ?? "chromium";
    const child = spawn(program, flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    const stopped = () => fail(`${program} couldn't start, or stopped; set CHROMIUM to the browser's program`);
    child.on("error", stopped).on("exit", stopped);
    const [input, output] = /** @type {import("node:stream").Duplex[]} */ (child.stdio.slice(3));
    input.on("error", stopped);
    process.on("exit", () => {
        child.kill("SIGKILL");
        rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    });

    /** @type {Map<number, (message: any) => void>} */
    const waiting = new Map();
    let rest = "";
    output.setEncoding("utf8").on("data", (/** @type {string} */ text) => {
        const parts = text.split("\0");
        parts[0] = rest + parts[0];
        rest = parts.pop() ?? "";
        for (const message of parts.map((part) => JSON.parse(part))) waiting.get(message.id)?.(message);
    });
    /**
     * @param {string} method
     * @param {object} params
     * @param {string} [sessionId]
     * @returns {Promise<any>}
     */
    const send = (method, params = {}, sessionId) =>
        new Promise((done) => {
            const id = waiting.size + 1;
            waiting.set(id, ({ result, error }) => (error ? fail(`${method}: ${error.message}`) : done(result)));
            input.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
        });
    const close = async () => {
        child.off("exit", stopped);
        void send("Browser.close");
        await once(child, "exit");
    };
    return { send, close };
}

if (process.argv.length !== 3) fail("name one page: a file, or a URL");
if (process.env.ANIMSTEP_FRAMES) fail("this adapter replaces the page's clocks by itself; leave out --own-loop");

/** @type {import("./browser_page.mjs").Line[][]} */
const runs = [];
for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    if (line.op === "start") runs.push([]);
    runs.at(-1)?.push(line);
}

const url = await addressOf(process.argv[2]);
const { send, close } = startBrowser();
const { targetId } = await send("Target.createTarget", { url: "about:blank" });
const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
await send("Page.enable", {}, sessionId);
await send("Emulation.setFocusEmulationEnabled", { enabled: true }, sessionId);
await send("Page.addScriptToEvaluateOnNewDocument", { source: `(${replaceClocks})()` }, sessionId);
for (const lines of runs) {
    await send("Page.navigate", { url: "about:blank" }, sessionId);
    await send("Storage.clearDataForOrigin", { origin: new URL(url).origin, storageTypes: "local_storage,indexeddb" }, sessionId);
    const { errorText } = await send("Page.navigate", { url }, sessionId);
    if (errorText) fail(`the page didn't load: ${errorText}`);
    const expression = `animstepPlay(${JSON.stringify(lines)})`;
    const { result, exceptionDetails } = await send("Runtime.evaluate", { expression, awaitPromise: true }, sessionId);
    if (exceptionDetails) fail(exceptionDetails.exception?.description?.split("\n")[0] ?? exceptionDetails.text);
    console.log(result.value);
}
await close();
