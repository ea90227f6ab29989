// Lets animstep drive matter-js's Runner, with its default settings.
//
//     animstep simulate --game 'node tools/adapters/matter.mjs'

import { createInterface } from "node:readline";
import Matter from "matter-js";

// The runner stops stepping when its steps take too long on the real clock, which would differ from run to run.
Matter.Common.now = () => 0;
Object.assign(Matter.Common, { logLevel: 0 }); // its warnings would land among the answers

/** @returns {{engine: Matter.Engine, runner: Matter.Runner, ball: Matter.Body, now: number, steps: number}} */
function start() {
    const engine = Matter.Engine.create({ gravity: { x: 0, y: 0 } });
    const ball = Matter.Bodies.circle(0, 0, 10, { frictionAir: 0 });
    Matter.Body.setVelocity(ball, { x: 3, y: 0 });
    Matter.Composite.add(engine.world, ball);
    // As Runner.run would leave it after a first frame, which has no delta.
    const runner = Object.assign(Matter.Runner.create(), { timeLastTick: 1000, timeBuffer: 1000 / 120 });
    const fresh = { engine, runner, ball, now: 1000, steps: 0 };
    Matter.Events.on(engine, "afterUpdate", () => ++fresh.steps);
    return fresh;
}

let game = start();

/**
 * @param {{op: string, dt: number}} line
 * @returns {object} its answers
 */
function answer(line) {
    if (line.op === "start") {
        game = start();
        return { hz: 1000 / game.runner.delta, interpolates: false };
    }
    game.steps = 0;
    game.now += line.dt * 1000;
    Matter.Runner.tick(game.runner, game.engine, game.now);
    const { position, velocity } = game.ball;
    return { steps: game.steps, state: [position.x, position.y, velocity.x, velocity.y], drawn: [position.x, position.y] };
}

for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    console.log(JSON.stringify({ ...line, ...answer(line) }));
}
