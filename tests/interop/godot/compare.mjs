// Compares animstep's samples of a Godot 3 scene with what the engine itself plays.
import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { animstep, scratch } from "../support.mjs";

function columns({ position, rotation: [x, y, z, w], scale }) {
    const axes = [
        [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)],
        [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)],
        [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)],
    ];
    return [...axes.flatMap((axis, index) => axis.map((lane) => lane * scale[index])), ...position];
}

function played(project, scene) {
    const output = join(scratch, "played.json");
    rmSync(output, { force: true });
    const script = join(import.meta.dirname, "sample.gd");
    spawnSync("godot3-server", ["--path", project, "-s", script, `res://${scene}`, output], { stdio: "ignore", timeout: 60000 });
    return JSON.parse(readFileSync(output, "utf8"));
}

/** Every comparison, with the largest difference of its numbers as a share of their size, or of 1 if that is more. */
export function differences(project, scene) {
    const file = join(project, scene);
    const names = animstep("inspect", file).clips.map((clip) => clip.name);
    const found = [];
    for (const { player, name, samples } of played(project, scene)) {
        const clip = names.includes(name) ? name : `${player}/${name}`;
        const ours = animstep("sample", file, "--clip", clip, ...samples.flatMap(({ time }) => ["--at", String(time)])).samples;
        samples.forEach(({ time, poses, values }, index) => {
            const compare = (what, expected, actual) => {
                const size = Math.max(1, ...expected.map(Math.abs));
                const error = Math.max(...expected.map((lane, i) => Math.abs(lane - actual[i]))) / size;
                found.push({ clip, time, what, expected, actual, error });
            };
            for (const [path, { matrix, visible }] of Object.entries(poses)) {
                const named = ours[index].entities.filter((entity) => entity.name === path.split(/[/:]/).at(-1));
                const entity = path === "." ? ours[index].entities[0] : named.length === 1 && named[0];
                const twins = Object.keys(poses).filter((other) => other.split(/[/:]/).at(-1) === path.split(/[/:]/).at(-1));
                if (!entity || twins.length > 1) continue;
                compare(path, matrix, columns(entity));
                if (visible !== undefined) compare(`${path}:visible`, [Number(visible)], [Number(entity.visible)]);
            }
            for (const [what, value] of Object.entries(ours[index].values)) {
                if (values[what] && typeof value !== "string") compare(what, values[what], [value].flat());
            }
        });
    }
    return found;
}
