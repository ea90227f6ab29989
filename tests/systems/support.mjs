// Runs two builds side by side: this machine's, and the one for the system that tests/systems/run was given.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
const scratch = mkdtempSync(join(tmpdir(), "animstep-systems-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export class Folder {
    /** @param {string} within */
    constructor(within = scratch) {
        this.path = mkdtempSync(join(within, "work-"));
    }

    /** @param {string} name */
    at(name) {
        return join(this.path, name);
    }

    /** @param {string} name @param {string | Buffer} bytes */
    write(name, bytes) {
        mkdirSync(dirname(this.at(name)), { recursive: true });
        writeFileSync(this.at(name), bytes);
    }

    /** @param {string} from A path in the repository. @param {string} name */
    copy(from, name) {
        cpSync(join(root, from), this.at(name), { recursive: true, filter: (path) => !path.endsWith(".animstep-cache") });
    }

    /** Each file's bytes, by its name. @param {string} name */
    files(name = ".") {
        const names = readdirSync(this.at(name), { recursive: true, encoding: "utf8" }).sort();
        const files = names.filter((file) => statSync(this.at(join(name, file))).isFile());
        return Object.fromEntries(files.map((file) => [file, readFileSync(this.at(join(name, file)), "latin1")]));
    }

    /** Fails unless it exits with `code`. @param {string} program @param {string[]} words */
    start(program, words, code = 0) {
        const result = spawnSync(program, words, { cwd: this.path, encoding: "utf8", timeout: 240_000, maxBuffer: 1 << 28 });
        assert.equal(result.status, code, `${program} ${words.join(" ")}\n${result.error ?? result.stdout + result.stderr}`);
        return result;
    }

    /** @param {string[]} words */
    here(words, code = 0) {
        return this.start(process.env.ANIMSTEP, words, code);
    }

    /** @param {string[]} words */
    there(words, code = 0) {
        return this.start(join(process.env.ANIMSTEP_PROGRAMS, "animstep"), words, code);
    }
}

/** A clip in which a box moves `distance` metres. @param {string} name */
export function clip(name, distance = 1) {
    return `name: ${JSON.stringify(name)}
entities: [{name: box}]
tracks:
  - {target: box, kind: position, keys: [{time: 0, value: [0, 0, 0]}, {time: 1, value: [${distance}, 0, 0]}]}
`;
}
