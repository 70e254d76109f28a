// The files that the core sees. A folder on disk is listed, and a file is read, when the core first asks for
// it. Changes stay here until they are taken to be stored, and until then they can be taken back.
/** @import {Change, Content} from "../types.js" */
import { childOf, isClutter, nameOf, parentOf, partsOf } from "../names.js";

const AT_ONCE = 64;
const MOST_BYTES_AHEAD = 1 << 20;

/**
 * @typedef {object} Entry a file or a folder. Other content makes another entry
 * @property {number} id
 * @property {boolean} isFolder
 * @property {FileSystemHandle} [handle] where it is on disk
 * @property {Map<string, Entry>} [children] once they are listed
 * @property {Blob} [blob] content that has not been read
 * @property {Uint8Array<ArrayBuffer>} [bytes]
 * @property {string} [stamp] of the file on disk
 * @property {boolean} [wasRead] by the core, in full
 */

/** Thrown by what cannot wait. Await `loading`, and try again. */
export class NotLoaded {
  /** @param {Promise<unknown>} loading */
  constructor(loading) {
    this.loading = loading;
  }
}

/**
 * @template T
 * @param {() => T} attempt
 * @returns {Promise<T>}
 */
export async function whenLoaded(attempt) {
  for (;;) {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof NotLoaded)) {
        throw error;
      }
      await error.loading;
    }
  }
}

/**
 * Each call waits for the browser's other processes, so many run at a time.
 * @template T
 * @param {Iterable<T>} items
 * @param {(item: T) => Promise<unknown>} work
 */
export async function inParallel(items, work) {
  const waiting = [...items].reverse();
  const takeTurns = async () => {
    while (waiting.length > 0) {
      await work(/** @type {T} */ (waiting.pop()));
    }
  };
  const results = await Promise.allSettled(
    Array.from({ length: Math.min(AT_ONCE, waiting.length) }, takeTurns),
  );
  const failed = results.find((result) => result.status === "rejected");
  if (failed) {
    throw failed.reason;
  }
}

let lastId = 0;

/** @param {Partial<Entry>} members @returns {Entry} */
export const newEntry = (members) => ({ id: ++lastId, isFolder: false, ...members });

export const newFolder = () => newEntry({ isFolder: true, children: new Map() });

/** @param {FileSystemHandle} handle */
export const entryOfHandle = (handle) => newEntry({ isFolder: handle.kind === "directory", handle });

/** @param {Content} content */
const entryOfContent = (content) =>
  content === "folder" ? newFolder() : content ? newEntry({ bytes: content }) : undefined;

/** @param {File} file */
export const stampOf = (file) => `${file.lastModified} ${file.size}`;

/** @param {Entry} entry */
export const sizeOf = (entry) => entry.bytes?.length ?? entry.blob?.size ?? 0;

/** @param {Uint8Array} a @param {Uint8Array} b */
export const areEqual = (a, b) => a.length === b.length && a.every((byte, at) => byte === b[at]);

/** Without the files in which Chromium prepares a write. @param {FileSystemHandle} folder */
export async function handlesIn(folder) {
  const handles = [];
  for await (const handle of /** @type {FileSystemDirectoryHandle} */ (folder).values()) {
    handles.push(handle);
  }
  return handles.filter(({ name }) => !name.endsWith(".crswap"));
}

/** @param {FileSystemHandle} handle */
export const fileOf = (handle) => /** @type {FileSystemFileHandle} */ (handle).getFile();

/** @param {Entry} entry */
async function load(entry) {
  const handle = /** @type {FileSystemHandle} */ (entry.handle);
  if (entry.isFolder) {
    const handles = await handlesIn(handle);
    entry.children ??= new Map(handles.map((each) => [each.name, entryOfHandle(each)]));
  } else {
    const file = await fileOf(handle);
    Object.assign(entry, { blob: file, stamp: stampOf(file) });
  }
}

/** @param {Entry} entry */
const isLoaded = (entry) => Boolean(entry.children ?? entry.bytes ?? entry.blob);

/** Makes a folder's children known, or a file's size. @param {Entry} entry */
export function loaded(entry) {
  if (!isLoaded(entry)) {
    throw new NotLoaded(load(entry));
  }
  return entry;
}

/** @param {Entry} folder */
export const childrenOf = (folder) => /** @type {Map<string, Entry>} */ (loaded(folder).children);

/** @param {Entry} file */
export async function bytesOf(file) {
  if (!isLoaded(file)) {
    await load(file);
  }
  return (file.bytes ??= new Uint8Array(await /** @type {Blob} */ (file.blob).arrayBuffer()));
}

export class Mirror {
  root = newFolder();
  /** What each changed path held before. @type {Map<string, Entry | undefined>} */
  #before = new Map();

  /** @param {string} path absolute and tidy */
  find(path) {
    /** @type {Entry | undefined} */
    let entry = this.root;
    for (const part of partsOf(path)) {
      entry = entry?.isFolder ? childrenOf(entry).get(part) : undefined;
    }
    return entry;
  }

  /** Like `find`, among what is known already. @param {string} path */
  known(path) {
    return partsOf(path).reduce(
      (/** @type {Entry | undefined} */ entry, part) => entry?.children?.get(part),
      this.root,
    );
  }

  /**
   * Takes up what is stored already, so it is no change. Missing folders are made.
   * @param {string} path
   * @param {Entry | undefined} entry
   */
  put(path, entry) {
    let folder = this.find(parentOf(path));
    if (entry && !folder?.isFolder) {
      this.put(parentOf(path), (folder = newFolder()));
    }
    if (entry && folder) {
      childrenOf(folder).set(nameOf(path), entry);
    } else {
      folder?.children?.delete(nameOf(path));
    }
  }

  /** Likewise. @param {Change} change */
  apply({ path, content, base }) {
    if (content !== "folder" || !this.find(path)?.isFolder) {
      const entry = entryOfContent(content);
      this.put(path, entry && Object.assign(entry, { stamp: base }));
    }
  }

  /** @param {string} path in a folder that exists @param {Entry | undefined} entry */
  change(path, entry) {
    if (!this.#before.has(path)) {
      this.#before.set(path, this.find(path));
    }
    this.put(path, entry);
  }

  /** Since `settle`, without the files that came and went. @returns {Change[]} */
  changes() {
    return [...this.#before].flatMap(([path, old]) => {
      const now = this.known(path);
      /** @type {Content} */
      const content = now?.isFolder ? "folder" : (now?.bytes ?? null);
      return now === old ? [] : [{ path, content, base: old?.stamp ?? "" }];
    });
  }

  settle() {
    this.#before.clear();
  }

  takeBack() {
    for (const [path, old] of [...this.#before].sort(([a], [b]) => a.length - b.length)) {
      this.put(path, old);
    }
    this.settle();
  }

  /**
   * All that is known at and below a path.
   * @param {string} [path]
   * @param {Entry} [entry]
   * @returns {Generator<[string, Entry]>}
   */
  *walk(path = "/", entry = this.known(path)) {
    if (entry) {
      yield [path, entry];
    }
    for (const [name, child] of entry?.children ?? []) {
      yield* this.walk(childOf(path, name), child);
    }
  }

  /**
   * The core asks for one file at a time, which would take many times as long. Failures are left for it to meet.
   * @param {string} path of an input
   * @param {(name: string) => boolean} isWanted
   */
  async readAhead(path, isWanted) {
    const top = await whenLoaded(() => this.find(path)).catch(() => undefined);
    /** @type {Entry[]} */
    const files = [];
    for (let folders = top?.isFolder ? [top] : []; folders.length > 0;) {
      await inParallel(folders, async (folder) => isLoaded(folder) || load(folder).catch(() => {}));
      const entries = folders
        .flatMap(({ children = [] }) => [...children])
        .filter(([name]) => !isClutter(name));
      folders = entries.filter(([, entry]) => entry.isFolder).map(([, entry]) => entry);
      entries.forEach(
        ([name, entry]) => entry.isFolder || entry.bytes || !isWanted(name) || files.push(entry),
      );
    }
    const read = async (/** @type {Entry} */ file) =>
      sizeOf(await whenLoaded(() => loaded(file))) <= MOST_BYTES_AHEAD && bytesOf(file);
    await inParallel(files, (file) => read(file).catch(() => {}));
  }
}
