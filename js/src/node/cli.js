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

/**
 * V8 11, in Node 20 and 21, optimises functions that have hardly run, which costs a short run more than it gains.
 * An instance that is made meanwhile gets the threshold of later versions. While a flag is changed, threads start slowly.
 * @template T
 * @param {() => T} make
 */
function optimisingLater(make) {
  if (!process.versions.v8.startsWith("11.")) {
    return make();
  }
  const { setFlagsFromString } = require("node:v8");
  setFlagsFromString("--wasm-tiering-budget=13000000");
  const made = make();
  setFlagsFromString("--wasm-tiering-budget=1800000");
  return made;
}

const words = process.argv.slice(1);
const shared = load();
const imports = () => ({
  hold_interrupts: holdInterrupts,
  catch_interrupts() {
    throw new RunsLong();
  },
});
const instance = optimisingLater(
  () => new Instance(shared.module, shared.memory, nodePlatform(shared, { imports })),
);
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
