// `pack`, `unpack` and `createPacker` in Node.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DEMO, inlay, newFolder, packedNatively, runNode, snapshot, SQUARE } from "./package.js";

const { createPacker, InlayError, pack, unpack } = inlay;
const PLAIN = { input: "sprites", output: "out/game" };
const SLOW = { ...PLAIN, effort: "best", scale: [1, 2, 3] };
const outputsIn = (cwd) => snapshot(join(cwd, "out"), cwd);

test("options are named as in a project file, and give the native program's bytes", async () => {
  const cwd = newFolder();
  const result = await pack(
    { ...PLAIN, format: "pixi", "max-size": 128, scale: [1, 0.5], pivot: [0.5, 1] },
    { cwd },
  );
  const flags = "sprites -o out/game --format pixi --max-size 128 --scale 1,0.5 --pivot 0.5,1";
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, ...flags.split(" ")));
  assert.deepEqual(result.files, outputsIn(cwd));
  const [{ name, formats, sprites, variants }] = result.atlases;
  assert.deepEqual([name, formats, variants.map((it) => it.scale)], ["game", ["pixi"], [1, 0.5]]);
  assert.deepEqual(sprites.map((it) => `${it}.png`).sort(), fs.readdirSync(join(cwd, "sprites")).sort());
  assert.deepEqual(variants.flatMap((it) => it.files).sort(), Object.keys(result.files).sort());
});

test("a project file, one atlas of it, and overrides that leave its output alone", async () => {
  const cwd = newFolder();
  const atlases = [{ name: "a" }, { name: "b", padding: 9 }];
  fs.writeFileSync(join(cwd, "inlay.json"), JSON.stringify({ input: "sprites", output: "out/", atlases }));
  await pack("inlay.json", { cwd: pathToFileURL(cwd), atlas: "b", overrides: { rotate: true } });
  assert.deepEqual(outputsIn(cwd), packedNatively(cwd, "--atlas", "b", "--rotate"));
  assert.deepEqual(Object.keys(outputsIn(cwd)), ["out/b.json", "out/b.png"]);
});

test("write: false leaves the disk alone, and still holds to the budget", async () => {
  const cwd = newFolder();
  const before = snapshot(cwd);
  const { files } = await pack(PLAIN, { cwd, write: false });
  assert.deepEqual(files, packedNatively(cwd, "sprites", "-o", "out/game"));
  await assert.rejects(pack({ ...PLAIN, budget: "bytes=1kB" }, { cwd, write: false }), { status: 1 });
  assert.deepEqual(snapshot(cwd), before);
});

test("files in memory, of every kind, are all that is read", async () => {
  const cwd = newFolder();
  const given = Object.entries(snapshot(cwd));
  const kinds = [(it) => Buffer.from(it), (it) => it.buffer, (it) => new Blob([it])];
  const files = new Map(
    given.map(([path, bytes], i) => [i % 2 ? `./${path}` : path.replace("/", "\\"), kinds[i % 3](bytes)]),
  );
  const expected = packedNatively(cwd, "sprites", "-o", "out/game");
  assert.deepEqual((await pack(PLAIN, { files })).files, expected);
  const project = JSON.stringify(PLAIN);
  assert.deepEqual(
    (await pack("inlay.json", { files: new Map([...files, ["inlay.json", project]]) })).files,
    expected,
  );
  const later = await pack({}, { files: { "__proto__.svg": SQUARE } });
  assert.deepEqual(later.atlases[0].sprites, ["__proto__"]);
  await assert.rejects(pack({ input: join(cwd, "sprites") }, { files: {} }), { code: "NOT_FOUND" });
});

test("a failure names the file and the cause, and old outputs stay", async () => {
  const cwd = newFolder();
  const { files } = await pack(PLAIN, { cwd });
  fs.writeFileSync(join(cwd, "sprites/torn.png"), files["out/game.png"].subarray(0, 200));
  const error = await pack(PLAIN, { cwd }).catch((it) => it);
  assert.ok(error instanceof InlayError);
  assert.deepEqual([error.code, error.status, error.messages[0].file], ["BAD_INPUT", 4, "sprites/torn.png"]);
  assert.match(error.message, /^sprites\/torn\.png: \w/);
  assert.deepEqual(outputsIn(cwd), files);
});

test("a mistake in a call is refused by name", async () => {
  const cwd = newFolder();
  for (const [project, run, words] of [
    [{ ...PLAIN, pading: 1 }, { cwd }, /"pading". Did you mean "padding"/],
    [PLAIN, { cwd, padding: 1 }, /no "padding".*first argument/],
    [PLAIN, { cwd, overrides: { rules: [] } }, /put "rules" in the project/],
    [PLAIN, { cwd, atlas: "other" }, /no atlas "other"/],
    [PLAIN, { cwd, atlas: {} }, /"atlas" must be/],
    [PLAIN, { cwd: join(cwd, "gone") }, /gone: cannot be the current folder/],
    [undefined, { cwd }, /first argument/],
    [{}, { files: { "a.png": 7 } }, /a\.png: its content/],
    [{}, { files: { "../a.png": "" } }, /path of its own/],
    [{}, { files: { a: "", "a/b.png": "" } }, /both as a file and as a folder/],
  ]) {
    await assert.rejects(
      pack(project, run),
      (error) => error instanceof InlayError && words.test(error.message),
      String(words),
    );
  }
  assert.deepEqual(outputsIn(cwd), {});
});

test("a name in memory may be a file in one call and a folder in the next", async () => {
  for (const path of ["a.svg", "a.svg/b/c.svg", "a.svg"]) {
    const { atlases } = await pack({ output: "game" }, { files: { [path]: SQUARE } });
    assert.equal(atlases[0].sprites.length, 1);
  }
});

test("progress comes in order, while the event loop goes on turning", async () => {
  const cwd = newFolder("hero");
  const events = [];
  const timer = setInterval(() => events.push("turn"), 0);
  await pack({ ...PLAIN, effort: "best" }, { cwd, onProgress: ({ stage }) => events.push(stage) }).finally(
    () => clearInterval(timer),
  );
  assert.deepEqual(
    [...new Set(events)].filter((it) => it !== "turn"),
    ["scan", "read", "layout", "encode", "commit"],
  );
  assert.ok(events.slice(events.indexOf("layout"), events.indexOf("encode")).includes("turn"));
});

test("an abort, or a fault in onProgress, rejects with its reason and writes nothing", async () => {
  const cwd = newFolder("hero");
  const reason = new Error("enough");
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "layout" && controller.abort(reason);
  const isReason = (error) => error === reason;
  await assert.rejects(pack(SLOW, { cwd, signal: controller.signal, onProgress }), isReason);
  await assert.rejects(pack(PLAIN, { cwd, signal: controller.signal }), isReason);
  await assert.rejects(pack(SLOW, { cwd, onProgress: () => controller.signal.throwIfAborted() }), isReason);
  assert.deepEqual(outputsIn(cwd), {});
  assert.deepEqual((await pack(PLAIN, { cwd })).files, packedNatively(cwd, "sprites", "-o", "out/game"));
});

test("calls side by side keep their own folders", async () => {
  const folders = ["slime", "hero", "fx"].map((art) => newFolder(art));
  await Promise.all(folders.map((cwd) => pack(PLAIN, { cwd })));
  for (const cwd of folders) {
    assert.deepEqual(outputsIn(cwd), packedNatively(cwd, "sprites", "-o", "out/game"));
  }
});

test("a packer follows changes, and lists its inputs even after a failure", async () => {
  const [cwd, other] = [newFolder(), newFolder("fx")];
  const packer = createPacker();
  const first = await packer.pack(PLAIN, { cwd });
  const [name] = fs.readdirSync(join(cwd, "sprites"));
  assert.ok(first.inputs.includes(join(cwd, "sprites", name)));
  fs.writeFileSync(join(cwd, "sprites", name), "not a picture");
  await assert.rejects(packer.pack(PLAIN, { cwd }), (error) =>
    error.inputs.includes(join(cwd, "sprites", name)),
  );
  fs.copyFileSync(
    join(other, "sprites", fs.readdirSync(join(other, "sprites"))[0]),
    join(cwd, "sprites", name),
  );
  for (const folder of [cwd, other]) {
    assert.deepEqual(
      (await packer.pack(PLAIN, { cwd: folder })).files,
      packedNatively(folder, "sprites", "-o", "out/game"),
    );
  }
  await packer.close();
});

test("unpack gives sprites that pack to the same atlas, on disk and in memory", async () => {
  const cwd = newFolder();
  const { files, atlases } = await pack(PLAIN, { cwd });
  await assert.rejects(unpack("out/game.json", { cwd, output: pathToFileURL(cwd) }), /"output" must be/);
  const onDisk = await unpack("out/game.json", { cwd });
  assert.deepEqual([onDisk.folder, onDisk.sprites], ["game", atlases[0].sprites]);
  const inMemory = await unpack(["out/game.json"], { files });
  assert.deepEqual(inMemory.files, snapshot(join(cwd, "game"), cwd));
  const again = await pack("game/inlay.json", { files: inMemory.files, overrides: { output: "out/game" } });
  assert.deepEqual(again.files["out/game.png"], files["out/game.png"]);
  fs.writeFileSync(join(cwd, "game/inlay.json"), "{}");
  await assert.rejects(unpack("out/game.json", { cwd }), { code: "CANNOT_WRITE" });
  await unpack("out/game.json", { cwd, force: true });
  assert.deepEqual(inMemory.files, snapshot(join(cwd, "game"), cwd));
});

test("a script ends by itself, even with a packer that it never closed", () => {
  const cwd = newFolder();
  const script = `import { createPacker, pack } from "inlay";
    await pack({ input: ${JSON.stringify(join(DEMO, "sprites"))}, scale: [1, 2] }, { write: false });
    console.log((await createPacker().pack({ input: "sprites" })).atlases[0].name);`;
  const { status, stdout, stderr } = runNode(cwd, "--input-type=module", "-e", script);
  assert.deepEqual([status, stdout, stderr], [0, "atlas\n", ""]);
});

test("past the limit on memory a call is refused, and the next one works", () => {
  const cwd = newFolder();
  const script = `import { pack } from "inlay";
    const { code, message } = await pack({ input: "sprites", size: 16384, texture: "webp" }).catch((it) => it);
    console.log(code, message, (await pack({ input: "sprites" })).atlases.length);`;
  assert.match(
    runNode(cwd, "--wasm-max-mem-pages=2048", "--input-type=module", "-e", script).stdout,
    /^NO_MEMORY .*4 GB.* 1\n$/,
  );
});
