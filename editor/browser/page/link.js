// Calls to the worker. If it dies, another is started, the project is opened again, and the calls that had
// no reply are repeated.
/** @import {Failure, Keeping, Reply} from "../types.js" */
import { Refusal } from "../../web/widgets/refusals.js";
import { reasonOf } from "../../web/widgets/words.js";
import { download, randomId, SITE } from "./site.js";

/** A call that has been in hand at this many deaths is taken for their cause. */
const MOST_DEATHS = 2;

/** @type {Failure} */
const DIED = {
  code: "CRASHED",
  message:
    "inlay stopped twice at this, perhaps for lack of memory. What you did before it is kept. Try with fewer sprites",
};

/** @typedef {{name: string, values: unknown, deaths: number, settle: (reply: Partial<Reply>) => void}} Call */

/** @typedef {(name: string, values?: unknown) => Promise<any>} Caller */

export const link = {
  /** Of the open project. @type {Keeping | null} */
  keeping: null,
  /** Each is told after every reply. The revision is null if no worker can be started. @type {((revision: number | null) => void)[]} */
  listeners: [],
  /** Brings a new worker to where the last one was. @type {(call: Caller) => Promise<void>} */
  restore: async () => {},
};

/** Of the WebAssembly files. A worker from a blob has no folder of its own. */
const addresses = Object.fromEntries(
  /** @type {const} */ (["codecs", "resvg"]).map((name) => [name, new URL(ASSETS[name], location.href).href]),
);

/** @type {Map<number, Call>} */
const calls = new Map();
let lastNumber = 0;
/** @type {Promise<Worker> | undefined} */
let ready;
/** @type {Promise<string[]> | undefined} */
let sources;

/** @param {Worker} worker @param {Call} call */
function post(worker, call) {
  calls.set(++lastNumber, call);
  worker.postMessage({ number: lastNumber, name: call.name, values: call.values });
}

/** @param {Worker | Promise<Worker>} worker @param {string} name @param {unknown} values @param {number} [deaths] */
const callOn = (worker, name, values, deaths = 0) =>
  new Promise((resolve, reject) => {
    /** @type {Call["settle"]} */
    const settle = ({ result, failure }) => (failure ? reject(new Refusal(failure)) : resolve(result));
    send(worker, { name, values, deaths, settle });
  });

/** @param {Worker | Promise<Worker>} worker @param {Call} call */
function send(worker, call) {
  Promise.resolve(worker)
    .then((it) => (dead.has(it) ? send(/** @type {Promise<Worker>} */ (ready), call) : post(it, call)))
    .catch((error) => call.settle({ failure: { code: "OFFLINE", message: reasonOf(error) } }));
}

/** @type {WeakSet<Worker>} */
const dead = new WeakSet();

/** @param {Worker} worker @param {boolean} wasReady @param {Reply} [lastReply] */
function bury(worker, wasReady, lastReply) {
  if (dead.has(worker)) {
    return;
  }
  dead.add(worker);
  worker.terminate();
  const waiting = [...calls];
  calls.clear();
  const next = wasReady ? (ready = startWorker()) : null;
  for (const [number, call] of waiting) {
    call.deaths += Number(!lastReply || lastReply.number === number);
    if (next && call.deaths < MOST_DEATHS) {
      send(next, call);
    } else {
      call.settle({ failure: lastReply?.failure ?? DIED });
    }
  }
  // The new core counts its revisions afresh.
  next?.then(
    () => link.listeners.forEach((hear) => hear(Infinity)),
    () => link.listeners.forEach((hear) => hear(null)),
  );
}

/** A worker from a blob is held to the page's content security policy. One from an address would have none. */
async function startWorker() {
  sources ??= Promise.all([download("worker"), download("inlay")]).then(([script, wasm]) =>
    [new Blob([script], { type: "text/javascript" }), wasm].map((blob) => URL.createObjectURL(blob)),
  );
  const [script, inlay] = await sources;
  const worker = new Worker(script);
  let isReady = false;
  worker.onerror = (event) => {
    event.preventDefault();
    bury(worker, isReady);
  };
  worker.onmessage = (/** @type {MessageEvent<Reply>} */ { data }) => {
    if (data.hasCrashed || dead.has(worker)) {
      return bury(worker, isReady, data);
    }
    link.keeping = data.keeping ?? link.keeping;
    calls.get(data.number)?.settle(data);
    calls.delete(data.number);
    link.listeners.forEach((hear) => isReady && hear(data.revision));
  };
  const lock = `inlay's worker ${randomId()}`;
  await callOn(worker, "start", { site: SITE, addresses: { ...addresses, inlay }, lock });
  navigator.locks?.request(lock, () => bury(worker, isReady)).catch(() => {});
  await link.restore((name, values) =>
    dead.has(worker) ? Promise.reject(new Refusal(DIED)) : callOn(worker, name, values),
  );
  isReady = true;
  return worker;
}

/** @type {Caller} */
export const call = (name, values) => callOn((ready ??= startWorker()), name, values);

/** From now on the worker loads that file from memory. @param {string} name @param {Blob} blob */
export function holdInMemory(name, blob) {
  addresses[name] = URL.createObjectURL(blob);
  return ready && call("useAddresses", addresses);
}
