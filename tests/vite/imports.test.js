// Which atlas an import means, and what it exports.
import assert from "node:assert/strict";
import { test } from "node:test";
import { BLUE, Game, GREEN, png, RED } from "./game.js";

/** Gives a function that imports from src/, as a server or Vitest would, and adds the atlas's `data`. */
async function importer(t, files, config) {
  const game = new Game(t, files);
  const url = await game.serve(typeof config === "function" ? config(game) : config);
  let count = 0;
  return async (specifier) => {
    const file = `src/import${count++}.js`;
    game.write({ [file]: `export * as atlas from ${JSON.stringify(specifier)};` });
    const { atlas } = await game.server.ssrLoadModule(`/${file}`);
    const text = await (await fetch(new URL(atlas.default, url))).text();
    return { ...atlas, game, text, data: atlas.default.endsWith(".json") && JSON.parse(text) };
  };
}

const pivoted = (input, x) => ({ input, rules: [{ match: "a", pivot: [x, 0] }] });

test("a folder takes the nearest project that packs it, and no other", async (t) => {
  const load = await importer(t, {
    ...Object.fromEntries(
      ["inside", "beside", "above", "none"].map((name) => [`src/art/${name}/a.png`, png(RED)]),
    ),
    "src/art/inside/inlay.json": pivoted(undefined, 0.25),
    "src/art/inlay.json": pivoted("beside/", 0.5),
    "inlay.json": {
      atlases: ["inside", "above"].map((name) => ({ name, ...pivoted(`src/art/${name}`, 0.75) })),
    },
  });
  for (const [name, x] of Object.entries({ inside: 0.25, beside: 0.5, above: 0.75, none: undefined })) {
    const { data, key } = await load(`./art/${name}?atlas`);
    assert.deepEqual([key, data.frames.a.anchor?.x], [name, x]);
  }
});

test("a project is understood however it is typed", async (t) => {
  const text = `# by hand {
    { // "input": "other"
      Format: 'phaser', /* ] */ $comment: "a \\" and a # and a // and a }",
      ATLASES: [{ OUTPUT: "dist\\game-{n}.png", input: ['art\\new\\\\\\u00e9',], Prefix: "x/" }, { name: 'b', input: "b" },],
    }`;
  const load = await importer(t, {
    "src/art/new/é/a.png": png(RED),
    "src/b/a.png": png(RED),
    "src/inlay.json": Buffer.from(`\ufeff${text}`, "utf16le"),
  });
  for (const specifier of ["./art/new/é?atlas", "./inlay.json?atlas=game"]) {
    assert.equal((await load(specifier)).data.textures[0].frames[0].filename, "x/a");
  }
});

test("one of several atlases is chosen by name", async (t) => {
  const load = await importer(t, {
    "src/art/a.png": png(RED),
    "src/art/b.png": png(GREEN),
    "src/loose/c.png": png(BLUE),
    "src/inlay.json": { input: "art", atlases: [{ name: "full" }, { name: "demo", exclude: "b" }] },
  });
  assert.deepEqual((await load("./inlay.json?atlas=full")).sprites, { a: "a", b: "b" });
  assert.deepEqual((await load("./art?atlas=demo")).sprites, { a: "a" });
  await assert.rejects(
    load("./inlay.json?atlas"),
    /src\/inlay\.json: it has several atlases: full, demo; .*\?atlas=full/,
  );
  await assert.rejects(load("./art?atlas"), /several atlases pack src\/art: full, demo/);
  await assert.rejects(load("./inlay.json?atlas=dmeo"), /no atlas named "dmeo"; choose from full, demo/);
  await assert.rejects(load("./loose?atlas=demo"), /src\/loose: no inlay\.json packs it/);
  await assert.rejects(load("./loose?atlas&paddin=1"), /src\/loose\?atlas: .*padding/);
  await assert.rejects(load("./gone.json?atlas"), /src\/gone\.json: /);
});

test("the query overrides the plug-in's options, which override the project", async (t) => {
  const files = {
    "src/art/a.png": png(RED),
    "src/inlay.json": { input: "art", prefix: "p/", border: 1, extrude: 1 },
  };
  const load = await importer(t, files, { options: { prefix: "o/", border: 2, max_size: 64 } });
  const { data, key } = await load("./art?atlas&border=3&maxSize=32&keep-extension&output=level");
  assert.deepEqual([key, data.frames["o/a.png"].frame.x], ["level", 3 + 1]);
});

test("the format is the project's, or else that of the engine in package.json", async (t) => {
  const load = await importer(t, {
    "package.json": { dependencies: { phaser: "4" } },
    "src/art/run_1.png": png(RED),
    "src/art/run_2.png": png(GREEN),
    "src/unset.json": { input: "art" },
    "src/several.json": { input: "art", format: ["love", "phaser"] },
    "src/spine.json": { input: "art", format: "typescript,spine" },
  });
  for (const name of ["art", "unset.json", "several.json"]) {
    const { data, animations, animationsUrl } = await load(`./${name}?atlas`);
    assert.ok(data.textures && animationsUrl, name);
    assert.deepEqual(animations, { run: "run" });
  }
  const { text, pages, path, animationsUrl } = await load("./spine.json?atlas");
  assert.ok(text.includes(pages[0].slice(path.length)));
  assert.equal(animationsUrl, undefined);
});

test("companions, and data that is not JSON, are served too", async (t) => {
  const load = await importer(t, { "src/art/a.png": png(RED), "src/art/a_n.png": png(BLUE) });
  const lit = await load("./art?atlas&format=phaser&normal-suffix=_n");
  const { image, normalMap } = lit.data.textures[0];
  assert.deepEqual(lit.pages, [lit.path + image]);
  const response = await fetch(new URL(lit.path + normalMap, lit.game.server.resolvedUrls.local[0]));
  assert.equal(response.headers.get("content-type"), "image/png");
  const { text, pages, path } = await load("./art?atlas&format=css");
  assert.ok(text.includes(pages[0].slice(path.length)), text);
});

test("a project's lock is obeyed", async (t) => {
  const load = await importer(t, {
    "src/art/a.png": png(RED),
    "src/inlay.json": { input: "art", output: "out/game", "keep-layout": true },
    "src/out/game.lock": 'inlay-lock 1\n"a" 0 40 24 16 16 00000000\n',
  });
  const { data, key } = await load("./art?atlas");
  assert.deepEqual([key, data.frames.a.frame], ["game", { x: 40, y: 24, w: 16, h: 16 }]);
});

test("art is found by an alias, from the root, in a package, and as one file", async (t) => {
  const files = { "src/art/a.png": png(RED), "node_modules/@kit/art/icons/a.png": png(GREEN) };
  const load = await importer(t, files, (game) => ({ resolve: { alias: { "@": game.path("src") } } }));
  for (const specifier of [
    "@/art?atlas",
    "/src/art?atlas",
    "./art/?atlas",
    "@kit/art/icons?atlas",
    "./art/a.png?atlas",
  ]) {
    assert.deepEqual((await load(specifier)).sprites, { a: "a" }, specifier);
  }
});

test("names stay text", async (t) => {
  const names = [
    "__proto__",
    'a"b`${c}',
    "import.meta.env.MODE",
    "process.env.NODE_ENV",
    "__VITE_ASSET__aaaaaaaaaaaaaaaaaaaaaa__",
  ];
  const game = new Game(t, {
    ...Object.fromEntries(names.map((name) => [`src/art/${name}.png`, png(RED)])),
    "src/names.js": 'export { sprites } from "./art?atlas&format=json-array";',
    "package.json": { type: "module" },
  });
  await game.build({ build: { ssr: "src/names.js" } });
  const { sprites } = await import(game.path("dist/names.js"));
  assert.deepEqual(Object.entries(sprites).sort(), names.map((name) => [name, name]).sort());
});
