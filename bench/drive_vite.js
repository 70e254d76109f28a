// Saves files under Vite's dev server, and prints as JSON how many milliseconds each took to be drawn in Chromium:
// node drive_vite.js PACKAGE GAME_FOLDER. The folder has art/, an inlay.json, and saves.json, which lists the saves.
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { createServer } from "vite";
import { launchBrowser } from "../tests/editor/launch.js";

const PAUSE_MS = 400;
const PATIENCE_MS = 60_000;

/** In the page: loads the whole atlas as an engine would, and draws it. */
async function show({ dataUrls, pages }) {
  const [, images] = await Promise.all([
    Promise.all(dataUrls.map(async (url) => (await fetch(url)).json())),
    Promise.all(pages.map(async (url) => createImageBitmap(await (await fetch(url)).blob()))),
  ]);
  const context = document.querySelector("canvas").getContext("2d");
  images.forEach((image) => context.drawImage(image, 0, 0));
  await new Promise(requestAnimationFrame);
  console.log(JSON.stringify({ drawn: Date.now(), url: dataUrls[0] }));
}

const [packageFolder, root] = process.argv.slice(2);
const { inlay } = await import(pathToFileURL(join(packageFolder, "src/vite/index.js")));
writeFileSync(
  join(root, "index.html"),
  '<link rel="icon" href="data:,"><canvas></canvas><script type="module" src="/main.js"></script>',
);
writeFileSync(
  join(root, "main.js"),
  `import * as atlas from "./art?atlas";
  ${show}
  show(atlas);
  import.meta.hot.accept("./art?atlas", show);`,
);
writeFileSync(join(root, "tsconfig.json"), "{}");

const browser = await launchBrowser();
const server = await createServer({
  root,
  configFile: false,
  logLevel: "error",
  plugins: [inlay()],
  server: { host: "127.0.0.1", port: 0 },
});
try {
  await server.listen();
  const page = await browser.newPage();
  let shown;
  async function timeToDraw(action) {
    await pause(PAUSE_MS);
    const told = page.waitForEvent("console", {
      predicate: (message) => message.text().startsWith('{"drawn"'),
      timeout: PATIENCE_MS,
    });
    const began = Date.now();
    await action();
    const report = JSON.parse((await told).text());
    shown = report.url;
    return report.drawn - began;
  }
  const times = { start: [await timeToDraw(() => page.goto(server.resolvedUrls.local[0]))] };
  let isAccepting = true;
  for (const { kind, from, to, reloads } of JSON.parse(readFileSync(join(root, "saves.json")))) {
    if (reloads && isAccepting) {
      isAccepting = false;
      const code = readFileSync(join(root, "main.js"), "utf8");
      await timeToDraw(() => writeFileSync(join(root, "main.js"), code.replace(/import\.meta.*/, "")));
    }
    const before = shown;
    (times[kind] ??= []).push(await timeToDraw(() => copyFileSync(from, to)));
    if (shown === before) {
      throw new Error(`saving ${to} drew the same atlas again`);
    }
  }
  console.log(JSON.stringify(times));
} finally {
  await Promise.all([browser.close(), server.close()]);
}
