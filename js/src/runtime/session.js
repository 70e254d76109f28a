// The worker's side of `pack` and `unpack`, over js/binding/session.c.
import { ERRNO, OUT_OF_MEMORY, STATUS } from "./instance.js";

/**
 * @typedef {object} Call
 * @property {"pack" | "commit" | "describe" | "unpack"} name
 * @property {object} [request]
 * @property {Map<string, Uint8Array>} [files] All the files in memory, by paths that start with a slash.
 * @property {Int32Array} [abortFlag] In shared memory.
 * @property {boolean} [wantsProgress]
 *
 * @typedef {{ progress: import("../types.js").Progress } | { answer: any, files: Map<string, Uint8Array> }} Reply
 */

const PROGRESS_MILLISECONDS = 50;

const NO_MEMORY = {
  status: STATUS.NO_MEMORY,
  code: "NO_MEMORY",
  messages: [
    {
      severity: "error",
      message: OUT_OF_MEMORY,
    },
  ],
};

/**
 * A file and the folders above it. Those end in a slash, since a later call may give a file of the same name.
 * @param {string} path
 */
const withFolders = (path) => [
  path,
  ...[...path.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index + 1)),
];

export class Session {
  /** @type {Call} */
  #call = { name: "pack" };
  /** @type {Map<string, Uint8Array>} */
  #outputs = new Map();
  /** The files and folders in memory. @type {Set<string>} */
  #stored = new Set();
  #told = { stage: "", time: 0 };

  /** @param {(reply: Reply, moved?: ArrayBuffer[]) => void} post */
  constructor(post) {
    this.post = post;
  }

  /** @param {import("./instance.js").Instance} instance @returns {import("./instance.js").Functions} */
  imports(instance) {
    return {
      progress: (stage, done, total) => this.#tell(instance.text(stage), done, total),
      take_file: (path, data, size) =>
        this.#outputs.set(instance.text(path), instance.at(data, size).slice()),
    };
  }

  /** @param {string} stage @param {number} done @param {number} total */
  #tell(stage, done, total) {
    const { wantsProgress, abortFlag } = this.#call;
    const time = Date.now();
    if (wantsProgress && (stage !== this.#told.stage || time - this.#told.time >= PROGRESS_MILLISECONDS)) {
      this.#told = { stage, time };
      this.post({ progress: /** @type {import("../types.js").Progress} */ ({ stage, done, total }) });
    }
    return !abortFlag || Atomics.load(abortFlag, 0) === 0;
  }

  /**
   * Makes these the only files in memory. Gives the answer if that fails.
   * @param {import("./instance.js").Instance} instance
   * @param {Map<string, Uint8Array>} files
   */
  #store(instance, files) {
    const { exports } = instance;
    const wanted = new Set([...files.keys()].flatMap(withFolders));
    for (const path of [...this.#stored]
      .filter((it) => !wanted.has(it))
      .sort()
      .reverse()) {
      const name = instance.copyIn(path.replace(/\/$/, ""));
      exports.session_remove_file(name);
      exports.free(name);
    }
    this.#stored = wanted;
    for (const [path, bytes] of files) {
      const [name, data] = [instance.copyIn(path), instance.copyIn(bytes)];
      const error = name && data ? exports.session_put_file(name, data, bytes.length) : ERRNO.ENOMEM;
      exports.free(name);
      exports.free(data);
      if (error) {
        const message = "it is given both as a file and as a folder; rename one";
        const clash = {
          status: STATUS.USAGE,
          code: "USAGE",
          messages: [{ severity: "error", file: path.slice(1), message }],
        };
        return error === ERRNO.ENOMEM ? NO_MEMORY : clash;
      }
    }
    return undefined;
  }

  /** @param {import("./instance.js").Instance} instance @param {Call} call */
  #ask(instance, { name, request }) {
    const text = instance.copyIn(JSON.stringify(request ?? {}));
    const answer = text && instance.exports[`session_${name}`](text);
    instance.exports.free(text);
    return answer ? JSON.parse(instance.text(answer)) : NO_MEMORY;
  }

  /** @param {import("./instance.js").Instance} instance @param {Call} call */
  serve(instance, call) {
    const files = (this.#outputs = new Map());
    this.#call = call;
    this.#told.stage = "";
    let answer;
    try {
      answer = (call.files && this.#store(instance, call.files)) ?? this.#ask(instance, call);
    } catch (error) {
      const { code, text } = instance.explainCrash(error);
      answer = {
        status: STATUS.BAD_INPUT,
        code,
        messages: [{ severity: "error", message: text }],
        isBroken: true,
      };
    }
    if (call.files && call.name === "unpack") {
      [...files.keys()].flatMap((path) => withFolders(`/${path}`)).forEach((path) => this.#stored.add(path));
    }
    this.post(
      { answer, files },
      [...files.values()].map((bytes) => bytes.buffer),
    );
  }
}
