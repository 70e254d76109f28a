// From an import to the arguments of `pack`: its project, its atlas there, its format and its name.
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { misuse } from "../error.js";
import { holds, pathFrom, upFrom } from "./paths.js";
import { plainName, usualKey } from "./request.js";

/**
 * @typedef {import("../types.js").AtlasDescription} Described
 * @typedef {(file: string) => Promise<Described[]>} Describe
 * @typedef {import("./request.js").Request} Request
 * @typedef {{ file?: string, atlases: Described[] }} Source
 */

export const PROJECT_FILE = "inlay.json";

/** @param {any} value @returns {string[]} */
const listOf = (value) => [value ?? []].flat().filter((item) => typeof item === "string");

/** @param {unknown} value */
const isOn = (value) => /^(true|yes|on|1)$/i.test(String(value));

/** @param {string} path */
const isFolder = (path) => existsSync(path) && statSync(path).isDirectory();

/** @param {string} path */
const isProject = (path) => extname(path).toLowerCase() === ".json" && !isFolder(path);

/** @param {string} path */
const realPath = (path) => (existsSync(path) ? realpathSync.native(path) : path);

/**
 * The files that could be the import's project, nearest first.
 * @param {string} path
 * @param {string} root
 */
export function projectPlaces(path, root) {
  if (isProject(path)) {
    return [path];
  }
  const folders = upFrom(path);
  const last = folders.findIndex((folder) => holds(folder, root));
  const near = last < 0 ? folders : folders.slice(0, Math.max(last, 1) + 1);
  return [...new Set([...near, root])].map((folder) => join(folder, PROJECT_FILE));
}

/**
 * The folder's own project, or the nearest that packs it, with the atlases that do. One that cannot be read
 * may well be this folder's, so that is an error.
 * @param {string} path
 * @param {string} root
 * @param {Describe} describe
 * @returns {Promise<Source>}
 */
async function findSource(path, root, describe) {
  if (isProject(path)) {
    return { file: path, atlases: await describe(path) };
  }
  const wanted = realPath(path);
  const packsIt = (/** @type {Described} */ { options }) =>
    options.input?.some((input) => realPath(resolve(root, input)) === wanted);
  for (const file of projectPlaces(path, root).filter(existsSync)) {
    const atlases = (await describe(file)).filter((atlas) => dirname(file) === path || packsIt(atlas));
    if (atlases.length) {
      return { file, atlases };
    }
  }
  return { atlases: [] };
}

/** The format of the engine that the game depends on. @param {string} root */
function engineFormat(root) {
  for (const file of upFrom(root).map((folder) => join(folder, "package.json"))) {
    try {
      const { dependencies, devDependencies } = JSON.parse(readFileSync(file, "utf8"));
      const used = { ...dependencies, ...devDependencies };
      if (used["pixi.js"] || used.phaser) {
        return used["pixi.js"] ? "pixi" : "phaser";
      }
    } catch {
      // There is none here, or Vite will report it.
    }
  }
  return "pixi";
}

/**
 * An import has one data file, so of several formats it takes the engine's, or else the first.
 * @param {string[]} formats
 * @param {string} root
 */
function chooseFormat(formats, root) {
  const engine = engineFormat(root);
  const named = formats.flatMap((list) => list.split(",")).filter((name) => !/^typescript$/i.test(name));
  const format = named.find((name) => name.toLowerCase() === engine) ?? named[0] ?? engine;
  return /\.lua$/i.test(format) ? pathFrom(root, resolve(root, format)) : format.toLowerCase();
}

/** @param {Request} request @param {Source} source @param {string} root @returns {Described | undefined} */
function chooseAtlas({ path, atlas }, { file, atlases }, root) {
  const names = atlases.map(({ name }) => name);
  const shown = pathFrom(root, file ?? path);
  if (atlas !== undefined && !file) {
    throw misuse(
      `no ${PROJECT_FILE} packs it, so it has no atlas "${atlas}"; import it with ?atlas alone`,
      shown,
    );
  }
  if (atlas === undefined && atlases.length > 1) {
    const which = file === path ? "it has several atlases" : `several atlases pack ${pathFrom(root, path)}`;
    throw misuse(`${which}: ${names.join(", ")}; name one in the import, as ?atlas=${names[0]}`, shown);
  }
  if (atlas !== undefined && names.length && !names.includes(atlas)) {
    const of = file === path ? "" : ` of ${pathFrom(root, path)}`;
    throw misuse(`it has no atlas${of} named "${atlas}"; choose from ${names.join(", ")}`, shown);
  }
  return atlases[atlas === undefined ? 0 : names.indexOf(atlas)];
}

/** @param {Request} request @param {Described | undefined} described */
function nameOf({ path, atlas }, described) {
  if (isProject(path)) {
    return described && described.name !== "atlas" ? described.name : basename(dirname(path));
  }
  return atlas ?? basename(path, isFolder(path) ? "" : extname(path));
}

/**
 * @param {Request} request
 * @param {object} common The plug-in's options, which the import's own override.
 * @param {string} root
 * @param {Describe} describe
 * @returns {Promise<{ project: import("../index.js").Project | string, run: import("../index.js").Run }>}
 */
export async function recipeFor(request, common, root, describe) {
  const source = await findSource(request.path, root, describe);
  const described = chooseAtlas(request, source, root);
  const given = Object.entries(common).filter(([, value]) => value !== undefined);
  const options = {
    ...Object.fromEntries(given.map(([key, value]) => [usualKey(key), value])),
    ...request.options,
  };
  const format = chooseFormat(listOf(options.format ?? described?.options.format), root);
  // A lock lies beside the project's own output.
  const readsLock =
    source.file && isOn(options["keep-layout"] ?? described?.options["keep-layout"]) && !options.output;
  const output = readsLock ? undefined : plainName(String(options.output ?? nameOf(request, described)));
  const input = [pathFrom(root, request.path)];
  // A project inside the folder may have only rules.
  const lacksInput = described && !described.options.input?.length && source.file !== request.path;
  return {
    project: source.file ? pathFrom(root, source.file) : { input },
    run: {
      cwd: root,
      write: false,
      atlas: described?.name,
      overrides: /** @type {any} */ ({
        ...(lacksInput && { input }),
        ...options,
        format,
        output,
        "hash-names": true,
      }),
    },
  };
}
