// The caller's side of a worker that runs runtime/session.js.
import { openWorker } from "#workers";

/**
 * @typedef {object} WorkerLink
 * @property {(call: import("./runtime/session.js").Call) => void} post
 * @property {(isBusy: boolean) => void} setBusy Only a busy worker keeps a process alive.
 * @property {() => unknown} end
 *
 * @typedef {{ answer: any, files: Map<string, Uint8Array<ArrayBuffer>> }} Outcome
 */

/** It starts its worker on need, and again if that has ended. It takes one call at a time. */
export class Client {
  /** @type {WorkerLink | undefined} */
  #link;
  /** @type {{ onReply(reply: any): void, onError(error: unknown): void } | undefined} */
  #listener;

  /**
   * Without shared memory, a signal can stop work only by ending the worker, so a call that writes runs on.
   * @param {import("./runtime/session.js").Call} call
   * @param {Pick<import("./types.js").Run, "signal" | "onProgress"> & { writes?: boolean }} watchers
   * @returns {Promise<Outcome>}
   */
  async call(call, { signal, onProgress, writes }) {
    signal?.throwIfAborted();
    const canShare = typeof SharedArrayBuffer === "function" && globalThis.crossOriginIsolated !== false;
    const abortFlag = canShare ? new Int32Array(new SharedArrayBuffer(4)) : undefined;
    const link = (this.#link ??= this.#open());
    /** @type {unknown[]} */
    const reasons = [];
    const stop = (/** @type {unknown} */ reason) => {
      reasons.push(reason);
      if (abortFlag) {
        Atomics.store(abortFlag, 0, 1);
      } else if (!writes) {
        this.#fail(reason);
      }
    };
    const onAbort = () => stop(signal?.reason);
    signal?.addEventListener("abort", onAbort);
    link.setBusy(true);
    try {
      /** @type {Outcome} */
      const outcome = await new Promise((resolve, reject) => {
        const tell = (/** @type {import("./types.js").Progress} */ progress) => {
          try {
            return reasons.length || onProgress?.(progress);
          } catch (error) {
            return stop(error);
          }
        };
        this.#listener = {
          onReply: (reply) => (reply.progress ? tell(reply.progress) : resolve(reply)),
          onError: reject,
        };
        link.post({ ...call, abortFlag, wantsProgress: Boolean(onProgress) });
      });
      if (outcome.answer.isBroken) {
        this.close();
      }
      const hasWritten = writes && outcome.answer.status === 0;
      if (reasons.length && !hasWritten) {
        throw reasons[0];
      }
      return outcome;
    } finally {
      this.#listener = undefined;
      signal?.removeEventListener("abort", onAbort);
      link.setBusy(false);
    }
  }

  #open() {
    const link = openWorker(
      (reply) => this.#link === link && this.#listener?.onReply(reply),
      (error) => this.#link === link && this.#fail(error),
    );
    return link;
  }

  /** @param {unknown} error */
  #fail(error) {
    this.#listener?.onError(error);
    this.close();
  }

  async close() {
    const link = this.#link;
    this.#link = undefined;
    await link?.end();
  }
}
