// The worker: takes the page's calls, and gives each its turn.
/** @import {CoreRequest, Reply} from "../types.js" */
import { Crash, jsonOf } from "./core.js";
import { causeOf, Refused } from "./failure.js";
import { Host, isChange } from "./host.js";
import { readZip } from "./zip.js";

/** @type {Host} */
let host;
/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let hasCrashed = false;
/** One that is suspect every time must not keep stopping long work. @type {Set<string>} */
let lastSuspects = new Set();

/**
 * @template T
 * @param {() => Promise<T>} work
 * @param {boolean} [isUrgent] work that can be asked for again makes way for it
 */
function inTurn(work, isUrgent = true) {
  host.waitingChanges += Number(isUrgent);
  const result = queue.then(() => {
    host.waitingChanges -= Number(isUrgent);
    // After a crash the page starts another worker, and repeats its calls there.
    return hasCrashed ? new Promise(() => {}) : work();
  });
  queue = result.catch((error) => (hasCrashed ||= error instanceof Crash));
  return /** @type {Promise<T>} */ (result);
}

/** The page learns of this worker's end when the lock comes free. @param {string} name */
const holdForLife = (name) =>
  new Promise((held) => navigator.locks?.request(name, () => new Promise(() => held(true))) ?? held(false));

/** @type {Record<string, (values: any) => unknown>} */
const calls = {
  async start({ site, addresses, lock }) {
    host = new Host(site, addresses);
    await Promise.all([inTurn(() => host.start()), holdForLife(lock)]);
  },
  useAddresses: (addresses) => void Object.assign(host.addresses, addresses),
  open: (which) => inTurn(() => host.open(which)),
  request(/** @type {CoreRequest} */ request) {
    if (request.path === "cancel") {
      host.cancelledJob = JSON.parse(String(request.body)).job;
      return { status: 200, type: "application/json", body: new TextEncoder().encode("{}") };
    }
    return inTurn(() => host.ask(request), isChange(request));
  },
  async bitmap({ id, w, h, query }) {
    const answer = await inTurn(() => host.ask({ method: "GET", path: `pixels/${id}`, query }), false);
    if (answer.status !== 200) {
      const { code, message } = jsonOf(answer).error;
      throw new Refused(code, message);
    }
    const pixels = new ImageData(new Uint8ClampedArray(answer.body.buffer), w, h);
    return createImageBitmap(pixels, { premultiplyAlpha: "premultiply", colorSpaceConversion: "none" });
  },
  async look() {
    const { project } = host;
    const began = performance.now();
    const suspects = await project.findSuspects();
    const milliseconds = performance.now() - began;
    const isNews = suspects.some((path) => !lastSuspects.has(path));
    lastSuspects = new Set(suspects);
    await inTurn(async () => project === host.project && host.look(suspects), isNews);
    return milliseconds;
  },
  saveAgain: ({ keepsOwn }) => inTurn(() => host.saveAgain(keepsOwn)),
  zipProject: () => inTurn(() => host.zipProject()),
  unzip: ({ file, language }) => inTurn(() => readZip(file, host.isImage, language)),
};

onmessage = async ({ data: { number, name, values } }) => {
  /** @type {Partial<Reply>} */
  let outcome;
  try {
    outcome = { result: await calls[name](values) };
  } catch (error) {
    const { code, details } = error instanceof Refused ? error : new Refused("FAILED", "");
    outcome = { failure: { code, message: causeOf(error), details }, hasCrashed: error instanceof Crash };
  }
  const { project, core } = host;
  const reply = {
    number,
    ...outcome,
    revision: core?.revision ?? 0,
    keeping: project.record.id ? project.keeping : null,
  };
  const { body } = /** @type {{body?: Uint8Array<ArrayBuffer>}} */ (outcome.result ?? {});
  const bitmaps = outcome.result instanceof ImageBitmap ? [outcome.result] : [];
  postMessage(reply, { transfer: body ? [body.buffer] : bitmaps });
};
