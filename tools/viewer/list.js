// The list of causes and cases. Search and the filter hide rows, and say how many.
import { linkTo } from "./address.js";
import { byId, counted, element, filled, fold, make } from "./dom.js";
import { cases, excessOf, worstFirst } from "./report.js";

/** @import {Case, Message} from "./report.js" */
/** @typedef {{each: Case, message?: Message}} Sighting */

/** @type {{open?: Case, matching: Case[], result?: string}} */
const listed = { matching: worstFirst };

/**
 * @param {Case} each
 * @param {Message} [message] without one, the link is to the case's worst
 */
function caseRow(each, message) {
    const excess = message?.excess ?? excessOf(each);
    const note = excess > 1 ? `${Number(excess.toPrecision(3))} × tolerance` : each.messages.length > 0 ? counted(each.messages.length, "finding") : "";
    const words = [make("span", { className: each.status }, each.verdict), ` ${each.name} `, make("span", { className: "faint" }, note)];
    const row = make("li", { className: each === listed.open ? "current" : "" }, make("a", { href: linkTo(each.id, { cause: message?.index }) }, ...words));
    row.dataset.case = String(each.index);
    return row;
}

const causeRows = [...byId("causes").querySelectorAll("li")].filter((row) => "places" in row.dataset).map((row) => {
    /** @type {[number, number][]} each case, and which of its messages */
    const places = JSON.parse(row.dataset.places || "[]");
    /** @type {Sighting[]} */
    const sightings = places.map(([index, at]) => ({ each: cases[index], message: cases[index].messages.find((message) => message.index === at) }));
    const text = row.textContent ?? "";
    const link = make("a", {}, text);
    if (places.length > 0) row.replaceChildren(link);
    if (places.length > 1) row.append(fold(counted(places.length, "clip"), () => filled(make("ul", {}), sightings.map(({ each, message }) => caseRow(each, message)))));
    return { row, link, text, kind: row.dataset.kind ?? "", sightings, target: sightings.at(0) };
});

/**
 * 3 if the search is the clip's whole name, 2 if it starts that, 1 if it is anywhere in the case's name, and else 0.
 * @param {Case} each
 * @param {string} search in lower case
 */
function nameMatch({ name }, search) {
    const whole = name.toLowerCase();
    const clip = whole.includes("#") ? whole.slice(whole.lastIndexOf("#") + 1) : whole.replace(/^.*\/|\.\w+$/g, "");
    if (search === "") return 0;
    return clip === search || whole === search ? 3 : clip.startsWith(search) ? 2 : Number(search.split(/\s+/).every((word) => whole.includes(word)));
}

for (const kind of [...new Set(causeRows.map((cause) => cause.kind))].filter(Boolean).sort()) element("kind", HTMLSelectElement).add(new Option(kind));

/**
 * @param {string} search words that must all be in a row, or in the name of one of its cases
 * @param {string} kind
 */
export function filterList(search, kind) {
    const words = search.toLowerCase().split(/\s+/);
    const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    const ranks = cases.map((each) => nameMatch(each, search.trim().toLowerCase()));
    for (const cause of causeRows) {
        // A cause that many clips share leads to the one that was searched for, and says what it is there.
        const found = cause.sightings.filter(({ each }) => matches(`${each.name} ${cause.text}`)).sort((a, b) => ranks[b.each.index] - ranks[a.each.index]);
        const target = (cause.target = found.at(0) ?? cause.sightings.at(0));
        cause.row.hidden = !(found.length > 0 || matches(cause.text)) || (kind !== "" && cause.kind !== kind);
        if (!target) continue;
        cause.link.href = linkTo(target.each.id, { cause: target.message?.index });
        cause.link.textContent = target === cause.sightings[0] ? cause.text : `${target.each.name}: ${target.message?.text}`;
    }
    for (const group of byId("causes").querySelectorAll("section, .notes")) {
        group.toggleAttribute("hidden", !group.querySelector("[data-places]:not([hidden])"));
        if (group.matches(".notes")) group.children[0].toggleAttribute("open", search !== "" || kind !== "");
    }
    listed.matching = worstFirst.filter(
        (each) => (!kind && matches(each.name)) || each.messages.some((message) => (!kind || message.kind === kind) && matches(`${each.name} ${message.text}`)),
    );
    listed.matching.sort((a, b) => ranks[b.index] - ranks[a.index]);
    const [first] = listed.matching;
    const isByName = first !== undefined && ranks[first.index] > 0;
    listed.result = isByName ? linkTo(first.id) : causeRows.find((cause) => !cause.row.hidden && cause.target)?.link.hash;
    byId("causes").parentElement?.append(...(isByName ? ["index", "causes"] : ["causes", "index"]).map(byId));
    const shown = causeRows.filter((cause) => !cause.row.hidden).length;
    byId("hidden").textContent = search || kind ? `Showing ${shown} of ${counted(causeRows.length, "cause")} and ${listed.matching.length} of ${counted(cases.length, "case")}.` : "";

    const folds = [...new Set([...(isByName ? [first.status] : []), "error", "failed", "passed"])].flatMap((status) => {
        const within = listed.matching.filter((each) => each.status === status);
        const title = status === "error" ? "with errors" : status === "failed" ? `${within[0]?.verdict}${isByName ? "" : ", worst first"}` : within[0]?.verdict;
        const open = status !== "passed" || within.length === listed.matching.length || search !== "";
        return within.length === 0 ? [] : [fold(`${counted(within.length, "case")} ${title}`, () => filled(make("ul", {}), within.map((each) => caseRow(each))), open)];
    });
    filled(byId("index"), folds);
}

/** The link of the first thing that the search found. */
export const searchResult = () => listed.result;

/**
 * Scrolls the list there, unless some mark is in sight already.
 * @param {Case} open
 * @param {Message} [chosen] the one cause to mark; without it, all that are at their worst in this case
 */
export function markOpenCase(open, chosen) {
    listed.open = open;
    for (const { row, sightings, target } of causeRows) {
        row.classList.toggle("current", chosen ? sightings.some(({ message }) => message === chosen) : target?.each === open && cases.length > 1);
    }
    for (const row of document.querySelectorAll("li[data-case]")) {
        row.classList.toggle("current", row.getAttribute("data-case") === String(open.index));
    }
    const list = byId("list");
    const room = list.getBoundingClientRect();
    const bottom = Math.min(room.bottom, innerHeight);
    const marks = [...list.querySelectorAll(".current")].map((row) => row.getBoundingClientRect()).filter((box) => box.height > 0);
    if (marks.length > 0 && !marks.some((box) => box.top >= room.top - 1 && box.top + 20 <= bottom)) list.scrollTop += marks[0].top - (room.top + bottom) / 2;
}

/**
 * The case after the open one among those that are listed, or with -1 the one before.
 * @param {number} by
 * @returns {Case | undefined}
 */
export const neighbourCase = (by) => listed.matching[listed.matching.findIndex((each) => each === listed.open) + by];
