#!/usr/bin/env node
// The program `inlay`. It runs on the main thread, which saves starting another.
import { createMemory, Instance } from "../runtime/instance.js";
import { load, nodePlatform } from "./platform.js";
import { reportCrash, runProgram } from "./program.js";

/** @type {NodeJS.Signals[]} */
const INTERRUPTS =
  process.platform === "win32" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** `--watch` and `edit` need this thread for signals, notifications and connections. Both ask before they do anything. */
class RunsLong extends Error {}

let holdsInterrupts = false;

// Node tells a listener only once the program has returned. The signal then takes its course. Node cannot
// send SIGBREAK.
function holdInterrupts() {
  for (const signal of holdsInterrupts ? [] : INTERRUPTS) {
    process.once(signal, () => process.kill(process.pid, signal === "SIGBREAK" ? "SIGINT" : signal));
  }
  holdsInterrupts = true;
}

const words = process.argv.slice(1);
const shared = load();
const imports = () => ({
  hold_interrupts: holdInterrupts,
  catch_interrupts() {
    throw new RunsLong();
  },
});
const instance = new Instance(shared.module, shared.memory, nodePlatform(shared, { imports }));
try {
  process.exitCode = runProgram(instance, words);
} catch (error) {
  if (error instanceof RunsLong) {
    require("./services.js").runInThread(
      { ...shared, memory: createMemory(Boolean(shared.threadCount)) },
      words,
    );
  } else {
    process.exitCode = reportCrash(instance, words, error);
  }
}
if (holdsInterrupts) {
  setImmediate(() => {}); // listeners alone would not make Node look for signals
}
