// Runs the command line in an instance.
import fs from "node:fs";
import { STATUS } from "../runtime/instance.js";

/** Node has put U+FFFD for bytes that are not UTF-8. inlay must refuse those, so it gets such a byte back. @param {string} word */
const bytesOf = (word) =>
  Buffer.from(Buffer.from(word).toString("latin1").replaceAll("\xEF\xBF\xBD", "\xFF"), "latin1");

/**
 * Gives the exit status.
 * @param {import("../runtime/instance.js").Instance} instance
 * @param {string[]} words With the program's name.
 */
export function runProgram(instance, words) {
  instance.exports._initialize();
  const addresses = new Uint32Array([...words.map((word) => instance.copyIn(bytesOf(word))), 0]);
  return instance.exports.program_run(words.length, instance.copyIn(new Uint8Array(addresses.buffer)));
}

/**
 * @param {import("../runtime/instance.js").Instance} instance
 * @param {string[]} words
 * @param {unknown} error
 */
export function reportCrash(instance, words, error) {
  const { code, text } = instance.explainCrash(error);
  fs.writeSync(2, `error: ${text}\n`);
  if (words.includes("--json")) {
    fs.writeSync(1, `${JSON.stringify({ error: { code, message: text, details: {} } })}\n`);
  }
  return code === "NO_MEMORY" ? STATUS.BAD_INPUT : 70;
}
