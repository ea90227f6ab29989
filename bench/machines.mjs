// Searching a Unity controller, against reading it, and against one a tenth of its size.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { race, report, rounded, run } from "./measure.mjs";

const header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const clips = 20;
const guid = (/** @type {number} */ clip) => (0xc11b + clip).toString(16).padEnd(32, "a");

/**
 * An object as Unity saves it.
 * @param {number} kind
 * @param {number} id
 * @param {string} name
 * @param {string[]} fields
 */
function object(kind, id, name, fields) {
    const common = ["m_ObjectHideFlags: 1", "m_CorrespondingSourceObject: {fileID: 0}", "m_PrefabInstance: {fileID: 0}", "m_PrefabAsset: {fileID: 0}"];
    return `--- !u!${kind} &${id}\n${name}:\n${[...common, ...fields].map((line) => `  ${line}\n`).join("")}`;
}

/** A second long, with two events and a hitbox. */
function clipText(/** @type {number} */ clip) {
    const keys = [0, 1, 0].map((value, key) => `    - {time: ${key * 0.3}, value: ${value}, inSlope: Infinity, outSlope: Infinity}`);
    const hitbox = ["m_FloatCurves:", "- curve:", "    m_Curve:", ...keys, "  attribute: m_Enabled", "  path: Hitbox", "  classID: 65"];
    const events = ["m_Events:", "- {time: 0.2, functionName: Whoosh}", "- {time: 0.7, functionName: Hit}"];
    return header + object(74, 7400000, "AnimationClip", [`m_Name: Clip${clip}`, ...hitbox, "m_SampleRate: 30", "m_AnimationClipSettings:", "  m_StopTime: 1", ...events]);
}

/**
 * Five transitions to a state, of which one in fifty is from any state. Each state ends in the first, and has others on triggers.
 * @param {string} folder
 * @param {number} count of states
 * @param {boolean} resets whether the states write their defaults; if not, every tenth has no clip, and so leaves the hitbox on
 */
function writeProject(folder, count, resets) {
    mkdirSync(join(folder, "Assets"), { recursive: true });
    mkdirSync(join(folder, "ProjectSettings"));
    writeFileSync(join(folder, "ProjectSettings/ProjectVersion.txt"), "m_EditorVersion: 2022.3.0f1\n");
    for (let clip = 0; clip < clips; ++clip) {
        writeFileSync(join(folder, `Assets/Clip${clip}.anim`), clipText(clip));
        writeFileSync(join(folder, `Assets/Clip${clip}.anim.meta`), `fileFormatVersion: 2\nguid: ${guid(clip)}\n`);
    }
    const states = Array.from({ length: count }, (_, state) => state);
    let text = header;
    let nextId = 1_000_000;
    /** @type {(to: number, trigger: string | null) => string} */
    const transition = (to, trigger) => {
        const conditions = trigger ? ["m_Conditions:", "- m_ConditionMode: 1", `  m_ConditionEvent: ${trigger}`, "  m_EventTreshold: 0"] : ["m_Conditions: []"];
        const ends = ["m_DstStateMachine: {fileID: 0}", `m_DstState: {fileID: ${100 + to}}`, "m_Solo: 0", "m_Mute: 0", "m_IsExit: 0", "serializedVersion: 3"];
        const timing = ["m_TransitionDuration: 0.15", "m_TransitionOffset: 0", "m_ExitTime: 0.85", `m_HasExitTime: ${trigger ? 0 : 1}`, "m_HasFixedDuration: 1"];
        text += object(1101, ++nextId, "AnimatorStateTransition", ["m_Name: ", ...conditions, ...ends, ...timing, "m_InterruptionSource: 0", "m_OrderedInterruption: 1", "m_CanTransitionToSelf: 1"]);
        return `- {fileID: ${nextId}}`;
    };
    const fromAny = states.filter((state) => state % 10 === 5).map((state) => transition(state, `Go${state}`));
    for (const state of states) {
        const targets = [1, 2, 3, 4].slice(state % 10 === 5 ? 1 : 0).map((step) => (4 * state + step) % count);
        const ways = [...targets.map((to) => transition(to, `Go${to}`)), transition(0, null)];
        const motion = !resets && state % 10 === 9 ? "{fileID: 0}" : `{fileID: 7400000, guid: ${guid(state % clips)}, type: 2}`;
        const last = !resets && state % 10 === 9 ? ways.slice(0, -1) : ways;
        text += object(1102, 100 + state, "AnimatorState", [`m_Name: State${state}`, "m_Speed: 1", "m_CycleOffset: 0", "m_Transitions:", ...last, `m_WriteDefaultValues: ${Number(resets)}`, `m_Motion: ${motion}`]);
    }
    const children = states.flatMap((state) => ["- serializedVersion: 1", `  m_State: {fileID: ${100 + state}}`, "  m_Position: {x: 0, y: 0, z: 0}"]);
    text += object(1107, 1, "AnimatorStateMachine", ["m_Name: Base", "m_ChildStates:", ...children, "m_ChildStateMachines: []", "m_AnyStateTransitions:", ...fromAny, "m_DefaultState: {fileID: 100}"]);
    const parameters = states.flatMap((state) => [`- m_Name: Go${state}`, "  m_Type: 9", "  m_DefaultBool: 0"]);
    text += object(91, 9100000, "AnimatorController", ["m_Name: Large", "m_AnimatorParameters:", ...parameters, "m_AnimatorLayers:", "- m_Name: Base", "  m_StateMachine: {fileID: 1}"]);
    writeFileSync(join(folder, "Assets/Large.controller"), text);
    return join(folder, "Assets/Large.controller");
}

/**
 * @param {string} program
 * @param {string} folder for what it makes
 */
export function benchMachines(program, folder) {
    rmSync(folder, { recursive: true, force: true });
    for (const resets of [true, false]) {
        const kind = resets ? "with no fault" : "that leaves hitboxes on";
        const [small, large] = [200, 2000].map((count) => writeProject(join(folder, `${count}-${resets}`), count, resets));
        const { findings, checked, gaps } = JSON.parse(run([program, "check", small, "--json"]).stdout);
        if (checked.states !== 200 || gaps.length > 0 || findings.length > 0 === resets) throw new Error(`the controller ${kind} was not searched as it is meant to be`);
        const [read, one, ten] = race(5, [program, "inspect", small], [program, "check", small], [program, "check", large]);
        report(`\`check\` / \`inspect\`, on a controller ${kind}`, one / read, `${rounded(one)} ms, ${rounded(read)} ms`, { most: 20 });
        report(`Ten times the states, \`check\` of a controller ${kind}: time`, ten / one, `${rounded(ten)} ms, ${rounded(one)} ms`, { most: 15 });
    }
}
