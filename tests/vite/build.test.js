// What `vite build` emits, as real engines load it.
import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { colours, draw, host, openPage } from "./browser.js";
import { BLUE, eventually, Game, GREEN, importing, png, RED } from "./game.js";

const COLOURS = { "gem #1": RED, run_1: GREEN, run_2: GREEN, "ü/50%": BLUE };
const FOLDER = "art #1 50% é";
const ART = Object.fromEntries(
  Object.entries(COLOURS).map(([name, colour]) => [`src/${FOLDER}/${name}.png`, png(colour)]),
);
// Each page holds one picture.
const QUERY = "?atlas&scale=1,2&max-size=32";

const atWidth = (width) =>
  Object.fromEntries(Object.entries(COLOURS).map(([name, colour]) => [name, { width, colour }]));
const atlasFiles = (game) => game.list("dist").filter((name) => /\.(png|json)$/.test(name));

const PLACES = {
  "the root": async (t, dist) => ({ url: await host(t, dist), base: "/" }),
  "a folder, with assets beside the page": async (t, dist) => ({
    url: await host(t, dist, "/sub/"),
    base: "/sub/",
    assetsDir: "",
  }),
  "a relative base": async (t, dist) => ({
    url: await host(t, dist, "/a/b/"),
    base: "./",
    assetsDir: "x/y z",
  }),
  "another host": async (t, dist) => ({
    url: `${await host(t, dist, "/page/")}`,
    base: await host(t, dist, "/cdn/"),
  }),
};

for (const [place, prepare] of Object.entries(PLACES)) {
  test(`Pixi and Phaser draw every page and scale from ${place}`, async (t) => {
    const game = new Game(t, {
      ...ART,
      "src/main.js": importing(`./${FOLDER}${QUERY}`, `./${FOLDER}${QUERY}&format=phaser`),
    });
    const { url, base, assetsDir = "assets" } = await prepare(t, game.path("dist"));
    await game.build({ base, build: { assetsDir } });
    const page = await openPage(t, url);
    assert.deepEqual(await draw(page, "pixi"), { 1: atWidth(16), 2: atWidth(16) });

    const atlas = await page.evaluate(() => globalThis.atlases.shift());
    assert.deepEqual(
      atlas.scales.map(({ pages }) => pages.length),
      [3, 3],
    );
    assert.equal(
      new URL(atlas.path, url).href,
      new URL(`${assetsDir}/`.replace(/^\//, ""), new URL(base, url)).href,
    );
    assert.match(decodeURI(atlas.scales[1].url), /\/art-1-50-é@2x\.[\da-f]{16}\.json$/);

    assert.deepEqual(await draw(page, base === "/" ? "phaser3" : "phaser4"), {
      1: atWidth(16),
      2: atWidth(32),
    });
    assert.deepEqual(page.faults, []);
    assert.deepEqual(
      game.log.filter((line) => /overwrite|warning/i.test(line)),
      [],
    );
  });
}

test("Pixi picks the scale for the screen from the names", async (t) => {
  const game = new Game(t, { ...ART, "src/main.js": importing(`./${FOLDER}?atlas&scale=1,2`) });
  await game.build();
  const page = await openPage(t, await host(t, game.path("dist")));
  await draw(page, "pixi");
  const chosen = await page.evaluate(async () => {
    const { PIXI, atlases } = globalThis;
    const resolutions = [];
    for (const resolution of [2, 1]) {
      PIXI.Assets.reset();
      await PIXI.Assets.init({ texturePreference: { resolution: [resolution, 1] } });
      const sheet = await PIXI.Assets.load({ alias: "game", src: atlases[0].scales.map(({ url }) => url) });
      resolutions.push(sheet.resolution);
    }
    return resolutions;
  });
  assert.deepEqual(chosen, [2, 1]);
});

test("a name changes exactly when what it leads to does", async (t) => {
  const game = new Game(t, {
    "src/art/a.png": png(RED),
    "src/art/b.png": png(GREEN),
    "src/main.js": 'import url from "./art?atlas&max-size=16"; console.log(url);',
  });
  const renamedBy = async (files) => {
    const before = atlasFiles(game);
    game.write(files);
    await game.build();
    const renamed = atlasFiles(game).filter((name) => !before.includes(name));
    return renamed.map((name) => name.replace(/^assets.|\.[\da-f]{16}/g, "")).sort();
  };
  await game.build();
  assert.equal(atlasFiles(game).length, 4);
  assert.deepEqual(await renamedBy({}), []);
  assert.deepEqual(await renamedBy({ "src/art/a.png": png(BLUE) }), ["art.json", "art.png"]);
  assert.deepEqual(await renamedBy({ "src/art/b.png": png(RED) }), ["art-1.json", "art-1.png", "art.json"]);
  const rule = { input: ".", rules: [{ match: "b", pivot: "C" }] };
  assert.deepEqual(await renamedBy({ "src/art/inlay.json": rule }), ["art-1.json", "art.json"]);
});

test("a build writes only to its own folder, and leaves out names that are not used", async (t) => {
  const game = new Game(t, {
    "inlay.json": {
      input: "art",
      output: "out/game",
      format: ["pixi", "typescript"],
      "keep-layout": true,
      report: "report.html",
      depfile: "game.d",
    },
    "art/unheard-of.png": png(RED),
    "src/main.js": 'import url from "../inlay.json?atlas"; console.log(url);',
  });
  const before = game.list("..");
  await game.build();
  assert.deepEqual(
    game.list("..").filter((name) => !name.startsWith("game/dist/")),
    before,
  );
  assert.deepEqual(
    game
      .list("dist")
      .map((name) => name.replace(/^.*\./, ""))
      .sort(),
    ["html", "js", "json", "png"],
  );
  const script = game.list("dist").find((name) => name.endsWith(".js"));
  assert.doesNotMatch(readFileSync(game.path(`dist/${script}`), "utf8"), /unheard-of/);
});

for (const mode of ["a build", "the dev server"]) {
  test(`two folders of one name, and a worker's import, in ${mode}`, async (t) => {
    const game = new Game(t, {
      "src/one/sprites/a.png": png(RED),
      "../outside/sprites/a.png": png(GREEN),
      "src/two/sprites/a.png": png(BLUE),
      "src/worker.js": `${importing("./two/sprites?atlas", "./one/sprites?atlas")} postMessage(atlases);`,
      "src/main.js": `${importing("./one/sprites?atlas", "../../outside/sprites?atlas")}
        const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
        worker.onmessage = ({ data }) => atlases.push(...data);`,
    });
    const url =
      mode === "a build"
        ? await game.build({ base: "./" }).then(() => host(t, game.path("dist"), "/sub/"))
        : await game.serve();
    const page = await openPage(t, url);
    await page.waitForFunction(() => globalThis.atlases?.length === 4);
    const found = await Promise.all([0, 1, 2, 3].map(async (i) => (await colours(page, i)).a));
    assert.deepEqual(found, [RED, GREEN, BLUE, RED]);
  });
}

test("a server's bundle has the URLs of the browser's files", async (t) => {
  const game = new Game(t, {
    "src/art/a.png": png(RED),
    "src/main.js": 'import url, { pages } from "./art?atlas"; console.log(url, pages);',
    "src/server.js": 'export { default as url, pages } from "./art?atlas";',
    "package.json": { type: "module" },
  });
  await game.build({ base: "/sub/" });
  await game.build({ base: "/sub/", build: { ssr: "src/server.js", outDir: "server" } });
  const { url, pages } = await import(pathToFileURL(game.path("server/server.js")));
  assert.deepEqual(
    [url, ...pages].sort(),
    atlasFiles(game).map((name) => `/sub/${name}`),
  );
  assert.deepEqual(game.list("server"), ["server.js"]);
});

test("bad art fails the build by name", async (t) => {
  const game = new Game(t, { "src/art/a.png": "not a picture", "src/main.js": importing("./art?atlas") });
  await assert.rejects(game.build(), /src\/art\/a\.png: /);
});

test("vite build --watch follows the art and its project, through faults", async (t) => {
  const game = new Game(t, { "src/main.js": importing("./art?atlas"), "inlay.json": { input: "src/art" } });
  const watcher = await game.build({ build: { watch: {} } });
  let hasFailed = false;
  watcher.on("event", ({ code }) => (hasFailed ||= code === "ERROR"));
  const hasFrames = (names) => () => {
    const built = atlasFiles(game).filter((name) => name.endsWith(".json"));
    const lists = built.map((name) =>
      Object.keys(JSON.parse(readFileSync(game.path(`dist/${name}`))).frames).join(),
    );
    assert.ok(lists.includes(names), lists.join(" and "));
  };
  // A bundler gives no sign of when its watcher is ready, so each change is made until it is seen.
  const saveUntil = (files, check) =>
    eventually(async () => {
      game.write(files);
      await pause(400);
      check();
    });
  await eventually(() => assert.ok(hasFailed));
  await saveUntil({ "src/art/a.png": png(RED) }, hasFrames("a"));
  await saveUntil({ "src/art/more/b.png": png(GREEN) }, hasFrames("a,more/b"));
  hasFailed = false;
  await saveUntil({ "src/art/a.png": "broken" }, () => assert.ok(hasFailed));
  rmSync(game.path("src/art/a.png"));
  await eventually(hasFrames("more/b"));
  await saveUntil({ "inlay.json": { input: "src/art", prefix: "x/" } }, hasFrames("x/more/b"));
});
