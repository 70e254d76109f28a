// A game's folder in a temporary place, with art of flat colours, and Vite to run on it.
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { crc32, deflateSync } from "node:zlib";

export const ROOT = resolve(import.meta.dirname, "../..");
export const PACKAGE = join(ROOT, "build/npm/package");
const PATIENCE_MS = 30_000;

// TEST_VITE names a folder where another version of Vite is installed.
const viteFolder = dirname(
  createRequire(join(process.env.TEST_VITE ?? ROOT, "/")).resolve("vite/package.json"),
);
export const vite = await import(pathToFileURL(join(viteFolder, "dist/node/index.js")));
export const { inlay } = await import(pathToFileURL(join(PACKAGE, "src/vite/index.js")));

export const RED = [200, 30, 30];
export const GREEN = [30, 200, 30];
export const BLUE = [30, 30, 200];

function chunk(kind, body) {
  const bytes = Buffer.concat([Buffer.alloc(4), Buffer.from(kind), body, Buffer.alloc(4)]);
  bytes.writeUInt32BE(body.length);
  bytes.writeUInt32BE(crc32(bytes.subarray(4, -4)), bytes.length - 4);
  return bytes;
}

export function png(colour, side = 16) {
  const row = Buffer.from([0, ...Array(side).fill(colour).flat()]);
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", Buffer.from([0, 0, 0, side, 0, 0, 0, side, 8, 2, 0, 0, 0])),
    chunk("IDAT", deflateSync(Buffer.concat(Array(side).fill(row)))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

/** Tries until the check stops throwing. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

/** Code that gives the page each import's module, in `atlases`. */
export const importing = (...specifiers) =>
  specifiers.map((specifier, i) => `import * as atlas${i} from ${JSON.stringify(specifier)};\n`).join("") +
  `globalThis.atlases = [${specifiers.map((_, i) => `{ ...atlas${i} }`)}];\n`;

export class Game {
  /** What Vite has logged. */
  log = [];
  #closers = [];

  /** Paths start at Vite's root, and may leave it by one folder. */
  constructor(t, files) {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "inlay-vite-")));
    this.root = join(folder, "game");
    this.write({
      "index.html": '<link rel="icon" href="data:,"><script type="module" src="/src/main.js"></script>',
      ...files,
    });
    t.after(async () => {
      await Promise.all(this.#closers.map((close) => close()));
      rmSync(folder, { recursive: true });
    });
  }

  path = (name) => join(this.root, name);

  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const isText = typeof content === "string" || content instanceof Uint8Array;
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), isText ? content : JSON.stringify(content, null, 2));
    }
  }

  list(name) {
    return readdirSync(this.path(name), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.path(name), join(entry.parentPath, entry.name)))
      .sort();
  }

  #config({ options, ...config }) {
    const note = (line) => this.log.push(line);
    const customLogger = {
      ...vite.createLogger("silent"),
      info: note,
      warn: note,
      warnOnce: note,
      error: note,
    };
    return {
      root: this.root,
      configFile: false,
      logLevel: "silent",
      customLogger,
      plugins: [inlay(options)],
      ...config,
    };
  }

  /** `options` are the plug-in's, and the rest is Vite's configuration. */
  async build(config = {}) {
    const result = await vite.build(this.#config(config));
    if (config.build?.watch) {
      this.#closers.push(() => result.close());
    }
    return result;
  }

  async serve(config = {}) {
    const server = { host: "127.0.0.1", port: 0, ...config.server };
    this.server = await vite.createServer(this.#config({ ...config, server }));
    this.#closers.push(() => this.server.close());
    await this.server.listen();
    return this.server.resolvedUrls.local[0];
  }
}
