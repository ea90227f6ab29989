// The cases and their messages, as tools/reports/page.cpp wrote them.
import { element } from "./dom.js";

/**
 * `weight` rises from a note to a problem, and `excess` is its error as a multiple of the tolerance, or 0. `index` is
 * its place as it was written, by which causes and links name it.
 * @typedef {{index: number, text: string, weight: number, kind: string, subject: string, scene: string,
 *            time: number | null, until: number | null, excess: number}} Message
 */
/**
 * `id` is the name, made unique for links. The messages are worst first.
 * @typedef {{index: number, id: string, name: string, status: "passed" | "failed" | "error", verdict: string, checked: string,
 *            messages: Message[], scenes: string[], show: string, accept: string, advice: string}} Case
 */

/** @type {Case[]} */
export const cases = JSON.parse(element("cases", HTMLScriptElement).text);

/** @type {Map<string, Case>} */
export const casesById = new Map();

for (const [index, each] of cases.entries()) {
    each.index = index;
    each.id = casesById.has(each.name) ? `${each.name}@${index}` : each.name;
    each.messages.forEach((message, at) => (message.index = at));
    each.messages.sort((a, b) => b.weight - a.weight || b.excess - a.excess);
    casesById.set(each.id, each);
}

/** @param {Case} each */
export const excessOf = (each) => each.messages[0]?.excess ?? 0;

/** @param {Case} each */
const severityOf = (each) => ({ error: 3, failed: 2, passed: each.messages[0]?.weight ? 1 : 0 })[each.status];

export const worstFirst = [...cases].sort((a, b) => severityOf(b) - severityOf(a) || excessOf(b) - excessOf(a));

/** The worst change, since an error has nothing to play and heads the list anyway. */
export const openingCase = worstFirst.find((each) => each.status === "failed") ?? worstFirst[0];

/**
 * The scene that a message is about, or else the first. A machine's counterexample is named by its message.
 * @param {Case} each
 * @param {Message | undefined} message
 */
export const sceneOf = (each, message) =>
    Math.max(each.scenes.findIndex((name) => name === message?.scene || (name.includes(" ") && message?.text.endsWith(name))), 0);

/**
 * @param {Case} each
 * @param {number} scene
 */
export const messagesOfScene = (each, scene) => each.messages.filter((message) => sceneOf(each, message) === scene);
