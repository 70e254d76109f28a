// A browser's worker for `pack` and `unpack`, or one of its threads. Its first message says which.
import { createMemory, Instance } from "../runtime/instance.js";
import { Session } from "../runtime/session.js";
import { browserPlatform, canShare, compile, isSvgName, loadSvg } from "./platform.js";

const MOST_THREADS = 8;

/** @typedef {import("./platform.js").Addresses} Addresses */

/** A worker cannot start while its parent is busy, so threads are readied first. @param {object} setup @returns {Promise<Worker>} */
function readyThread(setup) {
  const worker = new Worker(location.href, { type: "module" });
  worker.postMessage({ role: "thread", ...setup });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.failure ? reject(new Error(data.failure)) : resolve(worker));
    worker.onerror = () => reject(new Error("a thread cannot be started"));
  });
}

/** A thread never returns to its event loop, so whether it can draw SVG is settled here. @param {Addresses} addresses @param {WebAssembly.Module} module @param {boolean} drawsSvg */
async function openSession(addresses, module, drawsSvg) {
  const memory = createMemory(canShare);
  const coreCount = canShare ? Math.min(navigator.hardwareConcurrency, MOST_THREADS) : 1;
  const idle = Array.from({ length: coreCount - 1 }, () =>
    readyThread({ addresses, module, memory, drawsSvg }),
  );
  const [threads] = await Promise.all([Promise.all(idle), drawsSvg && loadSvg(addresses)]);
  let started = 0;
  const session = new Session((reply, transfer) => postMessage(reply, { transfer }));
  const imports = (/** @type {Instance} */ it) => session.imports(it);
  const startThread = (/** @type {number} */ start) => {
    threads[started]?.postMessage({ number: started + 1, start });
    return started < threads.length ? ++started : -1;
  };
  const instance = new Instance(
    module,
    memory,
    browserPlatform({ addresses, imports, coreCount, startThread }),
  );
  instance.exports._initialize();
  instance.exports.threads_start_all(threads.length);
  return {
    drawsSvg,
    serve: (/** @type {import("../runtime/session.js").Call} */ call) => session.serve(instance, call),
    close: () => threads.forEach((thread) => thread.terminate()),
  };
}

/** Each gives what takes the later messages. @type {Record<string, (setup: any) => Promise<(message: any) => unknown>>} */
const roles = {
  async session({ addresses }) {
    const module = await compile(addresses.inlay);
    /** @type {Awaited<ReturnType<typeof openSession>> | undefined} */
    let session;
    return async (call) => {
      const drawsSvg = [...(call.files?.keys() ?? [])].some(isSvgName);
      if (!session || (drawsSvg && !session.drawsSvg)) {
        session?.close();
        session = await openSession(addresses, module, drawsSvg);
      }
      session.serve(call);
    };
  },
  async thread({ addresses, module, memory, drawsSvg }) {
    if (drawsSvg) {
      await loadSvg(addresses);
    }
    const instance = new Instance(module, memory, browserPlatform({ addresses }));
    postMessage({});
    return ({ number, start }) => instance.runThread(number, start);
  },
};

/** @type {Promise<(message: any) => unknown> | undefined} */
let receiver;
onmessage = ({ data }) => {
  const done = receiver ? receiver.then((receive) => receive(data)) : (receiver = roles[data.role](data));
  done.catch((error) => postMessage({ failure: error.message }));
};
