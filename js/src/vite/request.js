// What an import such as "./sprites?atlas&scale=1,2" asks for.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve } from "node:path";
import { holds, pathFrom, upFrom } from "./paths.js";

/**
 * @typedef {object} Request
 * @property {string} id Its module's, which is the same on every machine.
 * @property {string} path A folder, a file of art or a project file.
 * @property {string | undefined} atlas The NAME of `?atlas=NAME`.
 * @property {Record<string, unknown>} options
 */

export const ATLAS_QUERY = /\?atlas(?=$|[=&])/;

/** Options are merged by key, so each needs one spelling. @param {string} key */
export const usualKey = (key) =>
  key
    .replace(/(?<=[a-z])(?=[A-Z])|_/g, "-")
    .trim()
    .toLowerCase();

/** A name that no URL, server or file system treats specially. @param {string} name */
export const plainName = (name) =>
  name
    .normalize()
    .match(/[\p{L}\p{M}\p{N}_]+/gu)
    ?.join("-")
    .slice(0, 60) ?? "atlas";

/**
 * Vite resolves only files, so folders are looked for here. The result need not exist yet.
 * @param {string} written
 * @param {string} importer
 * @param {string} root
 */
function locate(written, importer, root) {
  if (isAbsolute(written)) {
    // An alias gives a whole path, and a person gives one from the root.
    const fromRoot = join(root, written);
    const isWhole = holds(root, written) || existsSync(written) || !written.startsWith("/");
    return isWhole && !existsSync(fromRoot) ? resolve(written) : fromRoot;
  }
  const folder = isAbsolute(importer) ? dirname(resolve(importer.replace(/\?[^/]*$/, ""))) : root;
  const inPackages = /^\.\.?([/\\]|$)/.test(written) ? [] : upFrom(folder);
  const installed = inPackages.map((above) => join(above, "node_modules", written)).find(existsSync);
  return installed ?? resolve(folder, written);
}

/**
 * @param {string} source It has ATLAS_QUERY.
 * @param {string} importer
 * @param {string} root
 * @returns {Request}
 */
export function parseRequest(source, importer, root) {
  const start = source.search(ATLAS_QUERY);
  const path = locate(source.slice(0, start), importer, root);
  const query = new URLSearchParams(source.slice(start));
  const atlas = query.get("atlas") || undefined;
  query.delete("atlas");
  const options = Object.fromEntries(
    [...query.keys()].sort().map((key) => {
      const values = query.getAll(key);
      return [usualKey(key), values.length > 1 ? values : values[0] || true];
    }),
  );
  const identity = JSON.stringify([pathFrom(root, path), atlas, options]);
  const hash = createHash("sha256").update(identity).digest("hex").slice(0, 12);
  return { id: `\0inlay/${hash}/${plainName(atlas ?? basename(path))}`, path, atlas, options };
}
