// What an instance needs from Node, on any thread.
// This folder, but for workers.js, is bundled as CommonJS, which starts sooner and can load a module on need.
import fs from "node:fs";
import { createMemory, forMemory } from "../runtime/instance.js";
import { svgImports } from "../runtime/svg.js";
import { call, openLine } from "./calls.js";
import { diskImports, errnoOf, pause } from "./disk.js";

/**
 * What all the threads of one program have in common.
 * @typedef {object} Shared
 * @property {WebAssembly.Module} module
 * @property {WebAssembly.Memory} memory
 * @property {Int32Array} [threadCount] In shared memory; without it there is one thread.
 *
 * @typedef {import("./calls.js").Line} Line
 * @typedef {import("../runtime/instance.js").Instance} Instance
 * @typedef {import("../runtime/instance.js").Functions} Functions
 */

const canShare = typeof SharedArrayBuffer === "function";

/** @param {string} name */
const compile = (name) =>
  new WebAssembly.Module(forMemory(fs.readFileSync(`${__dirname}/../wasm/${name}.wasm`), canShare));

/** @returns {Shared} */
export function load() {
  const threadCount = canShare ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
  return { module: compile("inlay"), memory: createMemory(canShare), threadCount };
}

/**
 * Runs thread.js in a role.
 * @param {{ role: string, line?: Line } & Record<string, unknown>} workerData
 */
export function startWorker(workerData) {
  const { Worker } = require("node:worker_threads");
  return new Worker(`${__dirname}/thread.cjs`, {
    workerData,
    transferList: workerData.line ? [workerData.line.port] : [],
    execArgv: [],
    trackUnmanagedFds: false,
    // It writes to the descriptors itself, and so the parent need not open its streams.
    stdout: true,
    stderr: true,
  });
}

/** As a native program does when its reader has gone. Only the main thread can. */
export function endByBrokenPipe() {
  if (process.platform !== "win32") {
    // Node ignores this signal, until a listener has come and gone.
    process.on("SIGPIPE", () => {}).removeAllListeners("SIGPIPE");
    process.kill(process.pid, "SIGPIPE");
  }
}

/** @param {number} stream @param {Uint8Array} bytes @param {() => void} onBrokenPipe */
function write(stream, bytes, onBrokenPipe) {
  for (let done = 0; done < bytes.length;) {
    try {
      done += fs.writeSync(stream, bytes, done);
    } catch (/** @type {any} */ error) {
      if (error.code === "EPIPE") {
        onBrokenPipe();
      }
      if (error.code !== "EAGAIN") {
        return errnoOf(error);
      }
      pause(1); // whoever else has the pipe made it so
    }
  }
  return 0;
}

/** @param {number} id */
function isRunning(id) {
  try {
    return process.kill(id, 0);
  } catch (/** @type {any} */ error) {
    return error.code !== "ESRCH";
  }
}

// Containers number their processes apart.
function machineName() {
  const numbering = fs.existsSync("/proc/self/ns/pid") ? fs.readlinkSync("/proc/self/ns/pid") : "";
  return `${require("node:os").hostname()} ${numbering}`;
}

function stateFolder() {
  const { XDG_STATE_HOME, LOCALAPPDATA, HOME } = process.env;
  const usual = process.platform === "darwin" ? "Library/Application Support" : ".local/state";
  const folders = [XDG_STATE_HOME, process.platform === "win32" ? LOCALAPPDATA : HOME && `${HOME}/${usual}`];
  return folders.find((folder) => folder && require("node:path").isAbsolute(folder));
}

/** @param {Instance} instance @param {Shared} shared @returns {Functions} */
function systemImports(instance, shared) {
  /** @type {Map<string | undefined, number>} */
  const values = new Map([[undefined, 0]]);
  /** @type {string | undefined} */
  let machine;
  return {
    is_windows: () => process.platform === "win32",
    core_count: () => (shared.threadCount ? require("node:os").availableParallelism() : 1),
    random_number: () => Math.random() * 2 ** 32,
    process_id: () => process.pid,
    process_is_running: isRunning,
    machine_name: () => instance.copyIn((machine ??= machineName())),
    variable(name) {
      const value = process.env[instance.text(name)];
      if (value !== undefined && !values.has(value)) {
        values.set(value, instance.copyIn(value));
      }
      return values.get(value);
    },
    state_folder() {
      const folder = stateFolder();
      return folder ? instance.copyIn(folder) : 0;
    },
    errors_go_to_terminal: () => fs.fstatSync(2).isCharacterDevice() && require("node:tty").isatty(2),
    pause,
    hold_interrupts() {},
  };
}

// resvg can only be started by awaiting it, so it has a thread of its own.
function svgThroughThread() {
  /** @type {Line | undefined} */
  let line;
  return (/** @type {import("../runtime/svg.js").SvgRequest} */ request) => {
    if (!line) {
      const ends = openLine();
      line = ends[0];
      startWorker({ role: "svg", line: ends[1] }).unref();
    }
    return call(line, "render", [request]);
  };
}

/**
 * @param {Shared} shared
 * @param {object} own What differs between threads.
 * @param {(instance: Instance) => Functions} [own.imports]
 * @param {() => Line} [own.lineForThread] For a new thread to call the main one by.
 * @param {() => void} [own.onBrokenPipe]
 * @returns {import("../runtime/instance.js").Platform}
 */
export function nodePlatform(shared, { imports, lineForThread, onBrokenPipe = endByBrokenPipe }) {
  const { threadCount } = shared;
  return {
    imports: (instance) => ({
      ...diskImports(instance),
      ...systemImports(instance, shared),
      ...svgImports(instance, svgThroughThread()),
      ...imports?.(instance),
    }),
    startThread(start) {
      if (!threadCount) {
        return -1;
      }
      const number = Atomics.add(threadCount, 0, 1) + 1;
      const worker = startWorker({ role: "thread", shared, number, start, line: lineForThread?.() });
      worker.on("error", () => {}); // whoever waits for its work reports it
      worker.unref();
      return number;
    },
    write: (stream, bytes) => write(stream, bytes, onBrokenPipe),
    loadCodecs: () => compile("codecs"),
    fillRandom: (bytes) => void require("node:crypto").randomFillSync(bytes),
    steadyMilliseconds: () => Number(process.hrtime.bigint()) / 1e6,
  };
}
