// build.js LIBRARIES: assembles build/npm/package from js/ and build/wasm, and packs it into build/packages.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { split } from "../wasm/split.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const PACKAGE = "build/npm/package";
const RESVG = "node_modules/@resvg/resvg-wasm";

/** @param {string} from @param {string} to */
const copy = (from, to) => fs.cpSync(from, path.join(PACKAGE, to), { recursive: true });

/** @param {string} name @param {string} text */
const write = (name, text) => fs.writeFileSync(path.join(PACKAGE, name), text);

/** @param {string} file */
const readJson = (file) => JSON.parse(fs.readFileSync(file, "utf8"));

async function addWasm() {
  fs.mkdirSync(`${PACKAGE}/wasm`);
  await split("build/wasm", `${PACKAGE}/wasm`);
  copy(`${RESVG}/index_bg.wasm`, "wasm/resvg.wasm");
}

// Each thread loads one file.
async function addScripts() {
  await esbuild.build({
    entryPoints: ["js/src/node/cli.js", "js/src/node/thread.js"],
    outdir: `${PACKAGE}/dist`,
    outExtension: { ".js": ".cjs" },
    platform: "node",
    target: "node20",
    bundle: true,
    logLevel: "error",
  });
  await esbuild.build({
    entryPoints: ["js/src/browser/worker.js"],
    outfile: `${PACKAGE}/dist/browser-worker.js`,
    format: "esm",
    bundle: true,
  });
}

function addModules() {
  const isBundled = (/** @type {string} */ file) => /\/(runtime|node|browser)\/(?!workers\.js$)/.test(file);
  fs.cpSync("js", PACKAGE, {
    recursive: true,
    filter: (file) => !isBundled(file) && !/(binding|runtime|tsconfig\.json)$/.test(file),
  });
  const declared = "build/npm/declarations";
  execFileSync(
    "node_modules/.bin/tsc",
    [
      "--project",
      "js",
      "--noEmit",
      "false",
      "--noCheck",
      "--declaration",
      "--emitDeclarationOnly",
      "--outDir",
      declared,
    ],
    { stdio: "inherit" },
  );
  const isPublic = (/** @type {string} */ file) => !/\/(runtime|node|browser|client\.d\.ts)$/.test(file);
  fs.cpSync(`${declared}/src`, `${PACKAGE}/src`, { recursive: true, filter: isPublic });
  copy("build/npm/project.d.ts", "src/project.d.ts");
  const version = /#define INLAY_VERSION "(.*)"/.exec(fs.readFileSync("include/inlay.h", "utf8"))?.[1];
  const { name, ...manifest } = readJson("js/package.json");
  write("package.json", `${JSON.stringify({ name, version, ...manifest }, null, 2)}\n`);
}

/** @param {string} libraries */
function addDocuments(libraries) {
  copy("LICENSE", "LICENSE");
  copy("CHANGELOG.md", "CHANGELOG.md");
  copy("docs", "docs");
  copy(`${libraries}/licences`, "licences");
  copy("/usr/share/doc/libc++-19-dev-wasm32/copyright", "licences/llvm.txt");
  const { name, version, repository } = readJson(`${RESVG}/package.json`);
  const notice = `${name} ${version} is wasm/resvg.wasm and its loader in dist/, unchanged. Its source is at ${repository.url ?? repository}`;
  write(
    "licences/resvg.txt",
    `${notice}\n\n${fs.readFileSync("/usr/share/common-licenses/MPL-2.0", "utf8")}`,
  );
}

fs.rmSync("build/npm", { recursive: true, force: true });
fs.mkdirSync(PACKAGE, { recursive: true });
fs.mkdirSync("build/packages", { recursive: true });
await import("./project_types.js");
const wasm = addWasm();
await addScripts();
addModules();
addDocuments(process.argv[2]);
await wasm;
const packed = execFileSync("npm", ["pack", "--silent", "--pack-destination", "../../packages"], {
  cwd: PACKAGE,
});
console.log(`build/packages/${packed.toString().trim()}`);
