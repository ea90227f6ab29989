// A generated Unity project of 20,000 assets: what a first run, a rerun and a branch's review cost.
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { race, report, rounded, run } from "./measure.mjs";

const header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
const guid = (/** @type {string} */ name) => createHash("md5").update(name).digest("hex");
const count = (/** @type {number} */ length) => Array.from({ length }, (_, i) => i);
const bones = count(20).map((bone) => count((bone % 5) + 1).map((step) => `b${bone - (bone % 5) + step}`).join("/"));

/** A second of 20 bones, each with a key on every other frame. */
function clip(/** @type {string} */ name, /** @type {number} */ swing) {
    const key = (/** @type {number} */ bone, /** @type {number} */ frame) => {
        const [phase, size] = [(2 * Math.PI * frame) / 30, swing * (0.05 + bone / 200)];
        const [half, speed] = [size * Math.sin(phase), size * 2 * Math.PI * Math.cos(phase)];
        const lanes = (/** @type {number} */ z, /** @type {number} */ w) => `{x: 0, y: 0, z: ${z.toFixed(7)}, w: ${w.toFixed(7)}}`;
        const slope = lanes(speed * Math.cos(half), -speed * Math.sin(half));
        return `      - time: ${(frame / 30).toFixed(7)}\n        value: ${lanes(Math.sin(half), Math.cos(half))}\n        inSlope: ${slope}\n        outSlope: ${slope}\n`;
    };
    const curves = bones.map((path, bone) => `  - curve:\n      m_Curve:\n${count(16).map((i) => key(bone, 2 * i)).join("")}    path: ${path}\n`);
    const rest = "  m_SampleRate: 30\n  m_AnimationClipSettings:\n    m_StopTime: 1\n    m_LoopTime: 1\n  m_Events: []\n";
    return `${header}--- !u!74 &7400000\nAnimationClip:\n  m_Name: ${name}\n  m_RotationCurves:\n${curves.join("")}${rest}`;
}

/** Its states follow each other in a ring. */
function controller(/** @type {string[]} */ clips) {
    const states = clips.map(
        (file, i) => `--- !u!1102 &${100 + i}\nAnimatorState:\n  m_Name: S${i}\n  m_Transitions:\n  - {fileID: ${200 + i}}
  m_Motion: {fileID: 7400000, guid: ${guid(file)}, type: 2}\n--- !u!1101 &${200 + i}\nAnimatorStateTransition:\n  m_Conditions: []
  m_DstState: {fileID: ${100 + ((i + 1) % clips.length)}}\n  m_TransitionDuration: 0.1\n  m_ExitTime: 0.9\n  m_HasExitTime: 1\n`,
    );
    return `${header}--- !u!91 &9100000\nAnimatorController:\n  m_AnimatorLayers:\n  - m_Name: Base Layer\n    m_StateMachine: {fileID: 1}
--- !u!1107 &1\nAnimatorStateMachine:\n  m_ChildStates:\n${clips.map((_, i) => `  - m_State: {fileID: ${100 + i}}\n`).join("")}  m_DefaultState: {fileID: 100}\n${states.join("")}`;
}

function object(/** @type {number} */ id, /** @type {string} */ name, /** @type {number} */ parent) {
    return `--- !u!1 &${2 * id}\nGameObject:\n  m_Name: ${name}\n--- !u!4 &${2 * id + 1}\nTransform:\n  m_GameObject: {fileID: ${2 * id}}
  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n  m_LocalPosition: {x: 0, y: 0.2, z: 0}\n  m_LocalScale: {x: 1, y: 1, z: 1}\n  m_Father: {fileID: ${parent && 2 * parent + 1}}\n`;
}

/** For each character: 10 clips, a controller, a prefab, 8 props and 80 textures and materials. A tenth have a scene of 2,000 objects. */
function writeProject(/** @type {string} */ folder, /** @type {number} */ characters) {
    const write = (/** @type {string} */ name, /** @type {string} */ text) => {
        mkdirSync(dirname(join(folder, name)), { recursive: true });
        writeFileSync(join(folder, name), text);
        if (name.startsWith("Assets")) writeFileSync(join(folder, `${name}.meta`), `fileFormatVersion: 2\nguid: ${guid(name)}\n`);
    };
    rmSync(folder, { recursive: true, force: true });
    write("ProjectSettings/ProjectVersion.txt", "m_EditorVersion: 2022.3.20f1\n");
    for (const each of count(characters)) {
        const at = `Assets/C${each}`;
        const clips = count(10).map((i) => `${at}/Clip${i}.anim`);
        clips.forEach((file, i) => write(file, clip(`Clip${i}`, 1 + i / 10 + each / 1000)));
        write(`${at}/Body.controller`, controller(clips));
        const skeleton = count(20).map((bone) => object(bone + 2, `b${bone}`, bone % 5 === 0 ? 1 : bone + 1));
        const animator = `--- !u!95 &99\nAnimator:\n  m_GameObject: {fileID: 2}\n  m_Controller: {fileID: 9100000, guid: ${guid(`${at}/Body.controller`)}, type: 2}\n`;
        write(`${at}/Body.prefab`, header + object(1, "Body", 0) + skeleton.join("") + animator);
        for (const i of count(8)) write(`${at}/Prop${i}.prefab`, header + object(1, "Prop", 0));
        for (const i of count(80)) write(`${at}/Art/Art${i}.${i % 2 === 0 ? "png" : "mat"}`, `${each} ${i}`);
        if (each % 10 === 0) write(`${at}/Level.unity`, header + count(2000).map((i) => object(i + 1, "Rock", 0)).join(""));
    }
}

export function benchProjects(/** @type {string} */ program, /** @type {string} */ folder) {
    const firstRun = (/** @type {number} */ characters) => {
        writeProject(folder, characters);
        run([program, "init", folder]);
        run([program, "test", folder, "--update"]);
        return race(2, [program, "test", folder, "--no-cache"])[0];
    };
    const [small, first] = [firstRun(20), firstRun(200)];
    const times = (/** @type {number} */ a, /** @type {number} */ b) => `${rounded(a)} ms, ${rounded(b)} ms`;
    report("Ten times the assets of a Unity project, `test`: time", first / small, times(first, small), { most: 13 });

    const git = ["git", "-C", folder, "-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"];
    for (const words of [["init", "-q"], ["add", "-A"], ["commit", "-qm", "base"]]) run([...git, ...words]);
    writeFileSync(join(folder, "Assets/C7/Clip3.anim"), clip("Clip3", 3));
    const [again, against] = race(5, [program, "test", folder], [program, "test", folder, "--against", "HEAD"]);
    report("20,000 Unity assets, one clip changed: rerun / first run", again / first, times(again, first), { most: 0.1 });
    report("The same with `--against` / first run", against / first, times(against, first), { most: 0.1 });
}
