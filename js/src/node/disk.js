// The disk, for host/wasm/disk.c.
import fs from "node:fs";
import { ERRNO } from "../runtime/instance.js";

/** The values of FileKind. */
export const KIND = { MISSING: 0, REGULAR: 1, FOLDER: 2, SPECIAL: 3 };

const IS_WINDOWS = process.platform === "win32";

// Windows' file numbers need all 64 bits. Elsewhere plain numbers are quicker.
const STAT_OPTIONS = { bigint: IS_WINDOWS, throwIfNoEntry: true };

// Without O_NONBLOCK, opening a pipe would wait for a writer.
const TO_READ = fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0);

const LARGEST_TRANSFER = 1 << 30;

/** @param {any} error */
export function errnoOf(error) {
  if (typeof error?.errno !== "number") {
    throw error;
  }
  return ERRNO[error.code] ?? ERRNO.EIO;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  const end = Date.now() + milliseconds;
  if (typeof SharedArrayBuffer === "function") {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
  }
  while (Date.now() < end) {
    // Without shared memory, a thread cannot sleep.
  }
}

/** @param {{ isFile(): boolean, isDirectory(): boolean }} entry */
const kindOf = (entry) => (entry.isFile() ? KIND.REGULAR : entry.isDirectory() ? KIND.FOLDER : KIND.SPECIAL);

/** Follows links. @param {string | Buffer} path */
export function kindAt(path) {
  try {
    return kindOf(fs.statSync(path));
  } catch {
    return KIND.MISSING;
  }
}

/** Each entry as a kind, a name and a zero. @param {string | Buffer} folder */
function list(folder) {
  if (typeof folder === "string") {
    let entries = "";
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const kind = entry.isSymbolicLink() ? kindAt(`${folder}/${entry.name}`) : kindOf(entry);
      entries += `${String.fromCharCode(kind)}${entry.name}\0`;
    }
    if (!entries.includes("\uFFFD")) {
      return Buffer.from(entries);
    }
  }
  // A name is not UTF-8, and inlay must see its bytes to say so.
  const start = Buffer.concat([Buffer.from(folder), Buffer.from("/")]);
  const names = fs.readdirSync(folder, { encoding: "buffer" });
  return Buffer.concat(
    names.flatMap((name) => [Buffer.of(kindAt(Buffer.concat([start, name]))), name, Buffer.of(0)]),
  );
}

/**
 * On Windows, virus scanners and thumbnailers hold each new file for a moment. The waits add up to about two seconds.
 * @param {() => void} change
 */
function patiently(change) {
  for (let wait = 1; ; wait *= 2) {
    try {
      return change();
    } catch (/** @type {any} */ error) {
      if (!IS_WINDOWS || !["EPERM", "EACCES", "EBUSY"].includes(error.code) || wait > 1024) {
        throw error;
      }
      pause(wait);
    }
  }
}

/** @param {number} descriptor @param {Uint8Array} bytes */
function writeAll(descriptor, bytes) {
  for (let done = 0; done < bytes.length;) {
    done += fs.writeSync(descriptor, bytes, done, Math.min(bytes.length - done, LARGEST_TRANSFER));
  }
}

/**
 * @param {import("../runtime/instance.js").Instance} instance
 * @returns {import("../runtime/instance.js").Functions}
 */
export function diskImports(instance) {
  /** @param {number} address */
  function pathAt(address) {
    const { buffer, byteOffset, length } = instance.textBytes(address);
    const bytes = Buffer.from(buffer, byteOffset, length);
    const path = bytes.toString();
    return path.includes("\uFFFD") ? Buffer.from(bytes) : path;
  }

  /** Fills in a FileInfo. @param {number} address @param {fs.Stats | fs.BigIntStats} status */
  function describe(address, status) {
    const view = instance.dataAt(address, 40);
    const at = address >>> 0;
    view.setUint32(at, kindOf(status), true);
    view.setBigUint64(at + 8, BigInt(status.dev), true);
    view.setBigUint64(at + 16, BigInt(status.ino), true);
    view.setBigUint64(at + 24, BigInt(status.size), true);
    view.setBigInt64(
      at + 32,
      "ctimeNs" in status ? status.ctimeNs : BigInt(Math.round(status.ctimeMs * 1e6)),
      true,
    );
  }

  /** @param {number} result @param {Uint8Array} bytes */
  function handBack(result, bytes) {
    const address = instance.copyIn(bytes);
    instance.setWord(result, address);
    return address ? 0 : ERRNO.ENOMEM;
  }

  /** @type {import("../runtime/instance.js").Functions} */
  const calls = {
    file_info: (path, info) =>
      describe(info, /** @type {fs.Stats} */ (fs.statSync(pathAt(path), STAT_OPTIONS))),
    // Most paths are no links, and an exception costs more than asking first.
    read_link: (path, target) =>
      fs.lstatSync(pathAt(path), { throwIfNoEntry: false })?.isSymbolicLink()
        ? handBack(target, fs.readlinkSync(pathAt(path), "buffer"))
        : ERRNO.EINVAL,
    real_path: (path, real) => handBack(real, fs.realpathSync.native(pathAt(path), "buffer")),
    list_folder(path, result, size) {
      const entries = list(pathAt(path));
      const error = handBack(result, entries);
      instance.setWord(size, error ? 0 : entries.length);
      return error;
    },
    open_file(path, result, info) {
      const descriptor = fs.openSync(pathAt(path), TO_READ);
      try {
        describe(info, fs.fstatSync(descriptor, STAT_OPTIONS));
      } catch (error) {
        fs.closeSync(descriptor);
        throw error;
      }
      instance.setWord(result, descriptor);
    },
    read_file(descriptor, offset, data, capacity, size) {
      const room = instance.at(data, capacity);
      let done = 0;
      for (let got = 1; got > 0 && done < room.length; done += got) {
        got = fs.readSync(
          descriptor,
          room,
          done,
          Math.min(room.length - done, LARGEST_TRANSFER),
          offset + done,
        );
      }
      instance.setWord(size, done);
    },
    close_file: (descriptor) => fs.closeSync(descriptor),
    write_new_file(path, parts, count) {
      const descriptor = fs.openSync(pathAt(path), "wx");
      try {
        try {
          instance.parts(parts, count).forEach((part) => writeAll(descriptor, part));
        } finally {
          fs.closeSync(descriptor);
        }
      } catch (error) {
        fs.unlinkSync(pathAt(path));
        throw error;
      }
    },
    copy_permissions: (from, to) =>
      IS_WINDOWS ? 0 : fs.chmodSync(pathAt(to), fs.statSync(pathAt(from)).mode & 0o777),
    link_file: (from, to) => fs.linkSync(pathAt(from), pathAt(to)),
    rename_file: (from, to) => patiently(() => fs.renameSync(pathAt(from), pathAt(to))),
    remove_file(address) {
      const path = pathAt(address);
      patiently(() => (fs.lstatSync(path).isDirectory() ? fs.rmdirSync(path) : fs.unlinkSync(path)));
    },
    create_folder: (path) => fs.mkdirSync(pathAt(path)),
  };

  const givingErrno =
    (/** @type {(typeof calls)[string]} */ call) =>
    (/** @type {number[]} */ ...values) => {
      try {
        return call(...values) ?? 0;
      } catch (error) {
        return errnoOf(error);
      }
    };
  return Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, givingErrno(call)]));
}
