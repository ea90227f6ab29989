// The list of causes and cases. Search and the filter hide rows, and say how many.
import { linkTo } from "./address.js";
import { byId, counted, element, filled, fold, make } from "./dom.js";
import { cases, excessOf, jointOf, sceneOf, worstFirst } from "./report.js";

/** @import {Case} from "./report.js" */

/** @type {{open?: Case, matching: Case[]}} */
const listed = { matching: worstFirst };

/**
 * @param {Case} each
 * @param {number | null} time of a finding, or null for the case's worst
 * @param {(Node | string)[]} content
 */
function caseLink(each, time, ...content) {
    const message = time === null ? undefined : each.messages.find((other) => other.time === time);
    return make("a", { href: linkTo(each.id, message ? { scene: sceneOf(each, message), time, joint: jointOf(message) } : {}) }, ...content);
}

/**
 * @param {Case} each
 * @param {number | null} time
 */
function caseRow(each, time = null) {
    const excess = excessOf(each);
    const note = excess > 1 ? `${Number(excess.toPrecision(3))} × tolerance` : each.messages.length > 0 ? counted(each.messages.length, "finding") : "";
    const link = caseLink(each, time, make("span", { className: each.status }, each.verdict), ` ${each.name} `, make("span", { className: "faint" }, note));
    const row = make("li", { className: each === listed.open ? "current" : "" }, link);
    row.dataset.case = String(each.index);
    return row;
}

const causeRows = [...byId("causes").querySelectorAll("li")].filter((row) => "places" in row.dataset).map((row) => {
    /** @type {[number, number | null][]} each case, and the time in it */
    const places = JSON.parse(row.dataset.places || "[]");
    const text = row.textContent ?? "";
    if (places.length > 0) row.replaceChildren(caseLink(cases[places[0][0]], places[0][1], text));
    if (places.length > 1) row.append(fold(counted(places.length, "clip"), () => filled(make("ul", {}), places.map(([index, time]) => caseRow(cases[index], time)))));
    return { row, text, kind: row.dataset.kind ?? "", cases: places.map(([index]) => cases[index]) };
});

for (const kind of [...new Set(causeRows.map((cause) => cause.kind))].filter(Boolean).sort()) element("kind", HTMLSelectElement).add(new Option(kind));

/**
 * @param {string} search words that must all be in a row, or in the name of one of its cases
 * @param {string} kind
 */
export function filterList(search, kind) {
    const words = search.toLowerCase().split(/\s+/);
    const matches = (/** @type {string} */ text) => words.every((word) => text.toLowerCase().includes(word));
    for (const cause of causeRows) {
        const found = matches(cause.text) || cause.cases.some((each) => matches(`${each.name} ${cause.text}`));
        cause.row.hidden = !found || (kind !== "" && cause.kind !== kind);
    }
    for (const group of byId("causes").querySelectorAll("section, .notes")) {
        group.toggleAttribute("hidden", !group.querySelector("[data-places]:not([hidden])"));
        if (group.matches(".notes")) group.children[0].toggleAttribute("open", search !== "" || kind !== "");
    }
    listed.matching = worstFirst.filter(
        (each) => (!kind && matches(each.name)) || each.messages.some((message) => (!kind || message.kind === kind) && matches(`${each.name} ${message.text}`)),
    );
    const shown = causeRows.filter((cause) => !cause.row.hidden).length;
    byId("hidden").textContent = search || kind ? `Showing ${shown} of ${counted(causeRows.length, "cause")} and ${listed.matching.length} of ${counted(cases.length, "case")}.` : "";

    const folds = ["error", "failed", "passed"].flatMap((status) => {
        const within = listed.matching.filter((each) => each.status === status);
        const title = status === "error" ? "with errors" : status === "failed" ? `${within[0]?.verdict}, worst first` : within[0]?.verdict;
        const open = status !== "passed" || within.length === listed.matching.length || search !== "";
        return within.length === 0 ? [] : [fold(`${counted(within.length, "case")} ${title}`, () => filled(make("ul", {}), within.map((each) => caseRow(each))), open)];
    });
    filled(byId("index"), folds);
}

/** @param {Case} open */
export function markOpenCase(open) {
    listed.open = open;
    for (const cause of causeRows) cause.row.classList.toggle("current", cause.cases[0] === open && cases.length > 1);
    for (const row of document.querySelectorAll("li[data-case]")) {
        row.classList.toggle("current", row.getAttribute("data-case") === String(open.index));
    }
}

/**
 * The case after the open one among those that are listed, or with -1 the one before.
 * @param {number} by
 * @returns {Case | undefined}
 */
export const neighbourCase = (by) => listed.matching[listed.matching.findIndex((each) => each === listed.open) + by];
