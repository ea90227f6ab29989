import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const fixtures = join(root, "fixtures");
export const scratch = mkdtempSync(join(tmpdir(), "animstep-interop-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const corpus = process.env.ANIMSTEP_CORPUS;
if (!corpus) console.log("ANIMSTEP_CORPUS is not set, so only the fixtures are used");
export const corpusClips = !corpus
    ? []
    : readdirSync(join(corpus, "clips"), { recursive: true })
          .filter((name) => /\.(glb|gltf|bvh)$/.test(name))
          .map((name) => resolve(corpus, "clips", name));

/** Runs the built program with --json, and returns what it printed. Bad input throws. */
export const animstep = (...words) => animstepIn(root, ...words);

export function animstepIn(cwd, ...words) {
    const program = resolve(root, process.env.ANIMSTEP ?? "build/animstep");
    const result = spawnSync(program, [...words, "--json"], { encoding: "utf8", maxBuffer: 1 << 28, cwd });
    if (result.status !== 0 && result.status !== 1) throw new Error(`animstep ${words.join(" ")}: ${result.error ?? result.stderr}`);
    return JSON.parse(result.stdout);
}

export function onPath(name) {
    return process.env.PATH.split(delimiter).map((folder) => join(folder, name)).find(existsSync);
}
