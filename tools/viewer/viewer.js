// The review page. Everything shown follows from one address, so the list and the player can't fall out of step.
import { onAddressChange, parseAddress, pushAddress, replaceAddress } from "./address.js";
import { frameClip, views } from "./camera.js";
import { describeTime, loadClip, momentOf, nearestMoment, steppedTime, worstTime } from "./clip.js";
import { connect, inputs } from "./controls.js";
import { showDetails, showJoints } from "./details.js";
import { byId, trimmed } from "./dom.js";
import { filterList, markOpenCase, neighbourCase } from "./list.js";
import { casesById, jointOf, messagesOfScene, openingCase, sceneOf } from "./report.js";
import { drawStage, stage } from "./stage.js";
import { drawTimeline, movePlayhead, timeUnder } from "./timeline.js";

/** @import {Address} from "./address.js" */
/** @import {Framing} from "./camera.js" */
/** @import {Clip} from "./clip.js" */
/** @import {Case, Message} from "./report.js" */
/** @typedef {{clip: Clip, framing: Framing, messages: Message[], worst: number, starts: number[]}} Playable */

/** @type {{address: Address, open?: Case, scene: number, playable?: Playable, filter?: string, loads: number, playing: number}} */
const state = { address: {}, scene: 0, loads: 0, playing: 0 };

/**
 * @param {string | undefined} text
 * @param {number} otherwise
 */
const numberOr = (text, otherwise) => (text && Number.isFinite(Number(text)) ? Number(text) : otherwise);

/**
 * @param {Clip} clip
 * @param {string | undefined} name
 */
const entityNamed = (clip, name) => (clip.before ?? clip.after).entities.findIndex((entity) => entity.name === name);

/** @param {Playable} playable */
const timeShown = ({ clip, worst }) => clip.times[nearestMoment(clip, numberOr(state.address.t, worst))];

/** @param {Playable} playable */
function viewShown({ framing }) {
    const usual = framing.flat ? "front" : "three-quarter";
    const name = state.address.view || usual;
    if (Object.hasOwn(views, name)) return { name, yaw: views[name][0], pitch: views[name][1] };
    const [yaw, pitch] = name.split(",");
    return { name: "orbited", yaw: numberOr(yaw, 0), pitch: numberOr(pitch, 0) };
}

const zoomShown = () => Math.min(Math.max(numberOr(state.address.zoom, 1), 0.1), 1000);

function drawPlayer() {
    const { playable, address } = state;
    if (!playable) return;
    const { clip, framing, messages, starts } = playable;
    const time = timeShown(playable);
    const { name, yaw, pitch } = viewShown(playable);
    const [overlay, bones] = [address.mode === "overlay", Boolean(address.bones)];
    const marked = entityNamed(clip, address.joint || jointOf(messages.find((message) => message.time !== null)));
    inputs.scrub.value = String(time);
    inputs.view.value = name;
    inputs.mode.value = overlay ? "overlay" : "side";
    inputs.bones.checked = bones;
    byId("time").textContent = describeTime(clip, time);
    drawStage(clip, framing, momentOf(clip, nearestMoment(clip, time)), { yaw, pitch, zoom: zoomShown(), overlay, bones, marked, starts });
    movePlayhead(clip, time);
}

/**
 * @param {Case} each
 * @param {number} scene
 * @returns {Promise<Playable>}
 */
async function loadPlayable(each, scene) {
    const clip = await loadClip(each.index, scene);
    const messages = messagesOfScene(each, scene);
    const worst = worstTime(clip, messages);
    const starts = messages.filter((message) => message.kind === "pose").map((message) => entityNamed(clip, message.subject));
    return { clip, messages, worst, starts, framing: frameClip(clip, nearestMoment(clip, worst)) };
}

/**
 * Unpacks the case's data, which stays packed until now.
 * @param {Case} each
 * @param {number} scene
 */
async function openCase(each, scene) {
    const load = ++state.loads;
    Object.assign(state, { open: each, scene, playable: undefined });
    byId("case").ariaBusy = "true";
    let notice = each.status === "passed" ? "The page holds motion only for the cases that need a look." : "";
    const failed = (/** @type {Error} */ error) => void (notice = `This browser can't unpack the motion: ${error.message}`);
    const playable = scene < each.scenes.length ? await loadPlayable(each, scene).catch(failed) : undefined;
    if (load !== state.loads) return;

    state.playable = playable;
    showDetails(each);
    markOpenCase(each);
    showJoints(each, scene, playable?.clip, playable?.starts ?? []);
    inputs.scene.selectedIndex = scene;
    byId("player").hidden = !playable;
    if (playable) {
        const { clip, messages } = playable;
        notice = clip.stride > 1 ? `This clip is long, so the page holds one frame in ${clip.stride}, and every frame around its worst moments. All of it was judged.` : "";
        inputs.scrub.max = String(clip.length);
        inputs.mode.hidden = !clip.before;
        /** @type {HTMLElement} */ (inputs.bones.parentElement).hidden = !clip.after.mesh;
        drawTimeline(clip, messages);
        drawPlayer();
    }
    const lost = state.address.case && !casesById.has(state.address.case);
    byId("notice").textContent = lost ? `This report has no case "${state.address.case}", so it shows the worst. ${notice}` : notice;
    byId("case").ariaBusy = "false";
}

/** @param {Address} address */
function show(address) {
    state.address = address;
    const { search = "", kind = "" } = address;
    if (state.filter !== `${kind}\n${search}`) filterList((inputs.search.value = search), (inputs.kind.value = kind));
    state.filter = `${kind}\n${search}`;
    const each = casesById.get(address.case ?? "") ?? openingCase;
    if (!each) return;
    const wanted = numberOr(address.scene, address.t ? 0 : sceneOf(each, each.messages[0]));
    const scene = wanted in each.scenes ? wanted : 0;
    if (each === state.open && scene === state.scene) return drawPlayer();
    openCase(each, scene);
}

/** @param {Address} change */
function adjust(change) {
    const place = state.open ? { case: state.open.id, scene: state.open.scenes.length > 1 ? String(state.scene) : "" } : {};
    show({ ...state.address, ...place, ...change });
    if (!state.playing) replaceAddress(state.address);
}

function pause() {
    cancelAnimationFrame(state.playing);
    state.playing = 0;
    byId("play").textContent = "Play";
}

/** @param {number} time */
function seek(time) {
    pause();
    const clip = state.playable?.clip;
    if (clip) adjust({ t: trimmed(clip.times[nearestMoment(clip, time)], 9) });
}

function togglePlay() {
    const { playable } = state;
    if (!playable) return;
    if (state.playing) return seek(timeShown(playable));
    const start = performance.now() - 1000 * timeShown(playable);
    const playOn = () => {
        state.playing = requestAnimationFrame(playOn);
        const time = ((performance.now() - start) / 1000) % (playable.clip.length || 1);
        if (playable.clip.times[nearestMoment(playable.clip, time)] !== timeShown(playable)) adjust({ t: String(time) });
    };
    byId("play").textContent = "Pause";
    playOn();
}

/**
 * Keeps how the reader has chosen to look, and changes only what at.
 * @param {Address} place
 */
function visit(place) {
    if (state.playing) togglePlay();
    const address = { ...state.address, scene: "", t: "", joint: "", ...place };
    pushAddress(address);
    show(address);
    if (byId("case").getBoundingClientRect().top < 0) window.scrollTo(0, 0);
}

connect({
    visit,
    adjust,
    seek,
    togglePlay,
    seekAt: (clientX) => state.playable && seek(timeUnder(state.playable.clip, clientX)),
    step: (frames) => state.playable && seek(steppedTime(state.playable.clip, timeShown(state.playable), frames)),
    worst: () => state.playable && seek(state.playable.worst),
    chooseScene: (scene) => visit({ case: state.open?.id, scene: String(scene) }),
    neighbour(by) {
        const next = neighbourCase(by);
        if (next) visit({ case: next.id });
    },
    orbit(across, up) {
        if (!state.playable) return;
        const { yaw, pitch } = viewShown(state.playable);
        adjust({ view: `${trimmed((yaw + across) % 360, 1)},${trimmed(Math.min(Math.max(pitch + up, -90), 90), 1)}` });
    },
    zoom: (by) => adjust({ zoom: trimmed(zoomShown() * by, 3) }),
});
onAddressChange((address) => {
    pause();
    show(address);
});
new ResizeObserver(() => {
    if (state.playable) drawTimeline(state.playable.clip, state.playable.messages);
    drawPlayer();
}).observe(stage);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlayer);
show(parseAddress());
