// Plays a clip: what the address asks of the stage, and the lists that go with it.
import { frameClip, views } from "./camera.js";
import { loadClip, momentOf, nearestMoment, worstTime } from "./clip.js";
import { inputs } from "./controls.js";
import { showDifferences, showJoints, showMeshes } from "./details.js";
import { byId, numberOr, trimmed } from "./dom.js";
import { meshErrors, yawOntoDamage } from "./meshes.js";
import { messagesOfScene } from "./report.js";
import { drawStage } from "./stage.js";
import { clipRows, drawTimeline } from "./timeline.js";
import { trackRows } from "./tracks.js";

/** @import {Address} from "./address.js" */
/** @import {Clip} from "./clip.js" */
/** @import {Case, Message} from "./report.js" */
/** @import {Unpacked} from "./unpack.js" */
/** @import {Player} from "./viewer.js" */

/** @param {Address} address */
export const zoomIn = (address) => Math.min(Math.max(numberOr(address.zoom, 1), 0.1), 1000);

/** @param {Address} address */
export const panIn = (address) => [0, 1].map((axis) => numberOr(address.pan?.split(",")[axis], 0));

/** @param {Address} address */
export const hiddenIn = (address) => new Set(address.hide?.split("\n"));

/**
 * A change names a joint as it was before, and lint as it is now.
 * @param {Clip} clip
 * @param {string} name
 * @param {boolean} isOld
 */
function entityAfter({ before, after, change }, name, isOld) {
    const [then, now] = [before, after].map((side) => side?.entities.findIndex((entity) => entity.name === name) ?? -1);
    const matched = change?.match[then];
    return matched !== undefined && matched in after.entities && (isOld || now < 0) ? matched : now;
}

/**
 * @param {Clip} clip
 * @param {Address} address
 * @param {Message | undefined} message
 * @returns {number | "surface"}
 */
function markedIn(clip, { joint }, message) {
    if (joint) return entityAfter(clip, joint, true);
    if (message?.kind === "surface") return "surface";
    const isOfEntity = message && !/^(event|value|rule|clip|setup)/.test(message.kind);
    return isOfEntity ? entityAfter(clip, message.subject, /^(pose|entity-|visibility|parent|teleport|weights)/.test(message.kind)) : -1;
}

/**
 * @param {Case} each
 * @param {number} scene
 * @param {Unpacked} data
 * @returns {Promise<Player>}
 */
export async function clipPlayer(each, scene, data) {
    const clip = await loadClip(data);
    const { change } = clip;
    const messages = messagesOfScene(each, scene);
    const worst = worstTime(clip, messages);
    const starts = messages.filter((message) => message.kind === "pose").map(({ subject }) => (clip.before ?? clip.after).entities.findIndex(({ name }) => name === subject));
    const framing = frameClip(clip, nearestMoment(clip, worst));
    const errors = meshErrors(clip);
    const unchanged = [...errors.keys()].filter((name) => (errors.get(name) ?? 0) <= (change?.tolerance ?? 0));
    const faded = new Set(unchanged.length < errors.size ? unchanged : []);
    const usual = views[framing.flat ? "front" : "three-quarter"];
    const opening = yawOntoDamage(clip, framing, momentOf(clip, nearestMoment(clip, worst)), { hidden: new Set(), faded }, usual);

    /** @param {Address} address */
    const viewIn = ({ view }) => {
        const name = view || (opening !== usual[0] ? `${opening},${usual[1]}` : framing.flat ? "front" : "three-quarter");
        if (Object.hasOwn(views, name)) return { name, yaw: views[name][0], pitch: views[name][1] };
        const [yaw, pitch] = name.split(",");
        return { name: "orbited", yaw: numberOr(yaw, 0), pitch: numberOr(pitch, 0) };
    };
    const lacksSprites = [clip.before, clip.after].some((side) => side?.props?.items.some((item) => "uvs" in item && item.isLeftOut));
    const notices = [
        clip.stride > 1 && `This clip is long, so the page holds one frame in ${clip.stride}, and every frame around its worst moments. All of it was judged.`,
        lacksSprites && "This case's sprites are left out, to keep the page small. A page of fewer cases has them.",
    ];
    return {
        kind: clip.spriteBox ? "sprites" : "clip",
        clip,
        worst,
        notice: notices.filter(Boolean).join(" "),
        open() {
            showJoints(each, scene, clip, starts);
            showDifferences(each, scene, clip);
            showMeshes(clip, errors);
            inputs.mode.hidden = !clip.before;
            byId("bones-label").hidden = !clip.after.mesh && !clip.spriteBox;
            byId("fade-label").hidden = faded.size === 0;
        },
        drawRows: () => drawTimeline(clip, (sheet) => clipRows(sheet, messages, (ofJoints) => trackRows(sheet, ofJoints))),
        draw(address, time, message) {
            const { name, yaw, pitch } = viewIn(address);
            const [overlay, bones, hidden] = [address.mode === "overlay", Boolean(address.bones), hiddenIn(address)];
            inputs.view.value = name;
            inputs.mode.value = overlay ? "overlay" : "side";
            inputs.bones.checked = bones;
            inputs.fade.checked = !address.solid;
            for (const box of byId("meshes").querySelectorAll("input")) box.checked = !hidden.has(box.value);
            const meshes = { hidden, faded: address.solid ? new Set() : faded };
            const look = { yaw, pitch, zoom: zoomIn(address), pan: panIn(address), overlay, bones, marked: markedIn(clip, address, message), starts, meshes };
            drawStage(clip, framing, momentOf(clip, nearestMoment(clip, time)), look);
        },
        orbited(address, across, up) {
            const { yaw, pitch } = viewIn(address);
            return `${trimmed((yaw + across) % 360, 1)},${trimmed(Math.min(Math.max(pitch + up, -90), 90), 1)}`;
        },
    };
}
