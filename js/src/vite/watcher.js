// Follows the inputs of one atlas. Vite's own watcher drops a change that comes within 50 ms of another, which can be
// the second half of a save, and loses folders outside the root. So it is used only where the user has asked for polling.
import { existsSync, lstatSync, realpathSync, watch } from "node:fs";
import { basename, dirname, join } from "node:path";
import { holds, upFrom } from "./paths.js";

// File systems stamp by a clock that lags a little.
const STAMP_SLACK_MS = 20;

/** @param {string} path */
function examine(path) {
  const parent = dirname(path);
  try {
    const stats = lstatSync(path);
    const target = stats.isSymbolicLink() && existsSync(path) ? realpathSync(path) : undefined;
    return {
      parent,
      isFolder: (target ? lstatSync(target) : stats).isDirectory(),
      target,
      changed: stats.ctimeMs,
    };
  } catch {
    return { parent, isFolder: false, target: undefined, changed: 0 };
  }
}

export class Watcher {
  /** What each input was when it was last looked at. @type {Map<string, ReturnType<typeof examine>>} */
  #inputs = new Map();
  /** Inputs that have had an event since. @type {Set<string>} */
  #touched = new Set();
  /** The folders that hold inputs or lead to them, with their watchers. @type {Map<string, { close(): void } | undefined>} */
  #folders = new Map();
  #onPolled = (/** @type {string} */ event, /** @type {string} */ path) => this.#notice(path, event);

  /**
   * @param {import("vite").ViteDevServer} server
   * @param {() => void} onChange
   */
  constructor(server, onChange) {
    this.server = server;
    this.onChange = onChange;
    this.isPolled = Boolean(server.config.server.watch?.usePolling);
    if (this.isPolled) {
      server.watcher.on("all", this.#onPolled);
    }
  }

  /**
   * @param {string[]} inputs Files and folders, which need not exist.
   * @param {number} since When the pack that read them began.
   */
  follow(inputs, since) {
    const earlier = this.#inputs;
    const wanted = new Set();
    let hasMissed = false;
    this.#inputs = new Map();
    const paths = new Set(inputs);
    for (const path of paths) {
      const known = this.#touched.has(path) ? undefined : earlier.get(path);
      const state = known ?? examine(path);
      this.#inputs.set(path, state);
      wanted.add(state.parent);
      if (state.isFolder) {
        wanted.add(path);
      }
      if (state.target) {
        paths.add(state.target);
      }
    }
    this.#touched.clear();
    const opened = this.#watchFolders(wanted);
    // What changed in a folder before its watcher began has had no event.
    for (const path of opened.size ? paths : []) {
      if (opened.has(path) || opened.has(dirname(path))) {
        hasMissed ||= examine(path).changed >= since - STAMP_SLACK_MS;
      }
    }
    if (hasMissed) {
      this.onChange();
    }
  }

  /** Gives those that were not watched before. @param {Set<string>} wanted */
  #watchFolders(wanted) {
    // A folder that comes, goes or is renamed is seen only from above.
    for (const folder of wanted) {
      if (!holds(folder, this.server.config.root)) {
        wanted.add(dirname(folder));
      }
    }
    this.#drop((folder) => !wanted.has(folder));
    const opened = new Set();
    for (const folder of wanted) {
      if (!this.#folders.get(folder)) {
        const watcher = this.#open(folder);
        this.#folders.set(folder, watcher);
        if (watcher) {
          opened.add(folder);
        }
      }
    }
    return opened;
  }

  /** @param {string} folder */
  #open(folder) {
    const { watcher, config } = this.server;
    if (this.isPolled) {
      // Vite's watcher takes in all that is below a folder, so it gets none that only lead to the art.
      const isOwn = this.#inputs.has(folder);
      watcher.add(isOwn ? folder : [...this.#inputs.keys()].filter((path) => dirname(path) === folder));
      return { close() {} };
    }
    try {
      return watch(folder, { persistent: false }, (event, name) =>
        name ? this.#notice(join(folder, name), event) : this.#notice(folder),
      ).on("error", () => this.#notice(folder));
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      if (code !== "ENOENT" && code !== "ENOTDIR") {
        config.logger.warnOnce(
          `[inlay] warning: changes will be missed: ${message}; set server.watch.usePolling`,
        );
      }
      return undefined;
    }
  }

  /** @param {(folder: string) => boolean} isUnwanted */
  #drop(isUnwanted) {
    for (const [folder, watcher] of this.#folders) {
      if (isUnwanted(folder)) {
        watcher?.close();
        this.#folders.delete(folder);
      }
    }
  }

  /** @param {string} path @param {string} [event] */
  #notice(path, event) {
    if (this.#folders.has(path)) {
      // Windows tells of a change to a folder whenever something in it changes.
      if (event === "change") {
        return;
      }
      // It may be another folder now, which the old watchers would not see.
      this.#drop((folder) => upFrom(folder).includes(path));
      [...this.#inputs.keys()]
        .filter((input) => input.startsWith(path))
        .forEach((input) => this.#touched.add(input));
    } else if (
      !this.#inputs.has(path) &&
      (basename(path).startsWith(".") || !this.#inputs.has(dirname(path)))
    ) {
      return;
    }
    this.#touched.add(path);
    this.onChange();
  }

  close() {
    this.server.watcher.off("all", this.#onPolled);
    this.#drop(() => true);
  }
}
