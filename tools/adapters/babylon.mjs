// Plays animstep's moves through Babylon.js's animation events, with no window.
//
//     animstep stress walk.yaml --player 'node tools/adapters/babylon.mjs'

import { createInterface } from "node:readline";
import "@babylonjs/core/Animations/animatable.js";
import { Animation } from "@babylonjs/core/Animations/animation.js";
import { AnimationEvent } from "@babylonjs/core/Animations/animationEvent.js";
import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { Logger } from "@babylonjs/core/Misc/logger.js";
import { Scene } from "@babylonjs/core/scene.js";

/** @typedef {{name: string, time: number, until?: number}} Key */
/** @typedef {{op: string, duration: number, loop: string, laps?: number, keys: Key[], dt: number, time: number, value: number, fade?: number}} Line */

Logger.LogLevels = Logger.NoneLogLevel; // its banner would land in the log
const scene = new Scene(new NullEngine());
const fps = 60;
const state = { animation: new Animation("", "x", fps, 0), frames: 0, loops: false, started: false, stopped: false, speed: 1, direction: 1 };
/** @type {string[]} */
const fired = [];

/** @returns {import("@babylonjs/core/Animations/animatable.js").Animatable} */
function restart() {
    scene.stopAllAnimations();
    state.started = state.stopped = false;
    state.direction = 1;
    return scene.beginDirectAnimation({ x: 0 }, [state.animation], 0, state.frames, state.loops);
}

/**
 * The engine has no ranges, so each is a pair of events, as a game would key it. Its blending goes from the pose that
 * the last clip left, which plays no further.
 * @param {Line} line
 */
function changeClip(line) {
    state.animation = new Animation("", "x", fps, Animation.ANIMATIONTYPE_FLOAT, Animation.ANIMATIONLOOPMODE_CYCLE, Boolean(line.fade));
    state.frames = line.duration * fps;
    state.loops = line.loop === "loop";
    state.animation.setKeys([0, state.frames].map((frame) => ({ frame, value: 0 })));
    /** @type {(time: number, name: string) => void} */
    const add = (time, name) => state.animation.addEvent(new AnimationEvent(time * fps, () => fired.push(name)));
    for (const key of line.keys) {
        add(key.time, key.until === undefined ? key.name : `${key.name}.begin`);
        if (key.until !== undefined) add(key.until, `${key.name}.end`);
    }
    restart();
}

/**
 * The engine's time only runs forwards, so a negative advance is a frame at the opposite speed.
 * @param {number} dt
 */
function advance(dt) {
    const speed = dt < 0 ? -state.speed : state.speed;
    // A clip that has run out is gone from the scene, so a game that turns it round has to begin it again.
    if (scene.animatables.length === 0 && speed * state.direction < 0) restart().goToFrame(speed < 0 ? state.frames - 1e-6 : 0);
    state.direction = Math.sign(speed) || state.direction;
    // An animation takes its first frame as its start, whatever that frame's delta.
    if (!state.started) scene._animate(0);
    state.started = true;
    for (const playing of scene.animatables) playing.speedRatio = speed;
    scene._animate(Math.abs(dt) * 1000);
}

/**
 * @param {Line} line
 * @returns {string | undefined} what the engine lacks, if it can't make the move
 */
function play(line) {
    if (line.loop === "pingpong") return "ping-pong at a steady speed";
    if (line.laps) return "a number of laps";
    if (line.op === "load" || line.op === "speed") state.speed = line.value ?? 1;
    if (line.op === "load" || line.op === "play") changeClip(line);
    if (line.op === "stop") {
        scene.stopAllAnimations();
        state.stopped = true;
    }
    if (line.op === "seek" && !state.stopped) restart().goToFrame(line.time * fps);
    if (line.op === "advance" && !state.stopped) advance(line.dt);
    return undefined;
}

for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    const abilities = line.op === "load" ? { supports: ["speed", "play", "stop"], cross_fade: "incoming" } : {};
    const unsupported = play(line);
    console.log(JSON.stringify({ ...line, ...abilities, unsupported, events: fired.splice(0) }));
}
