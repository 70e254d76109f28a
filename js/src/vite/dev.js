// The dev server's side: it serves atlases from memory, and tells pages of changes and faults.
import { extname } from "node:path";
import { LiveAtlas } from "./live.js";
import { moduleCode } from "./module.js";

/** @typedef {import("./workshop.js").Outcome} Outcome */

const FOLDER = "@inlay/";

/** @type {Record<string, string>} */
const MEDIA_TYPES = {
  ".json": "application/json",
  ".png": "image/png",
  ".webp": "image/webp",
  ".jpg": "image/jpeg",
  ".ktx2": "image/ktx2",
  ".css": "text/css",
  ".xml": "application/xml",
};

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export class DevAtlases {
  /** By module id. @type {Map<string, LiveAtlas>} */
  #atlases = new Map();

  /** @param {import("vite").ViteDevServer} server @param {import("./workshop.js").Workshop} workshop */
  constructor(server, workshop) {
    this.server = server;
    this.workshop = workshop;
  }

  /** Gives the module's code. @param {import("./request.js").Request} request */
  async load(request) {
    const { id } = request;
    const atlas =
      this.#atlases.get(id) ??
      new LiveAtlas(
        this.server,
        () => this.workshop.pack(request),
        (outcome, earlier) => this.#announce(id, outcome, earlier),
      );
    const isNew = !this.#atlases.has(id);
    this.#atlases.set(id, atlas);
    const { assets, failure } = await atlas.outcome;
    if (failure) {
      throw failure;
    }
    if (isNew) {
      this.workshop.declarations?.noteAtlas(id, assets);
    }
    const { base, server } = this.server.config;
    return moduleCode(assets, (name) => (server.origin ?? "") + base + FOLDER + encodeURI(name));
  }

  /** @param {string} id @param {Outcome} outcome @param {Outcome} earlier */
  #announce(id, { assets, failure }, earlier) {
    const { ws, config, environments } = this.server;
    // Vite 5 has one graph of modules, and later versions one for each environment.
    const owners = /** @type {import("vite").DevEnvironment[]} */ (
      Object.values(environments ?? [this.server])
    );
    for (const owner of owners) {
      const module = owner.moduleGraph.getModuleById(id);
      if (module) {
        owner.moduleGraph.invalidateModule(module);
        if (assets) {
          owner.reloadModule(module);
        }
      }
    }
    if (failure) {
      config.logger.error(`[inlay] error: ${failure.message}`, { timestamp: true });
      // With no page open, Vite would keep the error for the next one, by when it may be mended.
      if (ws.clients.size) {
        const { message, stack = "", plugin, loc } = failure;
        ws.send({ type: "error", err: { message, stack, plugin, id: failure.id, loc } });
      }
      return;
    }
    // A page whose import has failed cannot take an update.
    if (earlier.failure) {
      ws.send({ type: "full-reload" });
    }
    this.workshop.declarations?.noteAtlas(id, assets);
  }

  /** A name is only ever looked up among the packed files. @type {import("vite").Connect.NextHandleFunction} */
  serve = (request, response, next) => {
    // By now Vite may have turned the URL into that of index.html.
    const [, written] = (request.originalUrl ?? "").split("?")[0].split(`/${FOLDER}`);
    if (written === undefined) {
      next();
      return;
    }
    const name = decoded(written);
    const packs = [...this.#atlases.values()].flatMap(({ served }) => served);
    const bytes = packs.find(({ files }) => files.has(name))?.files.get(name);
    if (!bytes) {
      response.writeHead(404).end();
      return;
    }
    response.writeHead(200, {
      ...this.server.config.server.headers,
      "Content-Type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream",
      "Content-Length": bytes.length,
      "Cache-Control": "max-age=31536000, immutable",
    });
    response.end(bytes);
  };

  close() {
    this.#atlases.forEach((atlas) => atlas.close());
    return this.workshop.close();
  }
}
