// The main thread during `--watch` and `edit`: the program runs on another, and calls on this one for all that
// needs Node's event loop.
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { STATUS } from "../runtime/instance.js";
import { answerCalls, openLine } from "./calls.js";
import { Listener } from "./listener.js";
import { Notifiers } from "./notifiers.js";
import { endByBrokenPipe, startWorker } from "./platform.js";

/** @param {WebAssembly.Memory} memory @param {number} address @param {number} value */
function setFlag(memory, address, value) {
  const flag = new Int32Array(memory.buffer, address >>> 0, 1);
  Atomics.store(flag, 0, value);
  Atomics.notify(flag, 0);
}

/** Browsers that can show an address in a window of its own, then the system's way to open one. @param {string} address */
function waysToOpen(address) {
  const asApp = (/** @type {string} */ program) => [program, `--app=${address}`];
  const { env } = process;
  if (process.platform === "win32") {
    // By whole paths, since a bare name would first be looked for in the project's folder.
    const folders = [env["ProgramFiles(x86)"], env.ProgramFiles, env.LOCALAPPDATA].flatMap((it) => it ?? []);
    const browsers = ["Microsoft/Edge/Application/msedge.exe", "Google/Chrome/Application/chrome.exe"];
    return [
      ...browsers.flatMap((browser) => folders.map((folder) => asApp(path.join(folder, browser)))),
      [path.join(env.SystemRoot ?? "C:/Windows", "explorer.exe"), address],
    ];
  }
  if (process.platform === "darwin") {
    const browsers = ["Google Chrome", "Microsoft Edge", "Chromium"];
    return [
      ...browsers.map((name) => asApp(`/Applications/${name}.app/Contents/MacOS/${name}`)),
      ["open", address],
    ];
  }
  const browsers = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
  ];
  return env.DISPLAY || env.WAYLAND_DISPLAY ? [...browsers.map(asApp), ["xdg-open", address]] : [];
}

/** Away from our terminal, so that it neither prints there nor gets our Ctrl+C. @param {string} address */
function openWindow(address) {
  return waysToOpen(address).some(([program, argument]) => {
    const child = spawn(program, [argument], { detached: true, stdio: "ignore" });
    child.on("error", () => {}).unref();
    return child.pid !== undefined;
  });
}

/**
 * @param {import("./platform.js").Shared} shared
 * @param {string[]} words
 */
export function runInThread(shared, words) {
  if (!shared.threadCount) {
    fs.writeSync(2, "error: --watch and edit need SharedArrayBuffer, which this Node was started without\n");
    process.exit(STATUS.USAGE);
  }
  const notifiers = new Notifiers((flag, value) => setFlag(shared.memory, flag, value));
  const listener = new Listener();

  /** @param {import("./calls.js").Line} line */
  function serveThread(line) {
    answerCalls(line, {
      serveThread,
      openWindow,
      endByBrokenPipe,
      exit: (status) => process.exit(status),
      catchInterrupts(flag) {
        for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
          process.once(signal, () => setFlag(shared.memory, flag, 1));
        }
      },
      subscribe: (flag, folder) => notifiers.subscribe(flag, folder),
      takeNotices: (flag) => notifiers.take(flag),
      unsubscribe: (flag) => notifiers.close(flag),
      listen: (port) => listener.listen(port),
      ...listener.callsOfOneThread(),
    });
  }

  const [ours, theirs] = openLine();
  serveThread(ours);
  startWorker({ role: "program", shared, words, line: theirs });
}
