// The build's side: an atlas's files become assets of the bundle.
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { moduleCode } from "./module.js";
import { holds, upFrom } from "./paths.js";

/**
 * Gives the module's code.
 * @param {import("vite").Rollup.PluginContext} bundler
 * @param {import("./workshop.js").Workshop} workshop
 * @param {import("./request.js").Request} request
 * @param {string} assetsDir
 * @param {Map<string, string>} emitted The bundler's reference for each file that it has, since atlases can share pages.
 */
export async function emitAtlas(bundler, workshop, request, assetsDir, emitted) {
  const { assets, failure, inputs } = await workshop.pack(request);
  if (bundler.meta.watchMode) {
    inputs.forEach((path) => bundler.addWatchFile(path));
    // Not every bundler can watch for a folder that is missing. Above the root, it would see its own output.
    const nearest = upFrom(request.path).find(existsSync);
    if (nearest && !holds(nearest, workshop.root)) {
      bundler.addWatchFile(nearest);
    }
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
