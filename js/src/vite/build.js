// The build's side: an atlas's files become assets of the bundle.
import { existsSync } from "node:fs";
import { basename, posix } from "node:path";
import { moduleCode } from "./module.js";
import { holds, upFrom } from "./paths.js";
import { PROJECT_FILE } from "./recipe.js";

/** @type {WeakMap<object, Set<string>>} */
const everWatched = new WeakMap();

/**
 * @param {import("vite").Rollup.PluginContext} bundler
 * @param {import("./workshop.js").Workshop} workshop
 * @param {import("./workshop.js").Outcome} outcome
 */
function watchInputs(bundler, workshop, { inputs, failure }) {
  // Bundlers cannot watch a missing path, so the folder above stands in, unless that would show them their own output.
  const missing = failure
    ? inputs.filter((path) => !existsSync(path) && basename(path) !== PROJECT_FILE)
    : [];
  const above = missing.flatMap((path) => upFrom(path).find(existsSync) ?? []);
  const paths = [...inputs.filter(existsSync), ...above].filter((path) => !holds(path, workshop.root));
  // Once Rollup lets go of a path, it ignores all that later appears there.
  const all = new Set([...(everWatched.get(workshop) ?? []), ...paths]);
  everWatched.set(workshop, all);
  all.forEach((path) => bundler.addWatchFile(path));
}

/**
 * Gives the module's code.
 * @param {import("vite").Rollup.PluginContext} bundler
 * @param {import("./workshop.js").Workshop} workshop
 * @param {import("./request.js").Request} request
 * @param {string} assetsDir
 * @param {Map<string, string>} emitted The bundler's reference for each file that it has, since atlases can share pages.
 */
export async function emitAtlas(bundler, workshop, request, assetsDir, emitted) {
  const outcome = await workshop.pack(request);
  const { assets, failure } = outcome;
  if (bundler.meta.watchMode) {
    watchInputs(bundler, workshop, outcome);
  }
  if (failure) {
    throw failure;
  }
  workshop.declarations?.noteAtlas(request.id, assets);
  // The files name each other, so they keep their names and share a folder, whatever assetFileNames says.
  for (const [name, source] of assets.files) {
    if (!emitted.has(name)) {
      emitted.set(name, bundler.emitFile({ type: "asset", fileName: posix.join(assetsDir, name), source }));
    }
  }
  // Vite turns this mark into a URL as it does for its own assets, by `base` and by where the chunk lies.
  return moduleCode(assets, (name) => `__VITE_ASSET__${emitted.get(name)}__`);
}
