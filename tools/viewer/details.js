// What is said about the open case: its messages, the commands for it, its joints and its pictures.
import { linkTo } from "./address.js";
import { describeLength, describeTime } from "./clip.js";
import { byId, counted, element, filled, make, trimmed } from "./dom.js";

/** @import {Clip} from "./clip.js" */
/** @import {Case, Message} from "./report.js" */

/**
 * @param {string} label
 * @param {string} command
 */
const stepLine = (label, command) => (command ? [make("p", { className: "step" }, `${label}: `, make("code", {}, command))] : []);

/** @param {Case} each */
export function showDetails(each) {
    byId("case").hidden = false;
    byId("name").replaceChildren(make("span", { className: each.status }, each.verdict), " ", each.name);
    const { messages } = each;
    const items = messages.map((message) => make("li", {}, make("a", { href: linkTo(each.id, { cause: message.index }) }, message.text)));
    for (const id of ["joints-fold", "meshes-fold", "differences"]) byId(id).hidden = true;
    filled(byId("messages"), messages.length > 1 ? items : []);
    const advice = each.advice ? [make("p", { className: "step" }, each.advice)] : [];
    byId("steps").replaceChildren(...stepLine("Show", each.show), ...stepLine("Accept", each.accept), ...advice);
    byId("checked").textContent = each.checked && `Checked ${each.checked}.`;
    const pictures = document.getElementById(`pictures-${each.index}`);
    filled(byId("pictures"), pictures instanceof HTMLTemplateElement ? [pictures.content.cloneNode(true)] : []);
    filled(byId("scene"), each.scenes.map((name) => new Option(name))).hidden = each.scenes.length < 2;
}

/**
 * The headline: the cause that was chosen, or else the worst.
 * @param {Case} each
 * @param {Message | undefined} message
 */
export function showLead({ messages }, message) {
    const more = messages.length > 1 ? [make("span", { className: "faint" }, ` and ${messages.length - 1} more, listed below`)] : [];
    byId("lead").replaceChildren(message?.text ?? "", ...more);
}

/**
 * A message names a track's first or largest difference. This lists them all, but for joints, which have their table.
 * @param {Case} each
 * @param {number} scene
 * @param {Clip} clip
 */
export function showDifferences(each, scene, clip) {
    const items = clip.tracks.filter((track) => !track.isOfJoint).flatMap(({ name, subject, kind, differences }) =>
        differences.map(({ from, until, worst, was, now }) => {
            const [seconds, frames] = [[1, 3], [clip.rate, 1]].map(([rate, decimals]) => [from, until].map((time) => trimmed(time * rate, decimals)).join(" to "));
            const text = `${name}, from ${seconds} s (frame ${frames}): ${was} → ${now}${kind === "curve" ? ` at ${describeTime(clip, worst)}` : ""}`;
            const cause = each.messages.find((message) => message.subject === subject)?.index;
            return make("li", {}, make("a", { href: linkTo(each.id, { cause, scene, time: worst }) }, text));
        }),
    );
    filled(byId("differences"), items).hidden = items.length === 0;
}

/**
 * @param {Clip} clip
 * @param {Map<string, number>} errors
 */
export function showMeshes(clip, errors) {
    const isOut = (/** @type {number} */ error) => error > (clip.change?.tolerance ?? 0);
    const boxes = [...errors].sort((a, b) => b[1] - a[1] || 0).map(([name, error]) => {
        const note = !isOut(error) ? "" : error === Infinity ? " in one version only" : ` ${describeLength(clip, error)}`;
        return make("label", {}, make("input", { type: "checkbox", value: name }), ` ${name}`, make("span", { className: "failed" }, note));
    });
    filled(byId("meshes"), boxes);
    byId("meshes-fold").hidden = boxes.length < 2;
    byId("meshes-fold").children[0].textContent = `${boxes.length} meshes to show or hide${clip.change ? `, ${[...errors.values()].filter(isOut).length} changed` : ""}`;
}

/** @typedef {{name: string, error: number, time: number, starts: boolean, row: HTMLTableRowElement}} JointRow */

const jointTable = element("joints", HTMLTableElement);

/** @type {{rows: JointRow[], key: "name" | "error" | "time" | "starts", ascending: boolean}} */
const jointList = { rows: [], key: "error", ascending: false };

function sortJoints() {
    const { rows, key, ascending } = jointList;
    rows.sort((a, b) => (key === "name" ? a.name.localeCompare(b.name) : Number(a[key]) - Number(b[key])) * (ascending ? 1 : -1));
    filled(jointTable.tBodies[0], rows.map((joint) => joint.row));
    for (const heading of jointTable.querySelectorAll("th")) {
        heading.ariaSort = heading.dataset.key !== key ? "none" : ascending ? "ascending" : "descending";
    }
}

/**
 * @param {Case} each
 * @param {number} scene
 * @param {Clip} clip
 * @param {number[]} starts the entities where a change starts
 */
export function showJoints(each, scene, clip, starts) {
    const { change, before } = clip;
    byId("joints-fold").hidden = !change?.joints.length;
    if (!change || !before) return;
    jointList.rows = change.joints.map(({ entity, error, time }) => {
        const { name } = before.entities[entity];
        const row = make(
            "tr",
            {},
            make("td", {}, make("a", { href: linkTo(each.id, { scene, time, joint: name }) }, name)),
            make("td", { className: error > change.tolerance ? "failed" : "" }, describeLength(clip, error)),
            make("td", {}, error > 0 ? describeTime(clip, time) : ""),
            make("td", {}, starts.includes(entity) ? "yes" : ""),
        );
        return { name, error, time, starts: starts.includes(entity), row };
    });
    const over = change.joints.filter((joint) => joint.error > change.tolerance).length;
    byId("joints-fold").children[0].textContent = `${counted(change.joints.length, "joint")}, ${over} over the tolerance`;
    sortJoints();
}

for (const heading of jointTable.querySelectorAll("th")) {
    heading.addEventListener("click", () => {
        const key = /** @type {typeof jointList.key} */ (heading.dataset.key);
        jointList.ascending = key === jointList.key ? !jointList.ascending : key === "name" || key === "time";
        jointList.key = key;
        sortJoints();
    });
}
