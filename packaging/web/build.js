// build.js LIBRARIES: assembles the editor as a static site in build/web, from editor/ and build/wasm.
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import * as esbuild from "esbuild";
import { zipSync } from "fflate";
import { split } from "../wasm/split.js";

process.chdir(fileURLToPath(new URL("../..", import.meta.url)));
const SITE = "build/web";
const PARTS = "build/wasm/parts";
const RESVG = "node_modules/@resvg/resvg-wasm";

// The worker and the files that it loads are blobs that the page has fetched.
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  "connect-src 'self' blob:",
  "style-src 'self'",
  "img-src 'self' blob: data:",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** What the service worker keeps. @type {{name: string, integrity: string}[]} */
const files = [];

/** @param {string | Uint8Array} content */
const digest = (content) => createHash("sha256").update(content).digest();

/** @param {string} name @param {string | Uint8Array} content */
function write(name, content) {
  fs.mkdirSync(path.dirname(`${SITE}/${name}`), { recursive: true });
  fs.writeFileSync(`${SITE}/${name}`, content);
}

/** Its content goes into its name. @param {string} plainName @param {string | Uint8Array} content */
function addAsset(plainName, content) {
  const name = `assets/${plainName.replace(".", `-${digest(content).toString("hex", 0, 6)}.`)}`;
  write(name, content);
  files.push({ name, integrity: `sha256-${digest(content).toString("base64")}` });
  return name;
}

/** @param {esbuild.BuildOptions} options */
async function bundle(options) {
  const { outputFiles } = await esbuild.build({
    ...options,
    bundle: true,
    minify: true,
    write: false,
    logLevel: "error",
  });
  return outputFiles[0].text;
}

// Splitting takes long, so its results are kept.
async function wasmParts() {
  const time = (/** @type {string} */ file) => fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  if (
    time(`${PARTS}/codecs.wasm`) <= Math.max(time("build/wasm/inlay.wasm"), time("packaging/wasm/split.js"))
  ) {
    fs.mkdirSync(PARTS, { recursive: true });
    await split("build/wasm", PARTS);
  }
  const add = (/** @type {string} */ name) => addAsset(name, fs.readFileSync(`${PARTS}/${name}`));
  return { inlay: add("inlay.wasm"), codecs: add("codecs.wasm") };
}

function demoZip() {
  const sprites = fs.readdirSync("examples/demo/sprites", { recursive: true, encoding: "utf8" });
  const names = sprites.filter((name) => path.extname(name)).map((name) => `sprites/${name}`);
  const entries = Object.fromEntries(
    names.sort().map((name) => [name, fs.readFileSync(`examples/demo/${name}`)]),
  );
  // The schema lies in the source tree.
  const project = fs.readFileSync("examples/demo/inlay.json", "utf8").replace(/^ *"\$schema".*\n/m, "");
  return zipSync({ ...entries, "inlay.json": Buffer.from(project) }, { level: 0, mtime: "2000-01-01T12:00" });
}

/** The page of `inlay edit`, with the policy that its server sends as a header. @param {string} script */
async function page(script) {
  const html = fs.readFileSync("editor/web/index.html", "utf8");
  const sheets = [...html.matchAll(/^ *<link rel="stylesheet" href="(.*)" \/>\n/gm)];
  const imports = [...sheets.map(([, name]) => `web/${name}`), "browser/styles.css"].map(
    (name) => `@import "./${name}";`,
  );
  const styles = await bundle({ stdin: { contents: imports.join(""), loader: "css", resolveDir: "editor" } });
  return html
    .replace(
      sheets.map(([line]) => line).join(""),
      `    <link rel="stylesheet" href="${addAsset("styles.css", styles)}" />\n`,
    )
    .replace('"main.js"', `"${script}"`)
    .replace("Packing…", "Starting…")
    .replace(
      /^ *<meta charset.*\n/m,
      `$&    <meta http-equiv="Content-Security-Policy" content="${POLICY}" />\n`,
    );
}

/** @param {string} libraries */
function addLicences(libraries) {
  fs.cpSync(`${libraries}/licences`, `${SITE}/licences`, { recursive: true });
  write("licences/inlay.txt", fs.readFileSync("LICENSE"));
  write("licences/fflate.txt", fs.readFileSync("node_modules/fflate/LICENSE"));
  write("licences/llvm.txt", fs.readFileSync("/usr/share/doc/libc++-19-dev-wasm32/copyright"));
  const { name, version, repository } = JSON.parse(fs.readFileSync(`${RESVG}/package.json`, "utf8"));
  const notice = `${name} ${version} is assets/resvg-*.wasm and its loader in assets/worker-*.js. Its source is at ${repository.url ?? repository}`;
  write(
    "licences/resvg.txt",
    `${notice}\n\n${fs.readFileSync("/usr/share/common-licenses/MPL-2.0", "utf8")}`,
  );
}

fs.rmSync(SITE, { recursive: true, force: true });
const assets = {
  ...(await wasmParts()),
  resvg: addAsset("resvg.wasm", fs.readFileSync(`${RESVG}/index_bg.wasm`)),
  demo: addAsset("demo.zip", demoZip()),
  worker: addAsset("worker.js", await bundle({ entryPoints: ["editor/browser/worker/main.js"] })),
};
const script = addAsset(
  "main.js",
  await bundle({
    entryPoints: ["editor/browser/main.js"],
    format: "esm",
    define: { ASSETS: JSON.stringify(assets) },
  }),
);
const html = await page(script);
write("index.html", html);
write("logo.svg", fs.readFileSync("editor/web/logo.svg"));
files.push({ name: "logo.svg", integrity: "" });
const version = digest(html + fs.readFileSync("editor/web/logo.svg")).toString("hex", 0, 6);
const define = { SITE_FILES: JSON.stringify({ version, script, files }) };
write("service-worker.js", await bundle({ entryPoints: ["editor/browser/service-worker.js"], define }));
addLicences(process.argv[2]);
console.log(`${SITE}/index.html`);
