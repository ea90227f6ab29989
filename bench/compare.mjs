// Usage: node bench/compare.mjs BUILD [PART...]
// Prints each speed target beside what this run measured. docs/performance.md gives the method.
import { copyFileSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { NodeIO } from "@gltf-transform/core";
import { resample } from "@gltf-transform/functions";
import { AnimationMixer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { writeEdited } from "../tests/interop/edits.mjs";
import { writeDenseCharacter } from "./dense_character.mjs";
import { benchGames } from "./games.mjs";
import { milliseconds, peakMegabytes, race, report, rounded, run } from "./measure.mjs";
import { benchGodotProject } from "./godot_project.mjs";
import { benchGrowth } from "./growth.mjs";
import { benchMachines } from "./machines.mjs";
import { benchProjects } from "./projects.mjs";
import { benchReports } from "./reports.mjs";
import { benchShipped } from "./shipped.mjs";

const [build, ...wanted] = process.argv.slice(2);
const file = (/** @type {string} */ name) => join(build, "workloads", name);
const animstep = (/** @type {string[]} */ ...words) => [join(build, "animstep"), ...words];
const answer = (/** @type {string[]} */ ...words) => JSON.parse(run(animstep(...words, "--json")).stdout);
const pair = (/** @type {number[]} */ [a, b], unit = "ms") => `${rounded(a)} ${unit}, ${rounded(b)} ${unit}`;
const large = file("large.glb");

async function threeNanosecondsAJoint() {
    const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(large)).buffer, "");
    const mixer = new AnimationMixer(gltf.scene);
    mixer.clipAction(gltf.animations[0]).play();
    const [frames, joints] = [3600, 100];
    const lap = () => milliseconds(() => Array.from({ length: frames }, () => mixer.update(1 / 60)));
    return (Math.min(lap(), lap(), lap()) * 1e6) / frames / joints;
}

async function library() {
    const results = file("results.json");
    const flags = ["--benchmark_repetitions=5", "--benchmark_min_time=0.2", "--benchmark_enable_random_interleaving=true"];
    run([join(build, "bench/animstep_bench"), ...flags, `--benchmark_out=${results}`]);
    /** @type {{name: string, real_time: number, joint: number, label?: string, error_occurred?: boolean}[]} */
    const runs = JSON.parse(readFileSync(results, "utf8")).benchmarks.filter((/** @type {any} */ each) => each.run_type === "iteration");
    const named = (/** @type {string} */ name) => runs.filter((each) => each.name === name && !each.error_occurred);
    const time = (/** @type {string} */ name) => Math.min(...named(name).map((each) => each.real_time / 1e6));
    const joint = (/** @type {string} */ name) => Math.min(...named(name).map((each) => each.joint * 1e9));

    for (const [name, work, least] of /** @type {const} */ ([
        ["small", "Sampling Small forwards", 8],
        ["large", "Sampling Large forwards", 8],
        ["world", "The same with world transforms", undefined],
        ["random", "Sampling Large at random times", 2],
    ])) {
        const both = [joint(`plain/${name}`), joint(`sampler/${name}`)];
        if (Number.isFinite(both[0])) report(`${work}: plain / ours`, both[0] / both[1], `${pair(both, "ns")} a joint`, { least });
    }
    for (const [name, clip] of [["small", "Small"], ["large", "Large"]]) {
        const both = [joint(`plain/${name}`), joint(`player/${name}`)];
        if (Number.isFinite(both[0]))
            report(`\`SequencePlayer\` on ${clip}, a pose at a time: plain / ours`, both[0] / both[1], `${pair(both, "ns")} a joint`, { least: 2 });
    }
const three = [await threeNanosecondsAJoint(), joint("sampler/large")];
    report("Sampling Large forwards: three.js / ours", three[0] / three[1], `${pair(three, "ns")} a joint`);
    const png = [time("write_png_with_stb"), time("write_png")];
    report("Writing a PNG: stb alone / ours", png[0] / png[1], pair(png), { least: 5 });
    for (const files of ["exports", "binary", "ascii"]) {
        const both = [time(`fbx_ours/${files}/real_time`), time(`fbx_assimp/${files}`)];
        if (Number.isFinite(both[0])) report(`Loading FBX, ${files}: ours / assimp`, both[0] / both[1], pair(both), { most: 1 });
    }
    const anim = [time("read_anim"), time("yaml_event_pass")];
    report("Reading a 3 MB .anim / a bare yaml-cpp event pass", anim[0] / anim[1], pair(anim), { most: 5 });
    for (const form of ["column", "presentmon"]) {
        const both = [time(`read_and_simulate/${form}`), time(`from_chars_pass/${form}`)];
        report(`Reading and simulating a ${form} trace / \`from_chars\``, both[0] / both[1], pair(both), { most: 3 });
    }
    const compared = [time("read_and_compare/column"), 2 * time("read_trace/column")];
    report("Comparing two captures of a million frames / reading both", compared[0] / compared[1], pair(compared), { most: 3 });
}

async function clips() {
    const [gltfpack, rate, tolerance, diff, gltfpack24, rate24] = race(
        15,
        ["gltfpack", "-i", large, "-o", file("packed.glb")],
        animstep("bake", large, "--rate", "30", "-o", file("rate.glb")),
        animstep("bake", large, "--tolerance", "0.001", "-o", file("reduced.glb")),
        animstep("diff", large, file("large-changed.glb")),
        ["gltfpack", "-af", "24", "-i", large, "-o", file("packed.glb")],
        animstep("bake", large, "--rate", "24", "-o", file("rate.glb")),
    );
    report("`bake --rate 30` / gltfpack", rate / gltfpack, pair([rate, gltfpack]), { most: 1 });
    report("`bake --rate 24` / gltfpack", rate24 / gltfpack24, pair([rate24, gltfpack24]));
    report("`bake --tolerance 0.001` / gltfpack", tolerance / gltfpack, pair([tolerance, gltfpack]), { most: 5 });
    report("`diff` of two clips / gltfpack on one", diff / gltfpack, pair([diff, gltfpack]), { most: 3 });

    const io = new NodeIO();
    const start = performance.now();
    await io.write(file("resampled.glb"), await (await io.read(large)).transform(resample()));
    const theirs = performance.now() - start;
    report("`bake --tolerance 0.001` / glTF-Transform `resample`", tolerance / theirs, pair([tolerance, theirs]));
    for (const [name, result] of [["`bake --tolerance 0.001`", "reduced.glb"], ["glTF-Transform `resample`", "resampled.glb"]]) {
        const keys = answer("inspect", file(result)).clips[0].keys;
        report(`Pose error in mm after ${name}`, answer("diff", large, file(result)).max_error * 1000, `${keys} keys`);
    }
}

function characters() {
    const corpus = process.env.ANIMSTEP_CORPUS;
    if (!corpus) return;
    const kilobytes = (/** @type {string} */ path) => statSync(path).size / 1000;
    const knight = join(corpus, "characters/Knight.glb");
    for (const [ours, theirs] of [[[], []], [["--compress"], ["-cc"]]]) {
        const work = `Knight, \`${["bake --tolerance 1mm", ...ours].join(" ")}\` / \`${["gltfpack -kn", ...theirs].join(" ")}\``;
        const results = [file("knight-baked.glb"), file("knight-packed.glb")];
        const times = race(
            10,
            animstep("bake", knight, "--tolerance", "1mm", ...ours, "-o", results[0]),
            ["gltfpack", "-kn", ...theirs, "-i", knight, "-o", results[1]],
        );
        const sizes = results.map(kilobytes);
        const errors = results.map((result) => answer("diff", knight, result)).map((diff) => 1000 * Math.max(diff.max_error, diff.surface_error));
        report(`${work}: size`, sizes[0] / sizes[1], pair(sizes, "KB"), { most: 1 });
        report(`${work}: time`, times[0] / times[1], pair(times), { most: 4 });
        report(`${work}: our pose or surface error in mm`, errors[0], `gltfpack's is ${rounded(errors[1])} mm`, { most: 1 });
    }

    const capture = join(corpus, "clips/cmu_01_01.bvh");
    for (const flags of [[], ["--compress"]]) {
        const command = animstep("bake", capture, "--units", "0.056", "--tolerance", "1mm", ...flags, "-o", file("capture.glb"));
        const [time] = race(5, command);
        const work = `KB of Capture after \`${["bake --tolerance 1mm", ...flags].join(" ")}\``;
        report(work, kilobytes(file("capture.glb")), `${rounded(time)} ms`, flags.length > 0 ? { most: 243 } : {});
    }

    rmSync(file("knight"), { recursive: true, force: true });
    mkdirSync(file("knight"));
    copyFileSync(knight, file("knight/Knight.glb"));
    writeFileSync(file("knight/animstep.yaml"), "cases: [{inputs: Knight.glb}]\n");
    run(animstep("test", file("knight"), "--update"));
    const goldens = file("knight/goldens/Knight.glb");
    const sizes = [readdirSync(goldens).reduce((sum, name) => sum + kilobytes(join(goldens, name)), 0), kilobytes(knight)];
    report("Knight's goldens, with the surface / Knight", sizes[0] / sizes[1], pair(sizes, "KB"), { most: 1.25 });
}

async function surface() {
    if (!process.env.ANIMSTEP_CORPUS) return;
    const knight = join(process.env.ANIMSTEP_CORPUS, "characters/Knight.glb");
    const pack = (/** @type {string} */ from, /** @type {string} */ to) => ["gltfpack", "-kn", "-i", from, "-o", file(to)];
    const diff = (/** @type {string[]} */ ...words) => animstep("diff", "--tolerance", "5mm", ...words);
    run(pack(knight, "knight-packed.glb"));
    run(animstep("bake", knight, "--tolerance", "2mm", "-o", file("knight-baked.glb")));
    const [gltfpack, packed, ...sameMesh] = race(
        15,
        pack(knight, "packed.glb"),
        diff(knight, file("knight-packed.glb")),
        diff(knight, knight),
        diff(knight, knight, "--no-surface"),
        diff(knight, file("knight-baked.glb")),
        diff(knight, file("knight-baked.glb"), "--no-surface"),
    );
    report("`diff` of Knight and its packed copy / gltfpack", packed / gltfpack, pair([packed, gltfpack]), { most: 20 });
    for (const [i, other] of ["itself", "its bake"].entries()) {
        const both = sameMesh.slice(2 * i, 2 * i + 2);
        report(`\`diff\` of Knight and ${other}: with the surface / joints only`, both[0] / both[1], pair(both), { most: 1.5 });
    }
    await writeDenseCharacter(knight, file("dense.glb"));
    run(pack(file("dense.glb"), "dense-packed.glb"));
    const dense = diff(file("dense.glb"), file("dense-packed.glb"));
    report("Peak MB in `diff` of Dense and its packed copy", peakMegabytes(dense), `${rounded(race(1, dense)[0])} ms`, { most: 1000 });
}

async function pictures() {
    const odiff = `node_modules/@odiff/linux-${process.arch}/odiff`;
    for (const [name, other, least] of /** @type {const} */ ([["1% differs", "strip-changed.png", 1], ["identical", "strip-copy.png", 5]])) {
        const both = race(10, [odiff, file("strip.png"), file(other)], animstep("diff", file("strip.png"), file(other)));
        report(`PNG \`diff\`, ${name}: odiff / ours`, both[0] / both[1], pair(both), { least });
    }
    if (!process.env.ANIMSTEP_CORPUS) return;
    const knight = join(process.env.ANIMSTEP_CORPUS, "characters/Knight.glb");
    const flat = await writeEdited(knight, file("untextured.glb"), (document) => document.getRoot().listTextures().forEach((texture) => texture.dispose()));
    const strips = race(10, ...[knight, flat].map((model) => animstep("strip", `${model}#Running_A`, "-o", file("knight.png"))));
    report("`strip` of Knight: textured / flat", strips[0] / strips[1], pair(strips), { most: 2 });
}

function scaling() {
    /** @type {[string, (name: string) => string[], string, string][]} */
    const cases = [];
    const bake = (/** @type {string} */ name) => animstep("bake", file(`${name}.glb`), "--tolerance", "0.001", "-o", file("out.glb"));
    const diff = (/** @type {string} */ name) => animstep("diff", file(`${name}.glb`), file(`${name}-changed.glb`));
    for (const more of ["keys", "joints"]) {
        cases.push([`${more}, \`bake --tolerance\``, bake, "large", `${more}-10`], [`${more}, \`diff\``, diff, "large", `${more}-10`]);
    }
    cases.push(["joints, each with its own key times, `bake --tolerance`", bake, "own-times-1", "own-times-10"]);
    cases.push(["joints in one chain, `bake --tolerance`", bake, "chain-1", "chain-10"]);
    cases.push(["clips, `bake --tolerance`", bake, "clips-1", "clips-10"]);
    cases.push(["clips, all renamed and changed, `diff`", diff, "clips-1", "clips-10"]);
    cases.push(["frames, `simulate`", (name) => animstep("simulate", "--trace", file(name)), "frames-1.csv", "frames-10.csv"]);
    cases.push(["events, `check`", (name) => animstep("check", file(name)), "events-1.json", "events-10.json"]);
    cases.push(["rules and events, `check`", (name) => animstep("check", file(name)), "rules-1.json", "rules-10.json"]);
for (const [work, command, one, ten] of cases) {
        const times = race(3, command(ten), command(one));
        const memory = [peakMegabytes(command(ten)), peakMegabytes(command(one))];
        report(`Ten times the ${work}: time`, times[0] / times[1], pair(times), { most: 13 });
        report(`Ten times the ${work}: memory`, memory[0] / memory[1], pair(memory, "MB"), { most: 13 });
    }
    }

function reading() {
for (const name of ["20mb.yaml", "20mb.json"]) {
        const command = animstep("inspect", file(name));
        report(`Peak MB reading ${name}`, peakMegabytes(command), `${rounded(race(1, command)[0])} ms`, { most: 200 });
    }
}

function lint() {
    const corpus = process.env.ANIMSTEP_CORPUS;
    const character = corpus ? join(corpus, "characters/Knight.glb") : file("large.glb");
    const both = race(10, animstep("lint", character), animstep("inspect", character));
    report(`\`lint\` / \`inspect\`, on ${corpus ? "Knight" : "Large"}`, both[0] / both[1], pair(both), corpus ? { most: 2 } : {});
}

function suite() {
    const test = animstep("test", file("suite"));
    run([...test, "--update"]);
    rmSync(file("suite/.animstep-cache"), { recursive: true, force: true });
    const [first] = race(1, test);
    const [again] = race(3, test);
    report("A suite of 1,000 clips: rerun / first run", again / first, pair([again, first]), { most: 0.2 });
}

const reports = () => benchReports(join(build, "animstep"), file("reports"));

const godot = () => benchGodotProject(join(build, "animstep"), file("godot"));
const growth = () => benchGrowth(join(build, "animstep"), file("growth"));

const projects = () => benchProjects(join(build, "animstep"), file("unity"));

const machines = () => benchMachines(join(build, "animstep"), file("machines"));

const shipped = () => benchShipped(join(build, "animstep"), file(""));

const games = () => benchGames(join(build, "animstep"), file(""));

run([join(build, "bench/write_workloads"), file("")]);
console.log("| Work | Measured | Target | From |\n|---|---|---|---|");
for (const part of [library, clips, characters, shipped, surface, pictures, scaling, growth, reading, lint, suite, projects, godot, machines, reports, games]) {
    if (wanted.length === 0 || wanted.includes(part.name)) await part();
}
