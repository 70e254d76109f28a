// Writing changes into a folder on disk: all or none, and never over a file that has changed since it was read.
// The browser prepares each file under another name and swaps it in as its stream closes, so all are prepared
// before the first is closed.
/** @import {Change} from "../types.js" */
import { partsOf } from "../names.js";
import { Conflict, kindOf } from "./failure.js";
import { areEqual, fileOf, stampOf } from "./mirror.js";

/**
 * @param {FileSystemDirectoryHandle} folder
 * @param {string} name
 * @returns {Promise<FileSystemHandle | undefined>}
 */
const childHandle = (folder, name) =>
  folder.getFileHandle(name).catch((error) => {
    if (kindOf(error) === "TypeMismatchError") {
      return folder.getDirectoryHandle(name);
    }
    if (kindOf(error) !== "NotFoundError") {
      throw error;
    }
    return undefined;
  });

/** @param {FileSystemDirectoryHandle} top @param {string} path its first part stands for `top` */
export async function handleAt(top, path) {
  /** @type {FileSystemHandle | undefined} */
  let handle = top;
  for (const part of partsOf(path).slice(1)) {
    handle = handle instanceof FileSystemDirectoryHandle ? await childHandle(handle, part) : undefined;
  }
  return handle;
}

/** @param {FileSystemFileHandle} handle @param {Uint8Array<ArrayBuffer>} bytes */
async function prepare(handle, bytes) {
  const stream = await handle.createWritable();
  await stream.write(bytes).catch(async (error) => {
    await stream.abort().catch(() => {});
    throw error;
  });
  return stream;
}

class Transaction {
  /** In the order of the steps that they take back. @type {(() => Promise<unknown>)[]} */
  #undoings = [];
  /** The file at fault, after a failure. */
  path = "";

  /** @param {FileSystemDirectoryHandle} top */
  constructor(top) {
    this.top = top;
  }

  /** @param {string[]} parts below the top */
  async #folder(parts) {
    let folder = this.top;
    for (const name of parts) {
      const [parent, isNew] = [folder, !(await childHandle(folder, name))];
      folder = await parent.getDirectoryHandle(name, { create: isNew });
      if (isNew) {
        this.#undoings.push(() => parent.removeEntry(name));
      }
    }
    return folder;
  }

  /** Gives null if the disk has the change already, and else the bytes that it replaces. @param {Change} change */
  async #check({ path, content, base }) {
    const handle = await handleAt(this.top, (this.path = path));
    if (handle?.kind === "directory" && content instanceof Uint8Array) {
      throw new Conflict(path);
    }
    if (handle?.kind !== "file") {
      return (handle ? content === "folder" : content === null) ? null : {};
    }
    const file = await fileOf(handle);
    const old = new Uint8Array(await file.arrayBuffer());
    if (content instanceof Uint8Array && areEqual(old, content)) {
      return null;
    }
    // A tab that closed while it wrote a new file has left it empty.
    if (stampOf(file) !== base && (base || file.size > 0)) {
      throw new Conflict(path);
    }
    return { old, stamp: stampOf(file) };
  }

  /** @param {Change[]} changes */
  async run(changes) {
    const steps = [];
    for (const change of changes) {
      const found = await this.#check(change);
      steps.push(...(found ? [{ ...change, ...found, parts: partsOf(change.path).slice(1) }] : []));
    }
    const prepared = [];
    for (const { path, parts, content, old, stamp } of steps) {
      this.path = path;
      if (content === "folder") {
        await this.#folder(parts);
      } else if (content) {
        const [folder, name] = [await this.#folder(parts.slice(0, -1)), parts[parts.length - 1]];
        const handle = await folder.getFileHandle(name, { create: true });
        if (!old) {
          await this.#claim(handle, () => folder.removeEntry(name));
        }
        const stream = await prepare(handle, content);
        this.#undoings.push(() => stream.abort());
        prepared.push({ path, handle, stream, old, stamp });
      }
    }
    for (const { path, handle, stream, old, stamp } of prepared) {
      this.path = path;
      if (old && stampOf(await handle.getFile()) !== stamp) {
        throw new Conflict(path);
      }
      await stream.close();
      this.#undoings.push(async () => old && (await prepare(handle, old)).close());
    }
    // As on the command line, a file that cannot be removed does not fail the others.
    const removals = steps
      .filter(({ content }) => content === null)
      .sort((a, b) => b.parts.length - a.parts.length);
    for (const { parts } of removals) {
      const folder = await this.#folder(parts.slice(0, -1));
      await folder.removeEntry(parts[parts.length - 1]).catch(() => {});
    }
  }

  /** Another program may have made the file just now. @param {FileSystemFileHandle} handle @param {() => Promise<void>} remove */
  async #claim(handle, remove) {
    if ((await handle.getFile()).size > 0) {
      throw new Conflict(this.path);
    }
    this.#undoings.push(remove);
  }

  async undo() {
    for (const undoing of this.#undoings.reverse()) {
      await undoing().catch(() => {});
    }
  }
}

/**
 * @param {FileSystemDirectoryHandle} top
 * @param {Change[]} changes
 * @returns {Promise<{error: unknown, path: string} | null>} null if all were written
 */
export async function writeToFolder(top, changes) {
  const transaction = new Transaction(top);
  try {
    await transaction.run(changes);
    return null;
  } catch (error) {
    await transaction.undo();
    return { error, path: transaction.path };
  }
}
