// The tarball, installed as a user would in a folder of its own, and the native program to compare it with.
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

export const ROOT = resolve(import.meta.dirname, "../..");
export const DEMO = join(ROOT, "examples/demo");
const { version } = JSON.parse(fs.readFileSync(join(ROOT, "build/npm/package/package.json"), "utf8"));
export const TARBALL = join(ROOT, `build/packages/inlay-${version}.tgz`);

export const HOME = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "inlay-npm-")));
after(() => fs.rmSync(HOME, { recursive: true }));
fs.writeFileSync(join(HOME, "package.json"), '{ "type": "module" }');
// With an empty cache and no network, anything but the tarball's own content would fail.
execFileSync(
  "npm",
  ["install", TARBALL, "--offline", "--cache", join(HOME, ".cache"), "--no-audit", "--silent"],
  { cwd: HOME },
);
export const PACKAGE = join(HOME, "node_modules/inlay");
export const PROGRAM = join(HOME, "node_modules/.bin/inlay");

fs.writeFileSync(join(HOME, "entry.js"), 'export * from "inlay";');
export const inlay = await import(pathToFileURL(join(HOME, "entry.js")));

/** A new folder below the installation, with some of the demo's art in `sprites`. */
export function newFolder(art = "slime") {
  const folder = fs.mkdtempSync(join(HOME, "game-"));
  fs.cpSync(join(DEMO, "sprites", art), join(folder, "sprites"), { recursive: true });
  return folder;
}

/** Every file below a folder, by its path from `base`. */
export function snapshot(folder, base = folder) {
  const entries = fs.existsSync(folder) ? fs.readdirSync(folder, { recursive: true }).sort() : [];
  const files = entries.map((name) => join(folder, name)).filter((path) => fs.statSync(path).isFile());
  return Object.fromEntries(
    files.map((path) => [relative(base, path), new Uint8Array(fs.readFileSync(path))]),
  );
}

/** What the native program writes to `out/`, in a copy of the folder. */
export function packedNatively(folder, ...words) {
  const copy = fs.mkdtempSync(join(HOME, "native-"));
  fs.cpSync(folder, copy, { recursive: true, filter: (path) => path !== join(folder, "out") });
  execFileSync(join(ROOT, "build/inlay"), ["pack", ...words], { cwd: copy, stdio: "pipe" });
  return snapshot(join(copy, "out"), copy);
}

export const runNode = (cwd, ...words) =>
  spawnSync(process.execPath, words, { cwd, encoding: "utf8", timeout: 120_000 });

export const SQUARE =
  '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="6"><rect x="2" width="4" height="4" fill="red"/></svg>';
