// One thread's instance of the WebAssembly module. host/wasm/imports.h says what each import does.

/** As cmake/wasm.cmake links it, in pages of 64 KiB. */
const PAGES = { initial: 512, maximum: 65536 };

/** The numbers of errno.h in WebAssembly's C library. */
export const ERRNO = /** @type {Record<string, number>} */ ({
  EACCES: 2, EAGAIN: 6, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31,
  ELOOP: 32, EMFILE: 33, EMLINK: 34, ENAMETOOLONG: 37, ENFILE: 41, ENOENT: 44, ENOMEM: 48, ENOSPC: 51, ENOSYS: 52,
  ENOTDIR: 54, ENOTEMPTY: 55, ENXIO: 60, EPERM: 63, EPIPE: 64, EROFS: 69, ESPIPE: 70, EXDEV: 75,
}); // prettier-ignore

/** The values of inlay_status that JavaScript gives. */
export const STATUS = { OK: 0, USAGE: 2, BAD_INPUT: 4, NO_CODEC: 5, NO_MEMORY: 7, CANCELLED: 8 };

export const OUT_OF_MEMORY =
  "out of memory, of which WebAssembly has at most 4 GB; use the native inlay, or pack fewer sprites at once";

/** @typedef {Record<string, (...numbers: any[]) => any>} Functions */

/**
 * What differs between Node and a browser.
 * @typedef {object} Platform
 * @property {(instance: Instance) => Functions} imports Those that it lacks give ENOSYS.
 * @property {(start: number) => number} startThread Gives the thread's number, or a negative one.
 * @property {(stream: number, bytes: Uint8Array) => number} write To standard output or error; gives an errno value.
 * @property {() => WebAssembly.Module} loadCodecs The module's second part.
 * @property {(bytes: Uint8Array) => void} fillRandom
 * @property {() => number} steadyMilliseconds The same clock on every thread.
 */

/** @param {boolean} shared */
export function createMemory(shared) {
  return new WebAssembly.Memory({ ...PAGES, shared });
}

/** How each part of the module imports its memory: the kind, the flags "shared, with a maximum", and PAGES. */
const MEMORY_IMPORT = [2, 3, 0x80, 4, 0x80, 0x80, 4];

/**
 * Where shared memory is not allowed, the same code runs on one thread in plain memory, in which atomic
 * instructions work too. Only a flag must say so, which spares every download a second build.
 * @param {Uint8Array<ArrayBuffer>} file It is changed in place.
 * @param {boolean} shared
 */
export function forMemory(file, shared) {
  if (!shared) {
    file[file.findIndex((_, at) => MEMORY_IMPORT.every((byte, i) => file[at + i] === byte)) + 1] = 1;
  }
  return file;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Instance {
  /**
   * @param {WebAssembly.Module} module
   * @param {WebAssembly.Memory} memory
   * @param {Platform} platform
   */
  constructor(module, memory, platform) {
    this.memory = memory;
    this.platform = platform;
    this.bytes = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
    const orRefusal = (/** @type {Functions} */ functions) =>
      new Proxy(functions, { get: (_, name) => functions[String(name)] ?? (() => ERRNO.ENOSYS) });
    /** @type {Functions} */
    this.exports = /** @type {Functions} */ (
      new WebAssembly.Instance(module, {
        env: { memory },
        host: orRefusal(platform.imports(this)),
        wasi: { "thread-spawn": platform.startThread },
        wasi_snapshot_preview1: orRefusal(this.#forLibrary()),
        placeholder: new Proxy({}, { get: (_, slot) => this.#loadsCodecsFor(Number(slot)) }),
      }).exports
    );
  }

  /** Rare codecs are a module of their own, which puts its functions in these slots of the table. @param {number} slot */
  #loadsCodecsFor(slot) {
    return (/** @type {unknown[]} */ ...values) => {
      new WebAssembly.Instance(this.platform.loadCodecs(), { primary: this.exports });
      const table = Object.values(/** @type {object} */ (this.exports)).find(
        (it) => it instanceof WebAssembly.Table,
      );
      return table?.get(slot)(...values);
    };
  }

  /** The system calls that the C library makes for us. @returns {Functions} */
  #forLibrary() {
    return {
      clock_time_get: (clock, _precision, result) => {
        const milliseconds = clock === 0 ? Date.now() : this.platform.steadyMilliseconds();
        this.dataAt(result, 8).setBigInt64(
          result >>> 0,
          BigInt(Math.round(milliseconds * 1000)) * 1000n,
          true,
        );
        return 0;
      },
      random_get: (address, size) => {
        const random = new Uint8Array(size);
        this.platform.fillRandom(random);
        this.at(address, size).set(random);
        return 0;
      },
      fd_write: (stream, parts, count, written) => {
        let total = 0;
        for (const part of this.parts(parts, count)) {
          const error = this.platform.write(stream, part);
          if (error) {
            return error;
          }
          total += part.length;
        }
        this.setWord(written, total);
        return 0;
      },
      fd_prestat_get: () => ERRNO.EBADF, // it is given no folders
      environ_sizes_get: (count, size) => {
        this.setWord(count, 0);
        this.setWord(size, 0);
        return 0;
      },
      sched_yield: () => 0,
    };
  }

  /** Any thread may have grown the memory, and views of it then end too soon, or are empty. @param {number} end */
  #reach(end) {
    if (end > this.bytes.length) {
      this.bytes = new Uint8Array(this.memory.buffer);
      this.view = new DataView(this.memory.buffer);
    }
  }

  /** Bytes in place. An address over 2 GB arrives negative. @param {number} address @param {number} size */
  at(address, size) {
    const end = (address >>> 0) + (size >>> 0);
    this.#reach(end);
    return this.bytes.subarray(address >>> 0, end);
  }

  /** A view of all memory that reaches these bytes. @param {number} address @param {number} size */
  dataAt(address, size) {
    this.#reach((address >>> 0) + size);
    return this.view;
  }

  /** @param {number} address */
  word(address) {
    return this.dataAt(address, 4).getUint32(address >>> 0, true);
  }

  /** @param {number} address @param {number} value */
  setWord(address, value) {
    this.dataAt(address, 4).setUint32(address >>> 0, value, true);
  }

  /** The bytes of an array of pointers and sizes, in place. @param {number} address @param {number} count */
  parts(address, count) {
    return Array.from({ length: count }, (_, i) =>
      this.at(this.word(address + 8 * i), this.word(address + 8 * i + 4)),
    );
  }

  /** The bytes of a C string, in place. @param {number} address */
  textBytes(address) {
    this.#reach((address >>> 0) + 1);
    let end = this.bytes.indexOf(0, address >>> 0);
    if (end < 0) {
      this.#reach(Infinity);
      end = this.bytes.indexOf(0, address >>> 0);
    }
    return this.bytes.subarray(address >>> 0, end);
  }

  /** Browsers do not decode shared memory, hence the copy. @param {number} address */
  text(address) {
    return decoder.decode(this.textBytes(address).slice());
  }

  /** Copies into memory from malloc, with a zero after it. Gives 0 if there is no room. @param {string | Uint8Array} content */
  copyIn(content) {
    const bytes = typeof content === "string" ? encoder.encode(content) : content;
    const address = bytes.length < 2 ** 31 ? this.exports.malloc(bytes.length + 1) >>> 0 : 0;
    if (address) {
      const room = this.at(address, bytes.length + 1);
      room.set(bytes);
      room[bytes.length] = 0;
    }
    return address;
  }

  /** As snprintf. @param {number} address @param {number} capacity @param {string} text */
  setText(address, capacity, text) {
    const bytes = new Uint8Array(capacity);
    encoder.encodeInto(text, bytes.subarray(0, capacity - 1));
    this.at(address, capacity).set(bytes);
  }

  /** Runs the thread that pthread_create asked for. None of ours ends. @param {number} number @param {number} start */
  runThread(number, start) {
    try {
      this.exports.wasi_thread_start(number, start);
    } finally {
      this.exports.threads_note_crash();
    }
  }

  /** What to tell the user when a call has thrown. The instance is of no further use. @param {unknown} error */
  explainCrash(error) {
    return this.exports.memory_has_run_out()
      ? {
          code: "NO_MEMORY",
          text: OUT_OF_MEMORY,
        }
      : {
          code: "CRASHED",
          text: `inlay has failed, which is a fault of its own or of its installation: ${error instanceof Error ? error.stack : error}`,
        };
  }
}
