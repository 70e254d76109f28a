// Notifications of changes, for host/wasm/notifier.c.
import fs from "node:fs";
import path from "node:path";
import { kindAt } from "./disk.js";

// Windows will not rename a folder while one inside it is watched. It and macOS can watch a whole tree at once.
const WATCHES_TREES = process.platform === "win32" || process.platform === "darwin";

/** @typedef {{ folders: Set<string>, watchers: Map<string, fs.FSWatcher>, changed: Set<string> }} Notifier */

/** @param {string} folder @param {string} inner */
const holds = (folder, inner) => inner.startsWith(path.join(folder, path.sep));

export class Notifiers {
  /** By the address of each one's flag. @type {Map<number, Notifier>} */
  #open = new Map();

  /** @param {(flag: number, value: number) => void} setFlag */
  constructor(setFlag) {
    this.setFlag = setFlag;
  }

  /** False if the system can watch no more. @param {number} flag @param {string} given */
  subscribe(flag, given) {
    const folder = path.resolve(given);
    const notifier = this.#open.get(flag) ?? { folders: new Set(), watchers: new Map(), changed: new Set() };
    const { folders, watchers, changed } = notifier;
    this.#open.set(flag, notifier);
    folders.add(folder);
    if (WATCHES_TREES && [...watchers.keys()].some((watched) => holds(watched, folder))) {
      return true;
    }
    const note = (/** @type {string | null} */ name) => {
      const file = name ? path.join(folder, name) : "";
      if (!file || folders.has(path.dirname(file))) {
        changed.add(file);
        this.setFlag(flag, 1);
      }
    };
    try {
      // Afresh, since a folder of this name may have been removed and made again.
      const watcher = fs.watch(folder, { recursive: WATCHES_TREES }, (_, name) => note(name));
      watcher.on("error", () => note(null));
      for (const watched of WATCHES_TREES ? [...watchers.keys()] : [folder]) {
        if (watched === folder || holds(folder, watched)) {
          watchers.get(watched)?.close();
          watchers.delete(watched);
        }
      }
      watchers.set(folder, watcher);
      return true;
    } catch (/** @type {any} */ error) {
      return ["ENOENT", "ENOTDIR", "EACCES"].includes(error.code);
    }
  }

  /** Each as a kind, a name and a zero. @param {number} flag */
  take(flag) {
    const { changed } = /** @type {Notifier} */ (this.#open.get(flag));
    const notices = [...changed].map(
      (file) => `${String.fromCharCode(kindAt(file))}${path.basename(file)}\0`,
    );
    changed.clear();
    this.setFlag(flag, 0);
    return notices.join("");
  }

  /** @param {number} flag */
  close(flag) {
    this.#open.get(flag)?.watchers.forEach((watcher) => watcher.close());
    this.#open.delete(flag);
  }
}
