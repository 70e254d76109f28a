// What the module `inlay` needs on the caller's thread, in a browser. node/workers.js has the same names.

const IDLE_MILLISECONDS = 5000;

// Bundlers find what to copy only in these very forms.
const startWorker = () =>
  new Worker(new URL("../../dist/browser-worker.js", import.meta.url), { type: "module" });
const addresses = () => ({
  inlay: new URL("../../wasm/inlay.wasm", import.meta.url).href,
  codecs: new URL("../../wasm/codecs.wasm", import.meta.url).href,
  resvg: new URL("../../wasm/resvg.wasm", import.meta.url).href,
});

/**
 * @param {(reply: unknown) => void} onReply
 * @param {(error: unknown) => void} onError
 * @returns {import("../client.js").WorkerLink}
 */
export function openWorker(onReply, onError) {
  const worker = startWorker();
  worker.onmessage = ({ data }) => (data.failure ? onError(new Error(data.failure)) : onReply(data));
  worker.onerror = (event) =>
    onError(new Error(event.message || "inlay's worker, dist/browser-worker.js, cannot be loaded"));
  worker.postMessage({ role: "session", addresses: addresses() });
  return { post: (call) => worker.postMessage(call), setBusy() {}, end: () => worker.terminate() };
}

/** Gives the way to call it off. @param {() => void} action */
export function afterIdling(action) {
  const timer = setTimeout(action, IDLE_MILLISECONDS);
  return () => clearTimeout(timer);
}

/** @type {(cwd?: string | URL) => string | undefined} */
export const diskFolder = () => undefined;

/** @param {string | undefined} _folder @param {string} file */
export const wholePath = (_folder, file) => file;
