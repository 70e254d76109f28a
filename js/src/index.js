// The module `inlay`. All work is done in a worker.
import { afterIdling, diskFolder, wholePath } from "#workers";
import { Client } from "./client.js";
import { InlayError, misuse } from "./error.js";

export { InlayError };

/**
 * @typedef {import("./types.js").Project} Project
 * @typedef {import("./types.js").Options} Options
 * @typedef {import("./types.js").AtlasOptions} AtlasOptions
 * @typedef {import("./types.js").Rule} Rule
 * @typedef {import("./types.js").Animation} Animation
 * @typedef {import("./types.js").Run} Run
 * @typedef {import("./types.js").Progress} Progress
 * @typedef {import("./types.js").Result} Result
 * @typedef {import("./types.js").Atlas} Atlas
 * @typedef {import("./types.js").Variant} Variant
 * @typedef {import("./types.js").Message} Message
 * @typedef {import("./types.js").UnpackRun} UnpackRun
 * @typedef {import("./types.js").UnpackResult} UnpackResult
 */

const RUN_KEYS = ["files", "cwd", "write", "atlas", "overrides", "signal", "onProgress"];
const UNPACK_KEYS = ["files", "cwd", "output", "force", "signal"];

/** A misplaced option must not be passed over. @param {object} run @param {string[]} keys */
function checkKeys(run, keys) {
  const unknown = Object.keys(run).find((key) => !keys.includes(key));
  if (unknown) {
    const remedy = keys === RUN_KEYS ? `. Options go in the first argument, or in "overrides"` : "";
    throw misuse(`the second argument has no "${unknown}"; it takes ${keys.join(", ")}${remedy}`);
  }
}

/** @param {string} path @param {unknown} content */
async function bytesOf(path, content) {
  if (typeof content === "string") {
    return new TextEncoder().encode(content);
  }
  if (ArrayBuffer.isView(content)) {
    // A copy, or the whole of a pooled buffer would be sent with it.
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength).slice();
  }
  if (content instanceof Blob || Object.prototype.toString.call(content) === "[object ArrayBuffer]") {
    return new Uint8Array(
      content instanceof Blob ? await content.arrayBuffer() : /** @type {ArrayBuffer} */ (content),
    );
  }
  throw misuse("its content must be a Uint8Array, an ArrayBuffer, a Blob or a string", path);
}

/** The disk's folder, or the files in memory. @param {import("./types.js").Place} place */
async function locate({ files, cwd }) {
  if (!files) {
    const folder = diskFolder(cwd);
    if (!folder) {
      throw misuse(`a browser has no disk; give the art as "files" in the second argument`);
    }
    return { cwd: folder };
  }
  /** @type {Map<string, Uint8Array>} */
  const stored = new Map();
  for (const [given, content] of files instanceof Map ? files : Object.entries(files)) {
    const parts = given.split(/[/\\]/).filter((part) => part && part !== ".");
    const path = `/${parts.join("/")}`;
    if (parts.length === 0 || parts.includes("..") || given.includes("\0") || stored.has(path)) {
      throw misuse(`each file in memory needs a path of its own, with no ".." in it`, given);
    }
    stored.set(path, await bytesOf(given, content));
  }
  return { files: stored };
}

/** @param {any} answer @returns {Message[]} */
function messagesOf(answer) {
  return answer.messages.map((/** @type {any} */ { message, ...rest }) => {
    // The caller's own objects have no lines.
    const isInObject = rest.file === "<options>" || rest.file === "<overrides>";
    return isInObject ? { severity: rest.severity, text: message } : { ...rest, text: message };
  });
}

/** @param {any} answer @param {Message[]} messages @param {string[]} [inputs] */
function throwIfFailed({ status, code }, messages, inputs) {
  if (status !== 0) {
    throw new InlayError({ status, code, messages, inputs });
  }
}

/**
 * @param {Client} client
 * @param {Project | string} project
 * @param {Run} run
 * @param {boolean} keepsWork
 * @returns {Promise<Result>}
 */
async function packWith(client, project, run, keepsWork) {
  checkKeys(run, RUN_KEYS);
  if (
    typeof project !== "string" &&
    (project === null || typeof project !== "object" || Array.isArray(project))
  ) {
    throw misuse(
      `the first argument must be options, such as { input: "sprites" }, or the path of a project file`,
    );
  }
  const atlases = [run.atlas ?? []].flat();
  if (atlases.some((name) => typeof name !== "string")) {
    throw misuse(`"atlas" must be the name of an atlas, or a list of them`);
  }
  const { cwd, files } = await locate(run);
  const writes = !files && run.write !== false;
  const path = typeof project === "string" ? project : undefined;
  const request = {
    cwd,
    path,
    project:
      typeof project === "string"
        ? undefined
        : JSON.stringify(files && !project.atlases ? { input: ".", ...project } : project),
    overrides: JSON.stringify({ ...run.overrides, watch: keepsWork }),
    atlases,
    writes: writes || undefined,
  };
  const { answer, files: outputs } = await client.call({ name: "pack", request, files }, run);
  /** @type {string[]} */
  const read = keepsWork && cwd ? [...(path ? [path] : []), ...(answer.inputs ?? [])] : [];
  const inputs = [...new Set(read.map((it) => wholePath(cwd, it)))].sort();
  const messages = messagesOf(answer);
  throwIfFailed(answer, messages, inputs);
  if (writes) {
    const committed = await client.call({ name: "commit" }, { ...run, writes });
    messages.push(...messagesOf(committed.answer));
    throwIfFailed(committed.answer, messages, inputs);
  }
  return { atlases: answer.atlases, files: Object.fromEntries(outputs), messages, inputs };
}

/**
 * @param {Client} client
 * @param {string} path
 * @param {import("./types.js").Place} place
 * @returns {Promise<import("./types.js").AtlasDescription[]>}
 */
async function describeWith(client, path, place) {
  const { cwd, files } = await locate(place);
  const { answer } = await client.call({ name: "describe", request: { cwd, path: String(path) }, files }, {});
  throwIfFailed(answer, messagesOf(answer));
  return answer.atlases;
}

/** A worker that has just been used, with the way to keep it from ending. @type {{ client: Client, keep: () => void } | undefined} */
let spare;

/** Calls run side by side, and one that follows another finds its worker ready. @template T @param {(client: Client) => Promise<T>} work */
async function withClient(work) {
  const client = spare?.client ?? new Client();
  spare?.keep();
  spare = undefined;
  try {
    return await work(client);
  } finally {
    putBack(client);
  }
}

/** @param {Client} client */
function putBack(client) {
  if (spare) {
    client.close();
    return;
  }
  const keep = afterIdling(() => {
    spare = undefined;
    client.close();
  });
  spare = { client, keep };
}

/**
 * Packs one atlas or several. It rejects with an InlayError, and files on disk are then as they were.
 * @param {Project | string} project Options named as in a project file, or the path of such a file.
 * @param {Run} [run]
 * @returns {Promise<Result>}
 */
export function pack(project, run = {}) {
  return withClient((client) => packWith(client, project, run, false));
}

/**
 * Turns an atlas, ours or another tool's, back into sprites and a project file.
 * @param {string | string[]} data The path of its data file, or of one for each page.
 * @param {UnpackRun} [run]
 * @returns {Promise<UnpackResult>}
 */
export function unpack(data, run = {}) {
  return withClient(async (client) => {
    checkKeys(run, UNPACK_KEYS);
    const paths = [data].flat();
    if (paths.length === 0 || paths.some((path) => typeof path !== "string")) {
      throw misuse("the first argument must be the path of an atlas's data file, or a list of them");
    }
    if (typeof (run.output ?? "") !== "string") {
      throw misuse(`"output" must be a folder's path, as a string`);
    }
    const { cwd, files } = await locate(run);
    const output = run.output ?? paths[0].replace(/^.*[/\\]/, "").replace(/(?<=.)\.[^.]*$/, "");
    const request = { cwd, paths, output, force: run.force || undefined };
    const { answer, files: outputs } = await client.call(
      { name: "unpack", request, files },
      { signal: run.signal, writes: !files },
    );
    const messages = messagesOf(answer);
    throwIfFailed(answer, messages);
    return {
      folder: output,
      sprites: answer.sprites,
      animations: answer.animations,
      files: Object.fromEntries(outputs),
      messages,
    };
  });
}

/**
 * For packing the same art again and again. It keeps decoded pictures and compressed pages, so a later call
 * redoes only what changed. Calls take turns. While idle, it does not keep a process alive.
 */
export function createPacker() {
  const client = new Client();
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @template T @param {() => Promise<T>} work */
  function inTurn(work) {
    const result = queue.then(work);
    queue = result.catch(() => {});
    return result;
  }
  return {
    /** As `pack`, and the result lists its inputs. @param {Project | string} project @param {Run} [run] */
    pack: (project, run = {}) => inTurn(() => packWith(client, project, run, true)),
    /** The atlases of a project file. No art is read. @param {string} path @param {import("./types.js").Place} [place] */
    describe: (path, place = {}) => inTurn(() => describeWith(client, path, place)),
    /** Gives its memory back, once earlier calls have ended. */
    close: () => inTurn(() => client.close()),
  };
}
