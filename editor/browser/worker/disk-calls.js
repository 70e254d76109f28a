// The disk calls of host/wasm/imports.h, over a mirror.
/** @import {Functions, Instance} from "../../../js/src/runtime/instance.js" */
/** @import {Entry, Mirror} from "./mirror.js" */
import { ERRNO } from "../../../js/src/runtime/instance.js";
import { parentOf, tidy } from "../names.js";
import { childrenOf, loaded, newEntry, newFolder, NotLoaded, sizeOf } from "./mirror.js";

/** The values of FileKind. @param {Entry} entry */
const kindOf = (entry) => (entry.isFolder ? 2 : 1);

/** Other content has another id, so the time can be one that the core always trusts. */
const LONG_AGO = -(1n << 41n);

/** @type {Record<string, number | undefined>} */
const ERRNO_OF_EXCEPTION = {
  NotAllowedError: ERRNO.EACCES,
  SecurityError: ERRNO.EACCES,
  NotFoundError: ERRNO.ENOENT,
  RangeError: ERRNO.ENOMEM,
};

/** @param {any} error a number is an errno value already */
function errnoOf(error) {
  if (typeof error !== "number" && !(error instanceof DOMException || error instanceof RangeError)) {
    throw error;
  }
  return typeof error === "number" ? error : (ERRNO_OF_EXCEPTION[error.name] ?? ERRNO.EIO);
}

/** @param {Entry} file @param {number} offset @param {number} capacity */
function read(file, offset, capacity) {
  const isWhole = offset === 0 && capacity >= sizeOf(file);
  file.wasRead ||= isWhole;
  if (file.bytes) {
    return file.bytes.subarray(offset, offset + capacity);
  }
  const blob = /** @type {Blob} */ (file.blob);
  const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob.slice(offset, offset + capacity)));
  file.bytes = isWhole ? bytes : undefined;
  return bytes;
}

/**
 * A call gives a promise only for a folder on disk, which is offered only where WebAssembly can wait for one.
 * @param {Instance} instance
 * @param {() => {mirror: Mirror, mayWrite: (path: string) => boolean}} disk
 * @returns {Functions}
 */
export function diskCalls(instance, disk) {
  /** @type {Map<number, Entry>} */
  const openFiles = new Map();
  let lastDescriptor = 0;

  /** @param {number} address */
  const pathAt = (address) => tidy(instance.text(address));

  /** @param {string} path */
  function existing(path) {
    const entry = disk().mirror.find(path);
    if (!entry) {
      throw disk().mirror.find(parentOf(path))?.isFolder === false ? ERRNO.ENOTDIR : ERRNO.ENOENT;
    }
    return entry.isFolder ? entry : loaded(entry);
  }

  /** @param {string} path @param {Entry | undefined} entry */
  function change(path, entry) {
    if (!existing(parentOf(path)).isFolder) {
      throw ERRNO.ENOTDIR;
    }
    if (!disk().mayWrite(path)) {
      throw ERRNO.EACCES;
    }
    disk().mirror.change(path, entry);
  }

  /** @param {string} path @param {Entry} entry */
  function create(path, entry) {
    if (disk().mirror.find(path)) {
      throw ERRNO.EEXIST;
    }
    change(path, entry);
  }

  /** Fills in a FileInfo. @param {number} address @param {Entry} entry */
  function describe(address, entry) {
    const [view, at] = [instance.dataAt(address, 40), address >>> 0];
    view.setUint32(at, kindOf(entry), true);
    view.setBigUint64(at + 8, 1n, true);
    view.setBigUint64(at + 16, BigInt(entry.id), true);
    view.setBigUint64(at + 24, BigInt(sizeOf(entry)), true);
    view.setBigInt64(at + 32, LONG_AGO, true);
  }

  /** @param {number} result @param {string | Uint8Array} content */
  function handBack(result, content) {
    const address = instance.copyIn(content);
    if (!address) {
      throw ERRNO.ENOMEM;
    }
    instance.setWord(result, address);
  }

  /** @type {Functions} */
  const calls = {
    file_info: (path, info) => describe(info, existing(pathAt(path))),
    read_link: () => ERRNO.EINVAL,
    real_path(path, real) {
      existing(pathAt(path));
      handBack(real, pathAt(path));
    },
    list_folder(path, result, size) {
      const folder = existing(pathAt(path));
      if (!folder.isFolder) {
        throw ERRNO.ENOTDIR;
      }
      const lines = [...childrenOf(folder)].map(
        ([name, entry]) => `${String.fromCharCode(kindOf(entry))}${name}\0`,
      );
      const bytes = new TextEncoder().encode(lines.join(""));
      handBack(result, bytes);
      instance.setWord(size, bytes.length);
    },
    open_file(path, result, info) {
      const entry = existing(pathAt(path));
      describe(info, entry);
      openFiles.set(++lastDescriptor, entry);
      instance.setWord(result, lastDescriptor);
    },
    read_file(descriptor, offset, data, capacity, size) {
      const bytes = read(/** @type {Entry} */ (openFiles.get(descriptor)), offset, capacity >>> 0);
      instance.at(data, bytes.length).set(bytes);
      instance.setWord(size, bytes.length);
    },
    close_file: (descriptor) => void openFiles.delete(descriptor),
    write_new_file(path, address, count) {
      const parts = instance.parts(address, count);
      const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
      parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
      create(pathAt(path), newEntry({ bytes }));
    },
    rename_file(from, to) {
      change(pathAt(to), existing(pathAt(from)));
      change(pathAt(from), undefined);
    },
    remove_file(path) {
      const entry = existing(pathAt(path));
      if (entry.isFolder && childrenOf(entry).size > 0) {
        throw ERRNO.ENOTEMPTY;
      }
      change(pathAt(path), undefined);
    },
    create_folder: (path) => create(pathAt(path), newFolder()),
  };

  /** @type {(call: Functions[string], values: number[]) => number | Promise<number>} */
  const attempt = (call, values) => {
    try {
      return call(...values) ?? 0;
    } catch (error) {
      return error instanceof NotLoaded
        ? error.loading.then(() => attempt(call, values), errnoOf)
        : errnoOf(error);
    }
  };
  return Object.fromEntries(
    Object.entries(calls).map(([name, call]) => [name, (...values) => attempt(call, values)]),
  );
}
