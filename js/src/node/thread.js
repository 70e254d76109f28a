// Every thread but the main one starts here, and takes the role that it was given.
import fs from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { Instance } from "../runtime/instance.js";
import { Session } from "../runtime/session.js";
import { renderSvg } from "../runtime/svg.js";
import { answerCalls, call, openLine } from "./calls.js";
import { load, nodePlatform } from "./platform.js";
import { reportCrash, runProgram } from "./program.js";

/** @typedef {import("./calls.js").Line} Line */

const parent = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);

/**
 * The imports that services.js answers.
 * @param {Instance} instance
 * @param {Line} line
 * @returns {import("../runtime/instance.js").Functions}
 */
function serviceImports(instance, line) {
  return {
    catch_interrupts: (flag) => call(line, "catchInterrupts", [flag]),
    open_window: (address) => call(line, "openWindow", [instance.text(address)]),
    subscribe: (flag, folder) => call(line, "subscribe", [flag, instance.text(folder)]),
    unsubscribe: (flag) => call(line, "unsubscribe", [flag]),
    take_notices(flag, size) {
      const notices = Buffer.from(call(line, "takeNotices", [flag]));
      const address = instance.copyIn(notices);
      instance.setWord(size, address ? notices.length : 0);
      return address;
    },
    listen: (port) => call(line, "listen", [port]),
    accept(size) {
      const { texts, bodySize } = call(line, "accept");
      instance.dataAt(size, 8).setFloat64(size >>> 0, bodySize, true);
      return instance.copyIn(
        texts.map((/** @type {string=} */ text) => (text === undefined ? "\0\0" : `\x01${text}\0`)).join(""),
      );
    },
    receive(data, capacity) {
      const part = call(line, "receive", [capacity]);
      instance.at(data, capacity).set(part ?? []);
      return part ? part.length : -1;
    },
    send: (data, size) => call(line, "send", [instance.at(data, size).slice()]),
  };
}

/** With a line, it is part of a program that runs long. @param {import("./platform.js").Shared} shared @param {Line} [line] */
function joinProgram(shared, line) {
  const withLine = line && {
    imports: (/** @type {Instance} */ instance) => serviceImports(instance, line),
    onBrokenPipe: () => call(line, "endByBrokenPipe"),
    lineForThread() {
      const [mainEnd, threadEnd] = openLine();
      call(line, "serveThread", [mainEnd], [mainEnd.port]);
      return threadEnd;
    },
  };
  return new Instance(shared.module, shared.memory, nodePlatform(shared, withLine ?? {}));
}

/** @type {Record<string, (data: any) => void>} */
const roles = {
  thread({ shared, line, number, start }) {
    const instance = joinProgram(shared, line);
    try {
      instance.runThread(number, start);
    } catch (error) {
      if (line) {
        // It may hold the editor's lock, so nothing could go on.
        call(line, "exit", [reportCrash(instance, [], error)]);
      }
    }
  },
  program({ shared, line, words }) {
    const instance = joinProgram(shared, line);
    try {
      call(line, "exit", [runProgram(instance, words)]);
    } catch (error) {
      call(line, "exit", [reportCrash(instance, words, error)]);
    }
  },
  session() {
    const shared = load();
    const session = new Session((reply, moved) => parent.postMessage(reply, moved));
    const instance = new Instance(
      shared.module,
      shared.memory,
      nodePlatform(shared, { imports: (it) => session.imports(it) }),
    );
    instance.exports._initialize();
    parent.on("message", (message) => session.serve(instance, message));
  },
  svg({ line }) {
    /** @type {Promise<void> | undefined} */
    let ready;
    answerCalls(line, {
      // It loads within a call, so that a failure reaches the caller, who would otherwise sleep for good.
      async render(request) {
        await (ready ??= initWasm(fs.readFileSync(`${__dirname}/../wasm/resvg.wasm`)));
        return renderSvg(Resvg, request);
      },
    });
  },
};

roles[workerData.role](workerData);
