// Turns clicks, drags and keys into what they ask for.
import { parseAddress } from "./address.js";
import { byId, element } from "./dom.js";
import { stage } from "./stage.js";
import { timeline } from "./timeline.js";

/** @import {Address} from "./address.js" */
/**
 * `visit` is a step in the history, and `adjust` changes the present one.
 * @typedef {{visit: (place: Address) => void, adjust: (change: Address) => void, seek: (time: number) => void,
 *            seekAt: (clientX: number) => void, step: (frames: number) => void, togglePlay: () => void, worst: () => void,
 *            neighbour: (by: number) => void, chooseScene: (scene: number) => void, orbit: (yaw: number, pitch: number) => void,
 *            zoom: (by: number) => void, pan: (pixels: number[]) => void, hide: (mesh: string, hides: boolean) => void,
 *            openResult: () => void}} Actions
 */

export const inputs = {
    scrub: element("scrub", HTMLInputElement),
    search: element("search", HTMLInputElement),
    bones: element("bones", HTMLInputElement),
    fade: element("fade", HTMLInputElement),
    whole: element("whole", HTMLInputElement),
    kind: element("kind", HTMLSelectElement),
    mode: element("mode", HTMLSelectElement),
    view: element("view", HTMLSelectElement),
    scene: element("scene", HTMLSelectElement),
};

/**
 * @param {HTMLElement} target
 * @param {(event: PointerEvent, dx: number, dy: number) => void} drag
 */
function onDrag(target, drag) {
    let [x, y] = [0, 0];
    target.addEventListener("pointerdown", (event) => {
        if ((event.button !== 0 && target !== stage) || (event.target === timeline && event.offsetX >= timeline.clientWidth)) return;
        target.setPointerCapture(event.pointerId);
        [x, y] = [event.clientX, event.clientY];
        drag(event, 0, 0);
    });
    target.addEventListener("pointermove", (event) => {
        if (!target.hasPointerCapture(event.pointerId)) return;
        drag(event, event.clientX - x, event.clientY - y);
        [x, y] = [event.clientX, event.clientY];
    });
}

/**
 * @param {KeyboardEvent} event
 * @param {Actions} actions
 */
function onKey(event, actions) {
    const { key, target } = event;
    const typing = target === inputs.search;
    const pressing = key === " " && target instanceof Element && target.matches("button, summary, select, [type=checkbox]");
    if (typing && (key === "Escape" || key === "Enter")) inputs.search.blur();
    if (typing && key === "Enter") actions.openResult();
    if (typing || pressing || event.altKey || event.ctrlKey || event.metaKey) return;
    const frames = event.shiftKey ? 10 : 1;
    /** @type {Record<string, () => void>} */
    const keys = {
        ArrowLeft: () => actions.step(-frames),
        ArrowRight: () => actions.step(frames),
        " ": actions.togglePlay,
        w: actions.worst,
        o: () => actions.adjust({ mode: inputs.mode.value === "overlay" ? "" : "overlay" }),
        j: () => actions.neighbour(1),
        k: () => actions.neighbour(-1),
        a: () => actions.orbit(15, 0),
        d: () => actions.orbit(-15, 0),
        "+": () => actions.zoom(1.25),
        "=": () => actions.zoom(1.25),
        "-": () => actions.zoom(0.8),
        0: () => actions.adjust({ view: "", zoom: "", pan: "" }),
        "/": () => inputs.search.focus(),
    };
    if (!Object.hasOwn(keys, key)) return;
    event.preventDefault();
    keys[key]();
}

/** @param {Actions} actions */
export function connect(actions) {
    const buttons = {
        play: actions.togglePlay,
        back: () => actions.step(-1),
        forward: () => actions.step(1),
        worst: actions.worst,
        previous: () => actions.neighbour(-1),
        next: () => actions.neighbour(1),
    };
    for (const [id, act] of Object.entries(buttons)) byId(id).addEventListener("click", act);
    for (const name of /** @type {const} */ (["search", "kind", "mode", "view"])) {
        inputs[name].addEventListener("input", () => actions.adjust({ [name]: inputs[name].value }));
    }
    inputs.bones.addEventListener("input", () => actions.adjust({ bones: inputs.bones.checked ? "1" : "" }));
    inputs.fade.addEventListener("input", () => actions.adjust({ solid: inputs.fade.checked ? "" : "1" }));
    inputs.whole.addEventListener("input", () => actions.adjust({ whole: inputs.whole.checked ? "1" : "" }));
    byId("meshes").addEventListener("input", ({ target }) => target instanceof HTMLInputElement && actions.hide(target.value, !target.checked));
    inputs.scene.addEventListener("input", () => actions.chooseScene(inputs.scene.selectedIndex));
    inputs.scrub.addEventListener("input", () => actions.seek(Number(inputs.scrub.value)));

    onDrag(stage, ({ shiftKey, buttons: held }, dx, dy) => {
        if (dx === 0 && dy === 0) return;
        if (shiftKey || held !== 1 || stage.classList.contains("sprites")) actions.pan([dx, dy]);
        else actions.orbit(-0.5 * dx, 0.5 * dy);
    });
    stage.addEventListener("contextmenu", (event) => event.preventDefault());
    onDrag(timeline, (event) => {
        const mark = event.target instanceof SVGElement ? event.target.dataset.time : undefined;
        return mark ? actions.seek(Number(mark)) : actions.seekAt(event.clientX);
    });
    // A bare wheel scrolls the page until the stage has been clicked. A pinch comes with Ctrl.
    const onWheel = (/** @type {WheelEvent} */ event) => {
        if (!event.ctrlKey && document.activeElement !== stage) return;
        event.preventDefault();
        actions.zoom(2 ** (-event.deltaY / 300));
    };
    stage.addEventListener("wheel", onWheel, { passive: false });
    document.addEventListener("keydown", (event) => onKey(event, actions));
    document.addEventListener("click", (event) => {
        const link = event.target instanceof Element ? event.target.closest("a, [data-link]") : null;
        if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        actions.visit(parseAddress(link.getAttribute("data-link") ?? link.getAttribute("href") ?? ""));
    });
}
