// The part of browser.mjs that runs in the page, before the page's own scripts.

/** @typedef {{op: string, dt?: number, press?: string[]}} Line */

/** Replaces the clocks, timers and animation frames, and adds `animstepPlay`, which answers one start and its frames. */
export function replaceClocks() {
    const calendar = 1_700_000_000_000; // fixed, so that what is seeded from the date repeats
    const real = { setTimeout: window.setTimeout.bind(window), now: performance.now.bind(performance), Date, log: console.log };
    let now = 1000;
    let lastId = 0;
    /** @type {Map<number, FrameRequestCallback>} */
    const requests = new Map();
    /** @type {Map<number, {due: number, every?: number, run: () => void}>} */
    const timers = new Map();
    /** @type {string[]} */
    const printed = [];
    /** @type {string[]} */
    const errors = [];

    /** @param {boolean} repeats */
    const timerSetter = (repeats) => (/** @type {Function} */ work, delay = 0, /** @type {unknown[]} */ ...values) => {
        const wait = Number(delay) || 0;
        timers.set(++lastId, { due: now + wait, every: repeats ? wait : undefined, run: () => work(...values) });
        return lastId;
    };
    performance.now = () => now;
    Object.defineProperty(document.timeline, "currentTime", { get: () => now });
    Date.now = () => Math.floor(calendar + now);
    Object.assign(window, {
        Date: new Proxy(real.Date, { construct: (type, parts, made) => Reflect.construct(type, parts.length > 0 ? parts : [Date.now()], made) }),
        requestAnimationFrame: (/** @type {FrameRequestCallback} */ work) => (requests.set(++lastId, work), lastId),
        cancelAnimationFrame: (/** @type {number} */ id) => void requests.delete(id),
        setTimeout: timerSetter(false),
        setInterval: timerSetter(true),
        clearTimeout: (/** @type {number} */ id) => void timers.delete(id),
        clearInterval: (/** @type {number} */ id) => void timers.delete(id),
        animstepPlay: play,
    });
    console.log = (...parts) => {
        const text = parts[0]?.startsWith?.("animstep") ? parts.map((part) => (typeof part === "string" ? part : JSON.stringify(part))).join(" ") : "";
        if (text.startsWith("animstep ")) printed.push(text.slice("animstep ".length));
        else real.log(...parts);
    };
    window.addEventListener("error", (event) => errors.push(event.message ?? `a ${/** @type {Element} */ (event.target).localName} didn't load`), true);

    /** A task of its own, so that all of the page's promises settle first. */
    const channel = new MessageChannel();
    const settle = () => new Promise((done) => ((channel.port1.onmessage = done), channel.port2.postMessage(0)));

    /**
     * As a browser does it: the timers that are due, each once, and then the animation frame.
     * @param {number} milliseconds
     */
    async function runFrame(milliseconds) {
        now += milliseconds;
        for (const [id, timer] of [...timers].filter(([, each]) => each.due <= now).sort((a, b) => a[1].due - b[1].due)) {
            if (!timers.has(id)) continue;
            if (timer.every === undefined) timers.delete(id);
            else timer.due = Math.max(timer.due + timer.every, now);
            timer.run();
        }
        for (const [id, work] of [...requests]) if (requests.delete(id)) work(now);
        if (printed.length === 0) await settle();
    }

    /** Loading takes real time, in which the page's clock stands still. After a second, the page may be waiting on that. */
    async function waitForStart() {
        for (const began = real.now(); printed.length === 0; ) {
            const waited = real.now() - began;
            if (waited > 15_000 || (errors.length > 0 && waited > 3000))
                throw new Error(`the page logged no line that starts with "animstep "${errors.map((text) => `; ${text}`).slice(0, 3).join("")}`);
            await new Promise((done) => real.setTimeout(done, 4));
            if (printed.length === 0) await runFrame(waited > 1000 && document.readyState === "complete" ? 100 : 0);
        }
    }

    /**
     * @param {string} type
     * @param {string[]} codes
     */
    function sendKeys(type, codes) {
        for (const code of codes) {
            const key = code === "Space" ? " " : code.replace(/^(Key|Digit)(.)$/, (_, kind, letter) => letter.toLowerCase());
            const named = { Enter: 13, ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 }[code] ?? 0;
            const keyCode = key.length === 1 ? key.toUpperCase().charCodeAt(0) : named;
            (document.activeElement ?? document).dispatchEvent(new KeyboardEvent(type, { code, key, keyCode, bubbles: true }));
        }
    }

    /**
     * A page that holds its own rate skips frames, and one on timers may answer twice.
     * @returns {object}
     */
    function takeAnswers() {
        const answers = printed.splice(0).map((text) => JSON.parse(text));
        if (answers.length === 1) return answers[0];
        return { ...answers.at(-1), steps: answers.reduce((sum, each) => sum + (each.steps ?? 0), 0), acted: answers.flatMap((each) => each.acted ?? []) };
    }

    /** @param {Line[]} lines */
    async function play([start, ...frames]) {
        await waitForStart();
        const answers = [{ ...JSON.parse(printed.shift() ?? ""), ...start }];
        // Most loops take their first frame only to learn the time.
        await runFrame(0.001);
        let owed = /** @type {{steps?: number}} */ (takeAnswers()).steps ?? 0;
        for (const line of frames) {
            sendKeys("keydown", line.press ?? []);
            await runFrame((line.dt ?? 0) * 1000);
            const answer = /** @type {{steps?: number}} */ ({ ...takeAnswers(), ...line });
            if (answer.steps !== undefined) answer.steps += owed;
            owed = 0;
            answers.push(answer);
            sendKeys("keyup", line.press ?? []);
        }
        return answers.map((answer) => JSON.stringify(answer)).join("\n");
    }
}
