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
/** @typedef {{op: string, duration: number, loop: string, laps?: number, keys: Key[], dt: number, time: number}} Line */

Logger.LogLevels = Logger.NoneLogLevel; // its banner would land in the log
const scene = new Scene(new NullEngine());
const fps = 60;
const state = { animation: new Animation("", "x", fps, 0), frames: 0, loops: false, started: false };
/** @type {string[]} */
const fired = [];

/** @returns {import("@babylonjs/core/Animations/animatable.js").Animatable} */
function restart() {
    scene.stopAllAnimations();
    state.started = false;
    return scene.beginDirectAnimation({ x: 0 }, [state.animation], 0, state.frames, state.loops);
}

/**
 * @param {Line} line
 * @returns {string | undefined} what the engine lacks, if it can't make the move
 */
function play(line) {
    if (line.op === "load") {
        if (line.loop === "pingpong") return "ping-pong at a steady speed";
        if (line.laps) return "a number of laps";
        if (line.keys.some((key) => key.until !== undefined)) return "ranges";
        state.animation = new Animation("", "x", fps, Animation.ANIMATIONTYPE_FLOAT, Animation.ANIMATIONLOOPMODE_CYCLE);
        state.frames = line.duration * fps;
        state.loops = line.loop === "loop";
        state.animation.setKeys([0, state.frames].map((frame) => ({ frame, value: 0 })));
        for (const key of line.keys) state.animation.addEvent(new AnimationEvent(key.time * fps, () => fired.push(key.name)));
        restart();
    } else if (line.op === "seek") {
        restart().goToFrame(line.time * fps);
    } else {
        if (line.dt < 0) return "negative advances";
        // An animation takes its first frame as its start, whatever that frame's delta.
        if (!state.started) scene._animate(0);
        state.started = true;
        scene._animate(line.dt * 1000);
    }
    return undefined;
}

for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    const unsupported = play(line);
    console.log(JSON.stringify({ ...line, unsupported, events: fired.splice(0) }));
}
