// Cuts a linked module in two, so that a run on PNG files neither fetches nor compiles the rare codecs.
import { execFile } from "node:child_process";
import fs from "node:fs";
import { promisify } from "node:util";

const run = promisify(execFile);

const RARE = /\/lib(astcenc|expat|gif|jpeg|lcms2|lua5\.4|lzma|pcre2-8|tiff|webp|z|zstd)\.a\(/;
const CONSTRUCTOR = /crc\d+_init/; // these of liblzma run at the start
const FEATURES = [
  "threads",
  "simd",
  "bulk-memory",
  "exception-handling",
  "mutable-globals",
  "nontrapping-float-to-int",
  "sign-ext",
  "reference-types",
  "multivalue",
].map((name) => `--enable-${name}`);

/** The numbers of the functions that came from rare libraries. @param {string} map The linker's, which lists them all in order. */
function rareFunctions(map) {
  const lines = map.split(/ (?:CODE|DATA)\n/)[1].split("\n");
  const functions = lines.filter((line) => /^(\s+\S+){3} {9}\S/.test(line));
  return functions.flatMap((line, number) => (RARE.test(line) && !CONSTRUCTOR.test(line) ? [number] : []));
}

/**
 * @param {string} linked The folder with inlay.wasm and inlay.map.
 * @param {string} output The folder for inlay.wasm and codecs.wasm.
 */
export async function split(linked, output) {
  const rare = rareFunctions(fs.readFileSync(`${linked}/inlay.map`, "utf8"));
  const parts = ["-o1", `${output}/inlay.wasm`, "-o2", `${output}/codecs.wasm`];
  // Without names, Binaryen knows functions by their numbers.
  await run("llvm-objcopy-19", ["--strip-all", `${linked}/inlay.wasm`, `${linked}/stripped.wasm`]);
  await run("wasm-split", [
    `${linked}/stripped.wasm`,
    ...FEATURES,
    `--split-funcs=${rare}`,
    "--export-prefix=%",
    ...parts,
  ]);
}
