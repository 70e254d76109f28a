// Chromium, a plain server for built games, and the real engines to draw an imported atlas.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after } from "node:test";
import { ROOT } from "./game.js";
import { launchWithWebGl } from "./launch.js";

const ENGINES = {
  pixi: "pixi.js/dist/pixi.min.js",
  phaser3: "phaser3/dist/phaser.min.js",
  phaser4: "phaser4/dist/phaser.min.js",
};
const MEDIA_TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
};

let launched;
after(async () => (await launched)?.close());

/** The page lists its uncaught errors and failed requests in `faults`. */
export async function openPage(t, url) {
  const page = await (await (launched ??= launchWithWebGl())).newPage();
  t.after(() => page.close());
  page.faults = [];
  page.on("pageerror", (error) => page.faults.push(error.message));
  page.on("response", (response) => response.status() >= 400 && page.faults.push(response.url()));
  await page.goto(url);
  return page;
}

/** Serves a folder below `prefix` and nothing else, as a web host would. Gives its URL. */
export async function host(t, folder, prefix = "/") {
  const server = createServer(async ({ url }, response) => {
    const name = decodeURIComponent(url).slice(prefix.length) || "index.html";
    const bytes = url.startsWith(prefix) && (await readFile(join(folder, name)).catch(() => false));
    const headers = { "Content-Type": MEDIA_TYPES[extname(name)] ?? "", "Access-Control-Allow-Origin": "*" };
    response.writeHead(bytes ? 200 : 404, headers).end(bytes || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}${prefix}`;
}

/** Gives, for each scale of the page's first atlas, each sprite's width in the game and its colour. */
export async function draw(page, engine) {
  await page.waitForFunction(() => globalThis.atlases);
  await page.addScriptTag({ path: join(ROOT, "node_modules", ENGINES[engine]) });
  await page.addScriptTag({ path: join(import.meta.dirname, "draw.browser.js"), type: "module" });
  await page.waitForFunction(() => globalThis.drawers);
  return page.evaluate((name) => globalThis.drawers[name](globalThis.atlases[0]), engine.replace(/\d/, ""));
}

/** Each sprite's colour in an atlas of the format `pixi`, read without an engine. */
export function colours(page, index = 0) {
  return page.evaluate(async (index) => {
    const found = {};
    for (const url of globalThis.atlases[index].dataUrls) {
      const response = await fetch(url);
      const { frames, meta } = await response.json();
      const image = await createImageBitmap(await (await fetch(new URL(meta.image, response.url))).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      for (const [name, { frame }] of Object.entries(frames)) {
        found[name] = [
          ...context.getImageData(frame.x + frame.w / 2, frame.y + frame.h / 2, 1, 1).data,
        ].slice(0, 3);
      }
    }
    return found;
  }, index);
}
