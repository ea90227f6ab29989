// Lets animstep drive cannon-es's World.step, with its interpolated positions.
//
//     animstep simulate --game 'node tools/adapters/cannon.mjs'
//
// With --push, a force is applied before each call, as games often do.

import { createInterface } from "node:readline";
import { Body, Sphere, Vec3, World } from "cannon-es";

// The world stops stepping when its steps take too long on the real clock, which would differ from run to run.
performance.now = () => 0;

const hz = 60;
const pushes = process.argv.includes("--push");
let world = new World();
let ball = new Body();

/**
 * @param {{op: string, dt: number}} line
 * @returns {object} its answers
 */
function answer(line) {
    if (line.op === "start") {
        world = new World();
        ball = new Body({ mass: 1, shape: new Sphere(0.5), velocity: new Vec3(3, 0, 0) });
        world.addBody(ball);
        return { hz };
    }
    const before = world.stepnumber;
    if (pushes) ball.applyForce(new Vec3(0, 1, 0));
    world.step(1 / hz, line.dt);
    return {
        steps: world.stepnumber - before,
        alpha: world.accumulator * hz,
        state: [...ball.position.toArray(), ...ball.velocity.toArray()],
        drawn: ball.interpolatedPosition.toArray(),
    };
}

for await (const text of createInterface({ input: process.stdin })) {
    const line = JSON.parse(text);
    console.log(JSON.stringify({ ...line, ...answer(line) }));
}
