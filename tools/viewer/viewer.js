// The review page. Everything shown follows from one address, so the list and the player can't fall out of step.
import { onAddressChange, parseAddress, pushAddress, replaceAddress } from "./address.js";
import { describeTime, nearestMoment, steppedTime } from "./clip.js";
import { clipPlayer, hiddenIn, panIn, zoomIn } from "./clip_player.js";
import { connect, inputs } from "./controls.js";
import { showDetails, showLead } from "./details.js";
import { byId, numberOr, trimmed } from "./dom.js";
import { filterList, markOpenCase, neighbourCase, searchResult } from "./list.js";
import { machinePlayer } from "./machine_player.js";
import { casesById, openingCase, sceneOf } from "./report.js";
import { stage } from "./stage.js";
import { markRows, movePlayhead, timeUnder } from "./timeline.js";
import { unpack } from "./unpack.js";

/** @import {Address} from "./address.js" */
/** @import {Timed} from "./clip.js" */
/** @import {Case, Message} from "./report.js" */
/**
 * What shows one scene of a case. Its kind tells the style sheet which controls apply.
 * @typedef {{kind: "clip" | "sprites" | "graph" | "play", clip: Timed, worst: number, notice: string, open?: () => void,
 *            drawRows: () => void, draw: (address: Address, time: number, message?: Message) => void,
 *            orbited?: (address: Address, across: number, up: number) => string}} Player
 */

/** @type {{address: Address, open?: Case, scene: number, message?: Message, playable?: Player, filter?: string, loads: number, playing: number}} */
const state = { address: {}, scene: 0, loads: 0, playing: 0 };

/**
 * A cause that was chosen opens at its own moment. A counterexample's is a time in one of its clips, and not in the play.
 * @param {Player} player
 */
function timeShown({ kind, clip, worst }) {
    const usual = state.address.cause && kind !== "play" ? (state.message?.time ?? worst) : worst;
    return clip.times[nearestMoment(clip, numberOr(state.address.t, usual))];
}

function drawPlayer() {
    const { playable, address, message } = state;
    if (!playable) return;
    const time = timeShown(playable);
    inputs.scrub.value = String(time);
    inputs.whole.checked = Boolean(address.whole);
    byId("time").textContent = describeTime(playable.clip, time);
    playable.draw(address, time, message);
    movePlayhead(playable.clip, time);
}

/**
 * @param {Case} each
 * @param {number} scene
 */
async function loadPlayer(each, scene) {
    const data = await unpack(`${each.index}-${scene}`);
    return data.json.graphs ? machinePlayer(each, data.json) : clipPlayer(each, scene, data);
}

/** @param {Case} each */
function showMessage(each) {
    showLead(each, state.message);
    markOpenCase(each, state.address.cause ? state.message : undefined);
    markRows(state.message?.subject, Boolean(state.address.cause));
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
    const playable = scene < each.scenes.length ? await loadPlayer(each, scene).catch(failed) : undefined;
    if (load !== state.loads) return;

    state.playable = playable;
    showDetails(each);
    inputs.scene.selectedIndex = scene;
    byId("player").hidden = !playable;
    byId("case").dataset.kind = playable?.kind ?? "";
    if (playable) {
        notice = playable.notice;
        inputs.scrub.max = String(playable.clip.length);
        playable.open?.();
        playable.drawRows();
        drawPlayer();
    }
    showMessage(each);
    const lost = state.address.case && !casesById.has(state.address.case);
    byId("notice").textContent = lost ? `This report has no case "${state.address.case}", so it shows the worst. ${notice}` : notice;
    byId("case").ariaBusy = "false";
}

/** @param {Address} address */
function show(address) {
    const isOtherCause = address.cause !== state.address.cause;
    state.address = address;
    const { search = "", kind = "" } = address;
    const isOtherFilter = state.filter !== `${kind}\n${search}`;
    if (isOtherFilter) filterList((inputs.search.value = search), (inputs.kind.value = kind));
    state.filter = `${kind}\n${search}`;
    const each = casesById.get(address.case ?? "") ?? openingCase;
    if (!each) return;
    const chosen = each.messages.find((message) => String(message.index) === address.cause);
    const wanted = numberOr(address.scene, address.t && !chosen ? 0 : sceneOf(each, chosen ?? each.messages[0]));
    const scene = wanted in each.scenes ? wanted : 0;
    state.message = chosen ?? each.messages.find((message) => sceneOf(each, message) === scene) ?? each.messages[0];
    if (each !== state.open || scene !== state.scene) return void openCase(each, scene);
    if (isOtherCause || (isOtherFilter && search === "")) showMessage(each);
    drawPlayer();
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
    const address = { ...state.address, scene: "", t: "", joint: "", cause: "", ...(place.case !== state.open?.id && { pan: "" }), ...place };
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
    openResult() {
        const link = searchResult();
        if (link) visit(parseAddress(link));
    },
    orbit: (across, up) => state.playable?.orbited && adjust({ view: state.playable.orbited(state.address, across, up) }),
    pan: (by) => adjust({ pan: panIn(state.address).map((value, axis) => trimmed(value + by[axis] / stage.clientHeight, 4)).join() }),
    zoom: (by) => adjust({ zoom: trimmed(zoomIn(state.address) * by, 3) }),
    hide(name, hides) {
        const others = [...hiddenIn(state.address)].filter((each) => each && each !== name);
        adjust({ hide: [...others, ...(hides ? [name] : [])].join("\n") });
    },
});
onAddressChange((address) => {
    pause();
    show(address);
});
new ResizeObserver(() => {
    state.playable?.drawRows();
    markRows(state.message?.subject, false);
    drawPlayer();
}).observe(byId("screen"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawPlayer);
show(parseAddress());
