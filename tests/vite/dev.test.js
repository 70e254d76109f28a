// The dev server, with a page open in Chromium.
import assert from "node:assert/strict";
import { readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { colours, draw, openPage } from "./browser.js";
import { BLUE, eventually, Game, GREEN, importing, png, RED, ROOT, vite } from "./game.js";

const ACCEPTING = { skip: vite.version.startsWith("5.") && "Vite 5 cannot accept a module that is no file" };

const shows = (page, expected) => eventually(async () => assert.deepEqual(await colours(page), expected));

const overlay = (page) =>
  page.evaluate(
    () => document.querySelector("vite-error-overlay")?.shadowRoot.querySelector(".window").innerText,
  );
const complains = (page, pattern) => eventually(async () => assert.match(await overlay(page), pattern));

async function recovers(page, expected) {
  await eventually(async () => assert.equal(await overlay(page), undefined));
  await shows(page, expected);
}

async function start(t, files, config) {
  const game = new Game(t, files);
  return { game, page: await openPage(t, await game.serve(config)) };
}

test("the engines draw several pages and scales under a base", async (t) => {
  const query = "./é #1?atlas&scale=1,2&max-size=32";
  const { page } = await start(
    t,
    {
      "src/é #1/a.png": png(RED),
      "src/é #1/b.png": png(GREEN),
      "src/main.js": importing(query, `${query}&format=phaser`),
    },
    { base: "/sub/" },
  );
  const row = (width) => ({ a: { width, colour: RED }, b: { width, colour: GREEN } });
  assert.deepEqual(await draw(page, "pixi"), { 1: row(16), 2: row(16) });
  await page.evaluate(() => globalThis.atlases.shift());
  assert.deepEqual(await draw(page, "phaser4"), { 1: row(16), 2: row(32) });
  assert.deepEqual(page.faults, []);
});

for (const [where, art, config] of [
  ["in the root", "src/art"],
  ["outside the root", "../shared/art"],
  [
    "by polling",
    "../shared/art",
    { server: { watch: { usePolling: true, interval: 20, binaryInterval: 20 } } },
  ],
]) {
  test(`files and folders are followed ${where}`, async (t) => {
    const { game, page } = await start(
      t,
      { [`${art}/a.png`]: png(RED), "src/main.js": importing(`../${art}?atlas`) },
      config,
    );
    const move = (from, to) => renameSync(game.path(`${art}/${from}`), game.path(`${art}/${to}`));
    await shows(page, { a: RED });
    game.write({ [`${art}/a.png`]: png(GREEN) });
    await shows(page, { a: GREEN });
    game.write({ [`${art}/new/deep/b.png`]: png(BLUE) });
    await shows(page, { a: GREEN, "new/deep/b": BLUE });
    move("new", "old");
    await shows(page, { a: GREEN, "old/deep/b": BLUE });
    game.write({ [`${art}/old/deep/.b.tmp`]: png(RED) });
    move("old/deep/.b.tmp", "old/deep/b.png");
    await shows(page, { a: GREEN, "old/deep/b": RED });
    rmSync(game.path(`${art}/a.png`));
    await shows(page, { "old/deep/b": RED });
    rmSync(game.path(art), { recursive: true });
    game.write({ [`${art}/c.png`]: png(BLUE) });
    await shows(page, { c: BLUE });
    game.write({ [`${art}/c.png`]: png(GREEN) });
    await shows(page, { c: GREEN });
  });
}

test("the target of a link is followed", async (t) => {
  const game = new Game(t, {
    "../kit/a.png": png(RED),
    "src/art/b.png": png(BLUE),
    "src/main.js": importing("./art?atlas"),
  });
  symlinkSync(game.path("../kit/a.png"), game.path("src/art/a.png"));
  const page = await openPage(t, await game.serve());
  await shows(page, { a: RED, b: BLUE });
  game.write({ "../kit/a.png": png(GREEN) });
  await shows(page, { a: GREEN, b: BLUE });
});

test(
  "an Aseprite file and a new project's rule reach a module that accepts them, with no reload",
  ACCEPTING,
  async (t) => {
    const { game, page } = await start(t, {
      "src/art/a.png": png(RED),
      "src/main.js": `${importing("./art?atlas")}
      import.meta.hot.accept("./art?atlas", (atlas) => (atlases[0] = { ...atlas }));`,
    });
    await shows(page, { a: RED });
    await page.evaluate(() => (globalThis.progress = "kept"));
    const data = () => page.evaluate(async () => (await fetch(globalThis.atlases[0].default)).json());

    game.write({ "src/art/knight.aseprite": readFileSync(`${ROOT}/tests/samples/knight.aseprite`) });
    await eventually(async () => assert.match(Object.keys((await data()).frames).join(), /knight/));
    for (const x of [0.25, 0.75]) {
      game.write({ "inlay.json": { input: "src/art", rules: [{ match: "a", pivot: [x, 1] }] } });
      await eventually(async () => assert.deepEqual((await data()).frames.a.anchor, { x, y: 1 }));
    }
    assert.equal(await page.evaluate(() => globalThis.progress), "kept");
  },
);

test("the manual's recipe swaps the art of a running Pixi game", ACCEPTING, async (t) => {
  const manual = readFileSync(`${ROOT}/docs/vite.md`, "utf8");
  const recipe = manual.split(/```(?:js)?\n/).find((block) => block.includes("import.meta.hot"));
  const { game, page } = await start(t, {
    "public/pixi.js": readFileSync(`${ROOT}/node_modules/pixi.js/dist/pixi.min.js`),
    "index.html":
      '<link rel="icon" href="data:,"><script src="/pixi.js"></script><script type="module" src="/src/main.js"></script>',
    "src/sprites/a.png": png(RED),
    "src/main.js": `${recipe}
      const { Application, Assets, Sprite } = PIXI;
      const app = new Application();
      function showLevel() {
        const sprite = app.stage.addChild(Sprite.from("a"));
        (globalThis.shown ??= []).push([sprite.anchor.x, ...app.renderer.extract.pixels(sprite).pixels.slice(0, 3)]);
      }
      await app.init({ width: 16, height: 16, autoStart: false });
      await Assets.load(url);
      showLevel();`,
  });
  const hasShown = (...expected) =>
    eventually(async () => assert.deepEqual(await page.evaluate(() => globalThis.shown), expected));
  await hasShown([0, ...RED]);
  game.write({ "src/sprites/a.png": png(GREEN) });
  await hasShown([0, ...RED], [0, ...GREEN]);
  game.write({ "src/sprites/inlay.json": { input: ".", pivot: "C" } });
  await hasShown([0, ...RED], [0, ...GREEN], [0.5, ...GREEN]);
  assert.deepEqual(page.faults, []);
});

test("a change renews only its own page and atlas, and one that alters nothing renews none", async (t) => {
  const { game, page } = await start(t, {
    "src/art/a.png": png(RED),
    "src/art/b.png": png(GREEN),
    "src/ui/a.png": png(RED),
    "src/main.js": importing("./art?atlas&max-size=16", "./ui?atlas"),
  });
  await shows(page, { a: RED, b: GREEN });
  const pages = () => page.evaluate(() => globalThis.atlases.flatMap((atlas) => atlas.pages));
  const before = await pages();
  let loads = 0;
  page.on("load", () => loads++);
  game.write({ "src/ui/a.png": png(RED), "src/ui/notes.txt": "no art" });
  await page.waitForTimeout(300);
  game.write({ "src/art/b.png": png(BLUE) });
  await shows(page, { a: RED, b: BLUE });
  assert.deepEqual(
    (await pages()).map((url, i) => url === before[i]),
    [true, false, true],
  );
  assert.equal(loads, 1);
});

test("faults show in the overlay, and go when they are mended", async (t) => {
  const { game, page } = await start(t, { "src/main.js": importing("../../shared/art?atlas") });
  await complains(page, /\.\.\/shared\/art: no such/);
  game.write({ "../shared/art/a.png": png(RED) });
  await recovers(page, { a: RED });

  game.write({ "../shared/art/a.png": png(GREEN).subarray(0, 45) });
  await complains(page, /art\/a\.png: /);
  await page.reload();
  await complains(page, /art\/a\.png: /);
  game.write({ "../shared/art/a.png": png(GREEN) });
  await recovers(page, { a: GREEN });

  game.write({ "../shared/inlay.json": '{\n  "input": "art",\n  "paddin": 1\n}' });
  await complains(page, /inlay\.json:3:3: .*padding/);
  game.write({ "../shared/inlay.json": '{\n  "input": "ar' });
  await complains(page, /inlay\.json:2:/);
  // The atlas is then as it was before the fault.
  rmSync(game.path("../shared/inlay.json"));
  await recovers(page, { a: GREEN });
});

test("a warning is logged once", async (t) => {
  const { game, page } = await start(t, {
    "src/art/a.png": png(RED),
    "src/inlay.json": { input: "art", rules: [{ match: "nobody", pivot: "C" }] },
    "src/main.js": importing("./art?atlas"),
  });
  await shows(page, { a: RED });
  game.write({ "src/art/a.png": png(GREEN) });
  await shows(page, { a: GREEN });
  assert.equal(game.log.filter((line) => /warning: src\/inlay\.json:\d+.*nobody/.test(line)).length, 1);
});

test("changes are followed after a restart", async (t) => {
  const { game, page } = await start(t, {
    "src/art/a.png": png(RED),
    "src/main.js": importing("./art?atlas"),
  });
  await shows(page, { a: RED });
  await page.goto("about:blank");
  await game.server.restart();
  await page.goto(game.server.resolvedUrls.local[0]);
  await shows(page, { a: RED });
  game.write({ "src/art/a.png": png(GREEN) });
  await shows(page, { a: GREEN });
});

test("the server gives out only the atlases that code imports", async (t) => {
  const game = new Game(t, {
    "src/art/a.png": png(RED),
    "../private/unreleased.png": png(GREEN),
    "src/main.js": 'export { default } from "./art?atlas";',
  });
  const url = await game.serve();
  const { default: data } = await game.server.ssrLoadModule("/src/main.js");
  assert.equal((await fetch(new URL(data, url))).headers.get("content-type"), "application/json");
  for (const name of ["a.png", "art.json", "..%2Fsrc%2Fmain.js", "%25", "constructor", ""]) {
    assert.equal((await fetch(`${url}@inlay/${name}`)).status, 404, name);
  }
  const folder = game.path("../private");
  for (const path of [
    `@fs${folder}?atlas`,
    `@fs${folder}?atlas&import`,
    `@id/${folder}?atlas`,
    `${folder.slice(1)}?atlas`,
  ]) {
    assert.doesNotMatch(await (await fetch(url + path)).text(), /unreleased/, path);
  }
});
