// HTTP connections on the loopback address, for editor/server/wasm/listener.c. The guards and answers are in C.
import http from "node:http";
import { unescape } from "node:querystring";

export class Listener {
  /** @type {http.IncomingMessage[]} */
  #requests = [];
  /** @type {((request: http.IncomingMessage) => void)[]} */
  #idleThreads = [];

  /** Gives the port that it took, or 0. @param {number} port @returns {Promise<number>} */
  listen(port) {
    const server = http.createServer({ requireHostHeader: false }, (request) => {
      const thread = this.#idleThreads.pop();
      void (thread ? thread(request) : this.#requests.push(request));
    });
    return new Promise((resolve) => {
      server.on("error", () => resolve(0));
      server.listen(port, "127.0.0.1", () =>
        resolve(/** @type {import("node:net").AddressInfo} */ (server.address()).port),
      );
    });
  }

  callsOfOneThread() {
    /** @type {http.IncomingMessage} */
    let request;
    /** @type {AsyncIterator<Buffer>} */
    let body;
    let unread = Buffer.alloc(0);
    return {
      accept: async () => {
        request?.socket.destroySoon();
        request = this.#requests.shift() ?? (await new Promise((resolve) => this.#idleThreads.push(resolve)));
        body = request[Symbol.asyncIterator]();
        unread = Buffer.alloc(0);
        const [path, ...query] = String(request.url).split("?");
        const { host, origin, "content-length": size } = request.headers;
        return {
          texts: [
            request.method,
            unescape(path).split("\0")[0],
            query.length ? query.join("?") : undefined,
            host,
            origin,
          ],
          bodySize: Number(size ?? -1),
        };
      },
      /** Empty at the end, and null if the connection broke. @param {number} capacity */
      async receive(capacity) {
        try {
          unread = unread.length ? unread : ((await body.next()).value ?? unread);
        } catch {
          return null;
        }
        const part = new Uint8Array(unread.subarray(0, capacity));
        unread = unread.subarray(capacity);
        return part;
      },
      send: (/** @type {Uint8Array} */ bytes) =>
        new Promise((resolve) =>
          request.socket.writable ? request.socket.write(bytes, (error) => resolve(!error)) : resolve(false),
        ),
    };
  }
}
