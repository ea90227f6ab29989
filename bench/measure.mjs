import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Exit 1 is a difference found, and so is odiff's 22. */
const ran = [0, 1, 22];

/** @param {string[]} command */
export function run([program, ...words]) {
    const result = spawnSync(program, words, { encoding: "utf8", maxBuffer: 1 << 28 });
    if (!ran.includes(result.status ?? -1)) throw new Error(`${program} ${words.join(" ")}: ${result.error ?? result.stderr}`);
    return result;
}

/** @param {() => unknown} work */
export function milliseconds(work) {
    const start = performance.now();
    work();
    return performance.now() - start;
}

/**
 * The best time of each command, in milliseconds. They take turns, so that a slow spell hits them alike.
 * @param {number} rounds
 * @param {string[][]} commands
 */
export function race(rounds, ...commands) {
    // hyperfine keeps Node's own cost of starting a process out of the figures.
    const lines = commands.map((command) => command.map((word) => JSON.stringify(word)).join(" "));
    const results = join(tmpdir(), `animstep-bench-${process.pid}.json`);
    const best = commands.map(() => Infinity);
    for (let round = 0; round < rounds; ++round) {
        run(["hyperfine", "--shell=none", "--runs=1", "--ignore-failure", "--export-json", results, ...lines]);
        for (const [i, result] of JSON.parse(readFileSync(results, "utf8")).results.entries()) {
            if (!ran.includes(result.exit_codes[0])) throw new Error(`${result.command} failed`);
            best[i] = Math.min(best[i], result.min * 1000);
        }
        rmSync(results);
    }
    return best;
}

/** @param {string[]} command */
export function peakMegabytes(command) {
    return Number(run(["/usr/bin/time", "-f", "%M", ...command]).stderr.trim().split("\n").at(-1)) / 1000;
}

/** @param {number} value */
export const rounded = (value) => String(Number(value.toPrecision(3)));

/**
 * Prints a row of the table.
 * @param {string} work
 * @param {number} value
 * @param {string} detail
 * @param {{least?: number, most?: number}} target
 */
export function report(work, value, detail, { least, most } = {}) {
    const met = value >= (least ?? -Infinity) && value <= (most ?? Infinity);
    const target = least ? `at least ${least}` : most ? `at most ${most}` : "";
    console.log(`| ${work} | ${rounded(value)} | ${target}${met ? "" : ", **missed**"} | ${detail} |`);
}
