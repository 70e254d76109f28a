// What is particular to the package and its program. The tests in tests/cli/ run on that too.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import {
  HOME,
  newFolder,
  PACKAGE,
  packedNatively,
  PROGRAM,
  ROOT,
  runNode,
  snapshot,
  SQUARE,
  TARBALL,
} from "./package.js";

const WORDS = ["sprites", "-o", "out/game"];
const outputsIn = (cwd) => snapshot(join(cwd, "out"), cwd);

test("the tarball is all that an installation needs, and npx runs it", () => {
  const manifest = JSON.parse(fs.readFileSync(join(PACKAGE, "package.json"), "utf8"));
  assert.deepEqual(
    [manifest.scripts, manifest.dependencies, manifest.os, manifest.cpu],
    Array(4).fill(undefined),
  );
  assert.ok(fs.statSync(TARBALL).size <= 5e6);
  const cwd = newFolder();
  execFileSync("npx", ["--offline", "inlay", "pack", join(cwd, "sprites"), "-o", join(cwd, "out/game")], {
    cwd: HOME,
  });
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, ...WORDS));
});

test("rare codecs are loaded only on need", () => {
  const cwd = newFolder();
  fs.cpSync(PACKAGE, join(cwd, "copy"), {
    recursive: true,
    filter: (path) => !/(codecs|resvg)\.wasm$/.test(path),
  });
  const pack = (...flags) => runNode(cwd, "copy/dist/cli.cjs", "pack", ...WORDS, ...flags);
  assert.equal(pack("--format", "pixi", "--scale", "1,0.5", "--pivot", "feet").status, 0);
  assert.match(pack("--texture", "webp").stderr, /installation.*codecs\.wasm/);
  fs.writeFileSync(join(cwd, "sprites/a.svg"), SQUARE);
  assert.match(pack("--jobs", "1").stderr, /installation.*resvg\.wasm/);
});

test("without shared memory it works on one thread", () => {
  const cwd = newFolder("hero");
  fs.writeFileSync(join(cwd, "deny.cjs"), "delete globalThis.SharedArrayBuffer;");
  const words = [...WORDS, "--texture", "webp", "--effort", "best", "--jobs", "4"];
  const { status, stderr } = runNode(cwd, "--require", "./deny.cjs", PROGRAM, "pack", ...words);
  assert.equal(status, 0, stderr);
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, ...words));
});

test("past the limit on memory it refuses clearly, and old outputs stay", () => {
  const cwd = newFolder();
  execFileSync(PROGRAM, ["pack", ...WORDS], { cwd });
  const before = snapshot(cwd);
  for (const flags of [
    "--size 16384 --texture webp",
    "--size 16384 --texture ktx2 --pixel-format astc-4x4 --mipmaps",
    "--scale 16,15,14,13 --max-size 16384 --bleed",
  ]) {
    const { status, stderr } = runNode(
      cwd,
      "--wasm-max-mem-pages=640",
      PROGRAM,
      "pack",
      ...WORDS,
      ...flags.split(" "),
    );
    assert.equal(status, 4, stderr);
    assert.match(stderr, /out of memory.*4 GB; use the native inlay/);
    assert.deepEqual(snapshot(cwd), before);
  }
});

test("SVG is drawn at its true size, and text is refused where it would be left out", () => {
  const cwd = newFolder();
  const pack = (markup) => {
    fs.writeFileSync(join(cwd, "a.svg"), markup);
    return spawnSync(PROGRAM, ["pack", "a.svg", "-o", "out/game", "--scale", "1,2.5"], {
      cwd,
      encoding: "utf8",
    });
  };
  for (const markup of [
    SQUARE.replace('"8"', '"8.3"'),
    SQUARE.replace("</svg>", "<text><tspan/></text><!-- <text>a</text> --></svg>"),
  ]) {
    assert.equal(pack(markup).status, 0);
    assert.deepEqual(outputsIn(cwd), packedNatively(cwd, "a.svg", "-o", "out/game", "--scale", "1,2.5"));
  }
  const { status, stderr } = pack(SQUARE.replace("</svg>", '<text y="5">\n<tspan>Go</tspan></text></svg>'));
  assert.equal(status, 5);
  assert.match(stderr, /a\.svg: it has text.*convert the text to paths/);
});

test("runs at once take turns, and leave one whole atlas", async () => {
  const cwd = newFolder("hero");
  const runs = ["64", "128", "256", "4096"].map((side) => [...WORDS, "--scale", "0.25", "--max-size", side]);
  await Promise.all(runs.map((words) => promisify(execFile)(PROGRAM, ["pack", ...words], { cwd })));
  const found = JSON.stringify(outputsIn(cwd));
  assert.ok(runs.some((words) => JSON.stringify(packedNatively(cwd, ...words)) === found));
});

/** Runs the program, which sends itself a signal as it moves its first output into place. */
async function signalledInCommit(cwd, signal, ...flags) {
  const hook = `const fs = require("fs"), { renameSync } = fs;
    fs.renameSync = (...paths) => { process.kill(process.pid, "${signal}"); fs.renameSync = renameSync; renameSync(...paths); };`;
  fs.writeFileSync(join(cwd, "hook.cjs"), hook);
  const child = spawn(process.execPath, ["--require", "./hook.cjs", PROGRAM, "pack", ...WORDS, ...flags], {
    cwd,
  });
  return (await once(child, "exit"))[1];
}

test("an interrupt waits for the commit, and then ends the program", async () => {
  const cwd = newFolder();
  assert.equal(await signalledInCommit(cwd, "SIGINT"), "SIGINT");
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, ...WORDS));
});

test("what a killed run leaves, its lock too, is cleared by the next", async () => {
  const cwd = newFolder();
  assert.equal(await signalledInCommit(cwd, "SIGKILL"), "SIGKILL");
  assert.ok(fs.readdirSync(join(cwd, "out")).some((name) => name.endsWith(".lock")));
  execFileSync(PROGRAM, ["pack", ...WORDS], { cwd });
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, ...WORDS));
});

test("it ends quietly when its reader has gone", () => {
  const { stdout, stderr } = spawnSync(
    "bash",
    ["-c", '"$0" manual | true; echo "${PIPESTATUS[0]}"', PROGRAM],
    { encoding: "utf8" },
  );
  assert.deepEqual([stdout, stderr], ["141\n", ""]);
});

test("the types know every option, and catch mistakes", () => {
  const cwd = newFolder();
  const project = fs.readFileSync(join(ROOT, "examples/demo/inlay.json"), "utf8");
  fs.writeFileSync(
    join(cwd, "use.ts"),
    `import { createPacker, InlayError, pack, unpack, type Project, type Result } from "inlay";
    const project: Project = ${project};
    const result: Result = await pack({ ...project, format: ["pixi", "own.lua"], "max-size": [64, 32] }, { onProgress: (it) => it.done });
    new Blob([result.files[result.atlases[0].variants[0].pages[0].path]]);
    (await unpack("a.json", { files: { "a.json": "" } })).sprites.join();
    await createPacker().pack("inlay.json", { overrides: { effort: "best" } }).catch((it) => it instanceof InlayError && it.code);
    // @ts-expect-error
    pack({ pading: 1 });
    // @ts-expect-error
    pack({ effort: "most" });
    // @ts-expect-error
    pack({ rules: [{ pivot: "feet" }] });
    // @ts-expect-error
    pack({}, { padding: 1 });`,
  );
  const flags = "--strict --noEmit --module nodenext --target es2022 use.ts".split(" ");
  const { status, stdout } = runNode(cwd, join(ROOT, "node_modules/typescript/bin/tsc"), ...flags);
  assert.deepEqual([status, stdout], [0, ""]);
});
