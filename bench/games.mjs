// What it costs to judge a user's game loop, and to search with more cases.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { peakMegabytes, race, report, rounded, run } from "./measure.mjs";

const loveGame = `
function love.run()
  local world, x, left = love.physics.newWorld(0, 0, false), 0, tonumber(os.getenv("FRAMES")) or -1
  for i = 1, 100 do love.physics.newFixture(love.physics.newBody(world, 30 * i, 0, "dynamic"), love.physics.newCircleShape(5)) end
  print('animstep {"hz": "variable"}')
  return function()
    local dt = love.timer.step()
    world:update(dt)
    x, left = x + 3 * dt, left - 1
    print(('animstep {"state": {"x": %.17g}}'):format(x))
    if left == 0 then return 0 end
  end
end`;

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
        rmSync(file("sent"), { recursive: true, force: true });
        mkdirSync(file("sent"));
        run([animstep, "simulate", ...trace, "--game", `sh -c 'tee $(mktemp -p ${file("sent")}) | ${game}'`]);
        const pipe = ["sh", "-c", `for f in ${file("sent")}/*; do ${game} <$f >${file("answers")}; done`];
        const [whole, alone] = race(5, [animstep, "simulate", ...trace, "--game", game], pipe);
        report(`What \`simulate --game\` adds / the pipe, with ${name}`, (whole - alone) / alone, `${rounded(whole - alone)} ms, ${rounded(alone)} ms`, { most: 1 });
    }

    // Alone, the game runs as many frames as it can, with no sleep and in one process.
    mkdirSync(file("love"), { recursive: true });
    writeFileSync(file("love/conf.lua"), "function love.conf(t) t.modules.window = false; t.modules.graphics = false; t.modules.audio = false end");
    writeFileSync(file("love/main.lua"), loveGame);
    const driven = [animstep, "simulate", "--own-loop", "--trace", "gen:vsync,jitter=0.3ms,frames=10000", "--game", `love ${file("love")}`];
    const { checked } = JSON.parse(run([...driven, "--json"]).stdout);
    const [whole, alone] = race(3, driven, ["sh", "-c", `FRAMES=${checked.frames} love ${file("love")} >${file("answers")}`]);
    report("What `--own-loop` adds / the game's own time, with LÖVE and 100 bodies", (whole - alone) / alone, `${rounded(whole - alone)} ms, ${rounded(alone)} ms`, { most: 1 });

    const keys = Array.from({ length: 10_000 }, (_, i) => ({ time: (i + 0.5) / 1000, name: `e${i}` }));
    writeFileSync(file("crowded.json"), JSON.stringify({ duration: 10, tracks: [{ kind: "event", keys }] }));
    for (const [name, subject] of /** @type {const} */ ([["10,000 events", [file("crowded.json")]], ["a game", ["--game", toy]]])) {
        const [more, fewer] = ["5000", "500"].map((cases) => peakMegabytes([animstep, "stress", ...subject, "--cases", cases]));
        report(`Ten times the cases, \`stress\` of ${name}: memory`, more / fewer, `${rounded(more)} MB, ${rounded(fewer)} MB`, { most: 1.25 });
    }
}
