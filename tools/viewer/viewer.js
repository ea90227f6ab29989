// The page that `animstep diff --html` writes. Names come from files, so they only ever go in as text.

/** @typedef {[number, number, number]} Point */
/** @typedef {{name: string, time: number}} ClipEvent */
/** @typedef {{entities: number, links: [number, number][], events: ClipEvent[], frames: (Point | null)[][]}} Side */
/** @typedef {{name: string, index: number, error: number, time: number, starts: boolean}} Joint */
/**
 * Errors are in millimetres.
 * @typedef {{name: string, tolerance: number, worstTime: number, times: number[], curve: [number, number][],
 *            joints: Joint[], before: Side, after: Side}} Clip
 */

const colors = { before: "#0072b2", after: "#e69f00", ink: "#212933", faint: "#66707c", error: "#d55e00" };
const margin = { left: 70, right: 16 };

/** @type {Record<string, [number, number]>} yaw and pitch in degrees, as in strips */
const views = { "three-quarter": [-55, 16], front: [0, 0], side: [-90, 0], top: [0, 90] };

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
    const found = document.getElementById(id);
    if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
    return found;
}

/** @type {Clip[]} */
const clips = JSON.parse(element("data", HTMLScriptElement).text);
const scrub = element("scrub", HTMLInputElement);
const playButton = element("play", HTMLButtonElement);
const viewChoice = element("view", HTMLSelectElement);
const clipChoice = element("clip", HTMLSelectElement);
const table = element("joints", HTMLTableElement);

const state = {
    clip: clips[0],
    time: 0,
    playing: false,
    lastStamp: 0,
    joint: -1,
    /** @type {keyof Joint} */
    sortKey: "error",
    ascending: false,
    bounds: { x: 0, y: 0, width: 1, height: 1 },
};

/** @returns {number} */
function duration() {
    return state.clip.times[state.clip.times.length - 1];
}

/**
 * @param {string} id
 * @returns {CanvasRenderingContext2D}
 */
function cleared(id) {
    const context = element(id, HTMLCanvasElement).getContext("2d");
    if (!context) throw new Error("the browser has no canvas");
    context.reset();
    context.font = "13px system-ui, sans-serif";
    return context;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {[number, number][]} points
 * @param {string} color
 * @param {number} width
 * @returns {void}
 */
function stroke(context, points, color, width) {
    context.strokeStyle = color;
    context.lineWidth = width;
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
    context.stroke();
}

/** @returns {(point: Point) => [number, number]} */
function projection() {
    const [yaw, pitch] = views[viewChoice.value].map((degrees) => (degrees * Math.PI) / 180);
    const [sinYaw, cosYaw, sinPitch, cosPitch] = [Math.sin(yaw), Math.cos(yaw), Math.sin(pitch), Math.cos(pitch)];
    return ([x, y, z]) => [x * cosYaw - z * sinYaw, y * cosPitch - (x * sinYaw + z * cosYaw) * sinPitch];
}

/** @returns {void} */
function fitView() {
    const project = projection();
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (const point of [...state.clip.before.frames, ...state.clip.after.frames].flat()) {
        if (!point) continue;
        const [x, y] = project(point);
        [left, right, bottom, top] = [Math.min(left, x), Math.max(right, x), Math.min(bottom, y), Math.max(top, y)];
    }
    state.bounds = { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left, height: top - bottom };
}

/**
 * The nearest stored frame, never a blend of two, which could hide a pop or invent a pose.
 * @returns {number}
 */
function frameIndex() {
    const { times } = state.clip;
    const next = times.findIndex((time) => time >= state.time);
    if (next < 0) return times.length - 1;
    return next > 0 && state.time - times[next - 1] < times[next] - state.time ? next - 1 : next;
}

/** @returns {void} */
function drawStage() {
    const context = cleared("stage");
    const { width, height } = context.canvas;
    const { bounds } = state;
    const project = projection();
    const scale = Math.min((width / 3 - 40) / (bounds.width || 1e-9), (height - 60) / (bounds.height || 1e-9));
    /** @type {[string, ("before" | "after")[]][]} */
    const panels = [["before", ["before"]], ["after", ["after"]], ["both", ["before", "after"]]];
    panels.forEach(([title, sides], column) => {
        context.fillStyle = colors.ink;
        context.fillText(title, (column * width) / 3 + 10, 20);
        stroke(context, [[(column * width) / 3, 0], [(column * width) / 3, height]], "#fff", column ? 6 : 0.001);
        for (const name of sides) {
            const side = state.clip[name];
            const points = side.frames[frameIndex()].map((point) => {
                if (!point) return null;
                const [x, y] = project(point);
                /** @type {[number, number]} */
                const pixel = [((column + 0.5) * width) / 3 + (x - bounds.x) * scale, height / 2 + 10 - (y - bounds.y) * scale];
                return pixel;
            });
            for (const [from, to] of side.links) {
                const [a, b] = [points[from], points[to]];
                if (a && b) stroke(context, [a, b], colors[name], to < side.entities ? 3 : 1);
            }
            context.fillStyle = colors[name];
            points.slice(0, side.entities).forEach((point, index) => {
                if (!point) return;
                context.beginPath();
                context.arc(...point, name === "before" && index === state.joint ? 8 : 3.5, 0, 2 * Math.PI);
                context.fill();
            });
        }
    });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} time
 * @returns {number}
 */
function timeToX(canvas, time) {
    return margin.left + (time / (duration() || 1)) * (canvas.width - margin.left - margin.right);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @returns {void}
 */
function drawPlayhead(context) {
    const x = timeToX(context.canvas, state.time);
    stroke(context, [[x, 0], [x, context.canvas.height]], colors.ink, 1);
}

/** @returns {void} */
function drawError() {
    const context = cleared("error");
    const { canvas } = context;
    const { curve, tolerance } = state.clip;
    const top = Math.max(tolerance * 1.5, 1e-6, ...curve.map(([, error]) => error));
    /** @type {(error: number) => number} */
    const y = (error) => canvas.height - 24 - (error / top) * (canvas.height - 40);
    context.fillStyle = colors.faint;
    context.fillText(`${Number(top.toPrecision(3))} mm`, 4, y(top) + 4);
    context.fillText("tolerance", 4, y(tolerance) + 4);
    for (let tick = 0; tick < 5; ++tick) {
        const time = (duration() * tick) / 5;
        context.fillText(`${Number(time.toPrecision(3))} s`, timeToX(canvas, time), canvas.height - 6);
    }
    stroke(context, curve.map(([time, error]) => [timeToX(canvas, time), y(error)]), colors.error, 2);
    context.setLineDash([5, 4]);
    stroke(context, [[margin.left, y(tolerance)], [canvas.width - margin.right, y(tolerance)]], colors.faint, 1);
    context.setLineDash([]);
    drawPlayhead(context);
}

/** @returns {void} */
function drawEvents() {
    const context = cleared("events");
    /** @type {("before" | "after")[]} */
    const sides = ["before", "after"];
    sides.forEach((name, row) => {
        const y = 24 + row * 34;
        context.fillStyle = colors.faint;
        context.textAlign = "left";
        context.fillText(state.clip[name].events.length ? name : `${name}: no events`, 4, y);
        for (const event of state.clip[name].events) {
            const x = timeToX(context.canvas, event.time);
            const late = x > context.canvas.width - 120;
            stroke(context, [[x, y - 16], [x, y + 8]], colors[name], 3);
            context.fillStyle = colors.ink;
            context.textAlign = late ? "right" : "left";
            context.fillText(event.name, x + (late ? -6 : 6), y);
        }
    });
    drawPlayhead(context);
}

/**
 * @param {number} time
 * @returns {void}
 */
function show(time) {
    state.time = Math.min(Math.max(time, 0), duration());
    scrub.value = String(state.time);
    element("time", HTMLOutputElement).value = `${state.time.toFixed(3)} s`;
    drawStage();
    drawError();
    drawEvents();
}

/** @returns {void} */
function listJoints() {
    const { sortKey, ascending } = state;
    const joints = [...state.clip.joints].sort((a, b) => {
        const order = sortKey === "name" ? a.name.localeCompare(b.name) : Number(a[sortKey]) - Number(b[sortKey]);
        return ascending ? order : -order;
    });
    table.tBodies[0].replaceChildren();
    for (const joint of joints) {
        const row = table.tBodies[0].insertRow();
        for (const text of [joint.name, Number(joint.error).toFixed(3), joint.time.toFixed(3), joint.starts ? "yes" : ""]) {
            row.insertCell().textContent = text;
        }
        if (joint.error > state.clip.tolerance) row.cells[1].className = "failed";
        row.addEventListener("click", () => {
            state.joint = joint.index;
            show(joint.time);
        });
    }
    for (const heading of table.querySelectorAll("th")) {
        heading.ariaSort = heading.dataset.key !== sortKey ? "none" : ascending ? "ascending" : "descending";
    }
}

/** @returns {void} */
function chooseClip() {
    state.clip = clips[clipChoice.selectedIndex];
    state.joint = -1;
    scrub.max = String(duration());
    const flat = state.clip.before.frames.flat().every((point) => !point || point[2] === 0);
    viewChoice.value = flat ? "front" : "three-quarter";
    fitView();
    listJoints();
    show(state.clip.worstTime);
}

/**
 * @param {number} stamp milliseconds
 * @returns {void}
 */
function playOn(stamp) {
    if (!state.playing) return;
    show((state.time + Math.max(stamp - state.lastStamp, 0) / 1000) % (duration() || 1));
    state.lastStamp = stamp;
    requestAnimationFrame(playOn);
}

playButton.addEventListener("click", () => {
    state.playing = !state.playing;
    state.lastStamp = performance.now();
    playButton.textContent = state.playing ? "Pause" : "Play";
    requestAnimationFrame(playOn);
});
scrub.addEventListener("input", () => show(Number(scrub.value)));
element("worst", HTMLButtonElement).addEventListener("click", () => show(state.clip.worstTime));
clipChoice.addEventListener("change", chooseClip);
viewChoice.addEventListener("change", () => {
    fitView();
    show(state.time);
});
for (const canvas of [element("error", HTMLCanvasElement), element("events", HTMLCanvasElement)]) {
    canvas.addEventListener("click", (event) => {
        const x = (event.offsetX * canvas.width) / canvas.clientWidth;
        show(((x - margin.left) / (canvas.width - margin.left - margin.right)) * duration());
    });
}
for (const heading of table.querySelectorAll("th")) {
    heading.addEventListener("click", () => {
        const key = /** @type {keyof Joint} */ (heading.dataset.key);
        state.ascending = key === state.sortKey ? !state.ascending : key === "name" || key === "time";
        state.sortKey = key;
        listJoints();
    });
}
for (const clip of clips) clipChoice.add(new Option(clip.name));
clipChoice.hidden = clips.length === 1;
chooseClip();
