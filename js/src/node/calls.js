// Calls from C, which cannot await, to functions on a thread that can. The caller sleeps until the answer comes.

/** One end of a line between two threads. @typedef {{ port: import("node:worker_threads").MessagePort, flag: Int32Array }} Line */

/** @returns {[Line, Line]} */
export function openLine() {
  const { port1, port2 } = new (require("node:worker_threads").MessageChannel)();
  const flag = new Int32Array(new SharedArrayBuffer(4));
  return [
    { port: port1, flag },
    { port: port2, flag },
  ];
}

/**
 * @param {Line} line
 * @param {string} name
 * @param {any[]} [values]
 * @param {import("node:worker_threads").MessagePort[]} [ports] Those among the values.
 * @returns {any}
 */
export function call({ port, flag }, name, values = [], ports = []) {
  Atomics.store(flag, 0, 0);
  port.postMessage({ name, values }, ports);
  while (Atomics.load(flag, 0) === 0) {
    Atomics.wait(flag, 0, 0);
  }
  const { result, error } = /** @type {any} */ (require("node:worker_threads").receiveMessageOnPort(port))
    .message;
  if (error) {
    throw error;
  }
  return result;
}

/**
 * @param {Line} line
 * @param {Record<string, (...values: any[]) => unknown>} functions
 */
export function answerCalls({ port, flag }, functions) {
  port.on("message", async ({ name, values }) => {
    try {
      port.postMessage({ result: await functions[name](...values) });
    } catch (error) {
      port.postMessage({ error });
    }
    Atomics.store(flag, 0, 1);
    Atomics.notify(flag, 0);
  });
}
