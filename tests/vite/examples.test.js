// The examples, as a newcomer gets them: installed from the tarball, built, and played in Chromium.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { host, openPage } from "./browser.js";
import { eventually, Game, ROOT } from "./game.js";

const run = promisify(execFile);

async function buildAndOpen(t, name) {
  const copy = new Game(t, {});
  const filter = (path) => !["node_modules", "dist"].includes(basename(path));
  for (const folder of ["demo", name]) {
    cpSync(join(ROOT, "examples", folder), copy.path(`examples/${folder}`), { recursive: true, filter });
  }
  const cwd = copy.path(`examples/${name}`);
  const tarball = JSON.parse(readFileSync(join(cwd, "package.json"))).devDependencies.inlay.slice(
    "file:".length,
  );
  cpSync(join(ROOT, "examples", name, tarball), join(cwd, tarball));
  await run("npm", ["install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd });
  await run("npm", ["run", "build"], { cwd });

  const types = "src/inlay-atlases.d.ts";
  assert.equal(
    readFileSync(join(cwd, types), "utf8"),
    readFileSync(join(ROOT, "examples", name, types), "utf8"),
    `examples/${name}/${types} is out of date; build the example`,
  );
  const page = await openPage(t, await host(t, join(cwd, "dist"), "/games/demo/"));
  await page.locator("#score:not(:empty)").waitFor();
  return page;
}

/** The share of a sprite's opaque pixels that the game shows, with the sprite's top-left at x, y. */
async function shareShown(page, screenshot, sprite, x, y) {
  const source = readFileSync(join(ROOT, `examples/demo/sprites/${sprite}.png`));
  return page.evaluate(
    async ([screenshot, source, x, y]) => {
      const decode = async (text) =>
        createImageBitmap(await (await fetch(`data:image/png;base64,${text}`)).blob());
      const [shown, art] = await Promise.all([screenshot, source].map(decode));
      const pixels = (image, left, top) => {
        const context = new OffscreenCanvas(art.width, art.height).getContext("2d");
        context.drawImage(image, -left, -top);
        return new Uint32Array(context.getImageData(0, 0, art.width, art.height).data.buffer);
      };
      const [found, wanted] = [pixels(shown, x, y), pixels(art, 0, 0)];
      const opaque = [...wanted.keys()].filter((i) => wanted[i] >>> 24 === 255);
      return opaque.filter((i) => found[i] === wanted[i]).length / opaque.length;
    },
    [screenshot.toString("base64"), source.toString("base64"), x, y],
  );
}

async function checkScenery(page, name) {
  const folder = join(ROOT, "build/screenshots");
  mkdirSync(folder, { recursive: true });
  const screenshot = await page.locator("canvas").screenshot({ path: join(folder, `${name}.png`) });
  assert.equal(await shareShown(page, screenshot, "tiles/dirt", 96, 336), 1);
  // The cloud is placed by the pivot that the project gives it.
  assert.equal(await shareShown(page, screenshot, "fx/cloud", 260 - 56, 70 - 28), 1);
  assert.ok((await shareShown(page, screenshot, "fx/cloud", 260 - 55, 70 - 28)) < 1);
}

// Side by side, since installing is mostly waiting.
describe("the examples", { concurrency: true }, () => {
  test("the Pixi game is drawn, and its coins can be collected", async (t) => {
    const page = await buildAndOpen(t, "pixi");
    await checkScenery(page, "pixi");
    assert.equal(await page.textContent("#score"), "Coins left: 3");
    await page.keyboard.down("ArrowRight");
    await page.getByText(/Coins left: [012]/).waitFor();
    assert.deepEqual(page.faults, []);
  });

  test("the Phaser game is drawn, and its hit box strikes a slime", async (t) => {
    const page = await buildAndOpen(t, "phaser");
    await checkScenery(page, "phaser");
    assert.equal(await page.textContent("#score"), "Slimes struck: 0");
    await eventually(async () => {
      await page.keyboard.press("Space", { delay: 50 });
      assert.notEqual(await page.textContent("#score"), "Slimes struck: 0");
    });
    assert.deepEqual(page.faults, []);
  });
});
