// `pack` and `unpack` in real browsers, with shared memory and without, from a site that Vite built or serves.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import { launchBrowser } from "../editor/launch.js";
import { newFolder, packedNatively, snapshot, SQUARE } from "./package.js";

const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const TYPES = { ".html": "text/html", ".js": "text/javascript" };

const root = newFolder("hero");
fs.writeFileSync(
  join(root, "index.html"),
  '<link rel="icon" href="data:,"><script type="module">import * as inlay from "inlay"; window.inlay = inlay;</script>',
);
const asLists = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, bytes]) => [path, [...bytes]]));
const art = asLists(snapshot(join(root, "sprites"), root));
const expected = (...flags) => asLists(packedNatively(root, "sprites", "-o", "out/game", ...flags));
await vite.build({ root, base: "./", logLevel: "error" });

async function open(t, browserName, address) {
  const browser = await launchBrowser(browserName);
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(address);
  await page.waitForFunction(() => window.inlay);
  await page.evaluate((lists) => {
    window.files = Object.fromEntries(
      Object.entries(lists).map(([path, list]) => [path, new Uint8Array(list)]),
    );
    window.packAsText = async (options, run) => {
      const { files } = await window.inlay.pack(
        { input: "sprites", output: "out/game", ...options },
        { files: window.files, ...run },
      );
      return JSON.stringify(files, (_, value) => (value instanceof Uint8Array ? [...value] : value));
    };
  }, art);
  return {
    page,
    pack: async (options = {}) => JSON.parse(await page.evaluate((it) => window.packAsText(it), options)),
  };
}

/** A plain file server, which knows no type for .wasm, with the site below a sub-path. */
async function serveBuild(t, headers) {
  const fetched = [];
  const server = createServer(({ url }, response) => {
    const file = join(root, "dist", url.replace(/^\/site/, "").replace(/\/$/, "/index.html"));
    fetched.push(url);
    response.writeHead(fs.existsSync(file) ? 200 : 404, {
      "Content-Type": TYPES[extname(file)] ?? "application/octet-stream",
      ...headers,
    });
    response.end(fs.existsSync(file) ? fs.readFileSync(file) : "");
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  return {
    address: `http://127.0.0.1:${server.address().port}/site/`,
    has: (name) => fetched.some((url) => url.includes(name)),
  };
}

for (const browserName of ["chromium", "firefox"]) {
  for (const isIsolated of [false, true]) {
    test(`${browserName}, ${isIsolated ? "with" : "without"} shared memory`, async (t) => {
      const site = await serveBuild(t, isIsolated ? ISOLATION : {});
      const { page, pack } = await open(t, browserName, site.address);
      assert.equal(await page.evaluate(() => crossOriginIsolated), isIsolated);
      assert.deepEqual(await pack(), expected());
      assert.deepEqual(
        [site.has("/inlay-"), site.has("/codecs-"), site.has("/resvg-")],
        [true, false, false],
      );
      assert.deepEqual(
        await pack({ texture: "webp", "max-size": 256 }),
        expected("--texture", "webp", "--max-size", "256"),
      );

      const outcomes = await page.evaluate(async (square) => {
        const { pack, unpack } = window.inlay;
        const controller = new AbortController();
        const run = { signal: controller.signal, onProgress: () => controller.abort() };
        const aborted = await window
          .packAsText({ effort: "best", scale: [1, 2, 3] }, run)
          .catch((error) => error.name);
        const { files } = await pack({}, { files: { ...window.files, "square.svg": square } });
        const { sprites } = await unpack("atlas.json", { files });
        return [aborted, sprites.at(-1), await pack({ input: "sprites" }).catch((error) => error.code)];
      }, SQUARE);
      assert.deepEqual(outcomes, ["AbortError", "square", "USAGE"]);
    });
  }
}

test("under Vite's development server", async (t) => {
  const server = await (
    await vite.createServer({ root, logLevel: "error", server: { host: "127.0.0.1", port: 0 } })
  ).listen();
  t.after(() => server.close());
  const { pack } = await open(t, "chromium", server.resolvedUrls.local[0]);
  assert.deepEqual(await pack(), expected());
});
