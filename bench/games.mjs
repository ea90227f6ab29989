// What it costs to judge a user's game loop, and to search with more cases.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { peakMegabytes, race, report, rounded, run } from "./measure.mjs";

/**
 * @param {string} animstep the program
 * @param {string} folder for the workloads
 */
export function benchGames(animstep, folder) {
    const file = (/** @type {string} */ name) => join(folder, name);
    const toy = file("toy-game");
    run(["c++", "-std=c++20", "-O2", "-Icore", "tests/support/toy_game.cpp", "-o", toy]);
    const trace = ["--trace", "gen:vsync,hz=60,jitter=0.3ms,frames=100000"];
    for (const [name, game] of [["cannon-es", "node tools/adapters/cannon.mjs"], ["an empty C++ loop", toy]]) {
        // The pipe is the game alone, on the very lines that it is sent.
        const [first, second] = [file("sent-1"), file("sent-2")];
        run(["rm", "-f", first, second]);
        run([animstep, "simulate", ...trace, "--game", `sh -c 'f=${first}; [ -e $f ] && f=${second}; tee $f | ${game}'`]);
        const pipe = ["sh", "-c", `${game} <${first} >${file("answers")}; ${game} <${second} >${file("answers")}`];
        const [whole, alone] = race(5, [animstep, "simulate", ...trace, "--game", game], pipe);
        report(`What \`simulate --game\` adds / the pipe, with ${name}`, (whole - alone) / alone, `${rounded(whole - alone)} ms, ${rounded(alone)} ms`, { most: 2 });
    }

    const keys = Array.from({ length: 10_000 }, (_, i) => ({ time: (i + 0.5) / 1000, name: `e${i}` }));
    writeFileSync(file("crowded.json"), JSON.stringify({ duration: 10, tracks: [{ kind: "event", keys }] }));
    for (const [name, subject] of /** @type {const} */ ([["10,000 events", [file("crowded.json")]], ["a game", ["--game", toy]]])) {
        const [more, fewer] = ["5000", "500"].map((cases) => peakMegabytes([animstep, "stress", ...subject, "--cases", cases]));
        report(`Ten times the cases, \`stress\` of ${name}: memory`, more / fewer, `${rounded(more)} MB, ${rounded(fewer)} MB`, { most: 1.25 });
    }
}
