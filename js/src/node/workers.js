// What the module `inlay` needs on the caller's thread, in Node. browser/workers.js has the same names.
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";

const IDLE_MILLISECONDS = 5000;

/**
 * @param {(reply: unknown) => void} onReply
 * @param {(error: unknown) => void} onError
 * @returns {import("../client.js").WorkerLink}
 */
export function openWorker(onReply, onError) {
  const worker = new Worker(new URL("../../dist/thread.cjs", import.meta.url), {
    workerData: { role: "session" },
    execArgv: [],
    trackUnmanagedFds: false,
  });
  worker.on("message", onReply).on("error", onError);
  return {
    post: (call) => worker.postMessage(call),
    setBusy: (isBusy) => (isBusy ? worker.ref() : worker.unref()),
    end: () => worker.terminate(),
  };
}

/** Gives the way to call it off. @param {() => void} action */
export function afterIdling(action) {
  const timer = setTimeout(action, IDLE_MILLISECONDS).unref();
  return () => clearTimeout(timer);
}

/** @param {string | URL} [cwd] @returns {string | undefined} */
export const diskFolder = (cwd = "") => path.resolve(cwd instanceof URL ? fileURLToPath(cwd) : cwd);

/** @param {string | undefined} folder @param {string} file */
export const wholePath = (folder, file) => path.resolve(folder ?? "", file);
