// Paths as the plug-in shows, compares and stores them.
import { dirname, isAbsolute, relative, sep } from "node:path";

/** With forward slashes on every system. @param {string} from @param {string} path */
export const pathFrom = (from, path) => relative(from, path).split(sep).join("/") || ".";

/** A folder holds itself. @param {string} folder @param {string} path */
export function holds(folder, path) {
  const way = relative(folder, path);
  return way.split(sep)[0] !== ".." && !isAbsolute(way);
}

/** The path, then each folder above it. @param {string} path @returns {string[]} */
export const upFrom = (path) => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);
