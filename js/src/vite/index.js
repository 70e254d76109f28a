// The module `inlay/vite`: `import url from "./sprites?atlas"`.
import { isAbsolute } from "node:path";
import { emitAtlas } from "./build.js";
import { DevAtlases } from "./dev.js";
import { ATLAS_QUERY, parseRequest } from "./request.js";
import { Workshop } from "./workshop.js";

/**
 * @typedef {object} OwnOptions
 * @property {string | false} [types] The file that gets the types of sprite and animation names, from Vite's root.
 *   The default is src/inlay-atlases.d.ts, in a project that uses TypeScript.
 *
 * @typedef {Omit<import("../index.js").Options, "input" | "output"> & OwnOptions} PluginOptions
 */

const QUOTED_IMPORT = /\b(?:from|import)[\s(]*(["'])((?:(?!\1).)*?\?atlas(?:[=&](?:(?!\1).)*)?)\1/g;
const OWN_ID = /^\0inlay\//;

/**
 * Packs each folder or project that is imported with `?atlas`.
 * @param {PluginOptions} [options] Named as in a project file. They apply to every atlas, as flags do.
 * @returns {import("vite").Plugin}
 */
export function inlay(options = {}) {
  /** By module id. @type {Map<string, import("./request.js").Request>} */
  const requests = new Map();
  /** @type {import("vite").ResolvedConfig} */
  let config;
  /** @type {Workshop} */
  let workshop;
  /** @type {DevAtlases | undefined} */
  let dev;

  /** The hooks that the game's bundle and each worker's need. @returns {import("vite").Plugin} */
  function importHooks() {
    /** @type {WeakMap<object, Map<string, string>>} */
    const emitted = new WeakMap();
    return {
      name: "inlay",
      enforce: "pre",

      buildStart() {
        emitted.set(this.environment ?? config, new Map());
      },

      resolveId: {
        filter: { id: [ATLAS_QUERY, OWN_ID] },
        handler(source, importer) {
          if (requests.has(source)) {
            return source;
          }
          // A URL that is asked of the dev server comes as if from index.html. Only code may name a folder to pack.
          if (!ATLAS_QUERY.test(source) || !importer || importer.endsWith(".html")) {
            return null;
          }
          const request = parseRequest(source, importer, workshop.root);
          requests.set(request.id, request);
          return request.id;
        },
      },

      load: {
        filter: { id: OWN_ID },
        async handler(id) {
          const request = requests.get(id);
          if (!request) {
            return null;
          }
          const { build } = this.environment?.config ?? config;
          const files = emitted.get(this.environment ?? config) ?? new Map();
          const code = await (dev?.load(request) ??
            emitAtlas(this, workshop, request, build.assetsDir, files));
          return { code, map: { mappings: "" } };
        },
      },

      // Types go by an import as it is written, and resolveId sees it only after aliases.
      transform: {
        filter: { code: "?atlas" },
        async handler(code, id) {
          const file = id.replace(/\?[^/]*$/, "");
          if (
            !workshop.declarations ||
            !code.includes("?atlas") ||
            !isAbsolute(file) ||
            file.includes("/node_modules/")
          ) {
            return;
          }
          for (const [, , specifier] of code.matchAll(QUOTED_IMPORT)) {
            const resolved = await this.resolve(specifier, id, { skipSelf: false });
            if (resolved && requests.has(resolved.id)) {
              workshop.declarations.noteImport(file, specifier, resolved.id);
            }
          }
        },
      },
    };
  }

  return {
    ...importHooks(),

    config: () => ({ worker: { plugins: () => [importHooks()] } }),

    configResolved(resolved) {
      config = resolved;
      workshop = new Workshop(resolved, options);
      dev = undefined;
    },

    configureServer(server) {
      const atlases = (dev = new DevAtlases(server, workshop));
      // On a restart, the hooks for closing would come when `dev` is already the new server's.
      const closeWatcher = server.watcher.close.bind(server.watcher);
      server.watcher.close = async () => {
        await Promise.all([closeWatcher(), atlases.close()]);
      };
      // After Vite's own middleware, so that its checks of hosts and origins apply.
      return () => {
        server.middlewares.use(atlases.serve);
      };
    },

    async closeBundle() {
      if (!this.meta.watchMode) {
        await workshop.close();
      }
    },

    closeWatcher: () => workshop.close(),
  };
}

export default inlay;
