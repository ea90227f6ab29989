// Plays animstep's moves through PlayCanvas's anim component, with no window.
//
//     animstep stress walk.yaml --player 'node tools/adapters/playcanvas.mjs'

import { createInterface } from "node:readline";
import * as pc from "playcanvas";

/** @typedef {{name: string, time: number, until?: number}} Key */
/** @typedef {{op: string, duration: number, loop: string, laps?: number, keys: Key[], dt: number, time: number, value: number, fade?: number}} Line */

const canvas = /** @type {HTMLCanvasElement} */ ({ id: "none", width: 1, height: 1 });
const options = new pc.AppOptions();
options.graphicsDevice = new pc.NullGraphicsDevice(canvas);
options.componentSystems = [pc.AnimComponentSystem];
const app = new pc.AppBase(canvas);
app.init(options);

/** @type {string[]} */
const fired = [];
let entity = new pc.Entity();
let clips = 0;

/**
 * The engine has no ranges, so each is a pair of events, as a game would key it.
 * @param {pc.AnimComponent} anim
 * @param {Line} line
 * @returns {string} the name of the clip's state
 */
function addClip(anim, line) {
    const name = `clip${++clips}`;
    const events = line.keys.flatMap((key) =>
        key.until === undefined
            ? [{ name: "key", time: key.time, string: key.name }]
            : [
                  { name: "key", time: key.time, string: `${key.name}.begin` },
                  { name: "key", time: key.until, string: `${key.name}.end` },
              ],
    );
    const track = new pc.AnimTrack(name, line.duration, [], [], [], new pc.AnimEvents(events));
    anim.assignAnimation(name, track, undefined, 1, line.loop === "loop");
    return name;
}

/**
 * @param {Line} line
 * @returns {string | undefined} what the engine lacks, if it can't make the move
 */
function play(line) {
    if (line.op === "load") {
        entity.destroy();
        entity = new pc.Entity();
        app.root.addChild(entity);
        entity.addComponent("anim")?.on("key", (event) => fired.push(event.string));
    }
    const anim = /** @type {pc.AnimComponent} */ (entity.anim);
    if (line.loop === "pingpong") return "ping-pong";
    if (line.laps) return "a number of laps";
    if (line.op === "load" || line.op === "play") {
        const fades = anim.playing; // which adding a clip turns on
        const name = addClip(anim, line);
        if (line.fade && fades) anim.baseLayer?.transition(name, line.fade);
        else anim.baseLayer?.play(name);
        anim.playing = true;
    }
    if (line.op === "stop") anim.playing = false;
    if (line.op === "speed") anim.speed = line.value;
    if (line.op === "seek" && anim.baseLayer) anim.baseLayer.activeStateCurrentTime = line.time;
    if (line.op === "advance") app.systems.fire("animationUpdate", line.dt);
    return undefined;
}

for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    const abilities = line.op === "load" ? { supports: ["speed", "play", "stop"], cross_fade: "both" } : {};
    const unsupported = play(line);
    console.log(JSON.stringify({ ...line, ...abilities, unsupported, events: fired.splice(0) }));
}
