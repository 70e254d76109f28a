// The files of a packed atlas under names that change with their content. inlay has already hashed the pages.
import { createHash } from "node:crypto";
import { basename, extname } from "node:path";

/**
 * @typedef {object} ScaleFiles
 * @property {number} scale
 * @property {string} data The first data file.
 * @property {string[]} allData
 * @property {string | undefined} animations Phaser's file of them.
 * @property {string[]} pages
 *
 * @typedef {object} Assets
 * @property {string} key The output's name, by which Phaser's animations find their texture.
 * @property {Map<string, Uint8Array>} files By their hashed names.
 * @property {ScaleFiles[]} scales
 * @property {string[]} sprites
 * @property {string[]} animations
 */

const NOT_FOR_THE_GAME = /\.(lock|tile-ids|inlay-files)$/;
const LINKS = '\n    "related_multi_packs": ';

/** The hash goes last, so that Pixi still finds `@2x` and the extension. @param {string} name @param {Uint8Array} bytes */
function hashedName(name, bytes) {
  const hash = createHash("sha256").update(bytes).digest("hex").slice(0, 16);
  return `${basename(name, extname(name))}.${hash}${extname(name)}`;
}

/**
 * Points the first page's JSON at the hashed data of the others. The list is the last line of "meta".
 * @param {Uint8Array} bytes
 * @param {Map<string, string>} renamed
 */
function relink(bytes, renamed) {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = text.lastIndexOf(LINKS) + LINKS.length;
  const end = text.indexOf("\n", start);
  if (start < LINKS.length || text.toString("utf8", end) !== "\n  }\n}\n") {
    return bytes;
  }
  /** @type {string[]} */
  const links = JSON.parse(text.toString("utf8", start, end));
  // Some formats write a link as a URL, so only its ending is replaced.
  const hashed = links.map((link) => {
    const name = renamed.get(link) ?? renamed.get(decodeURIComponent(link)) ?? link;
    return link.replace(/\.json$/, () => name.slice(name.lastIndexOf(".", name.length - ".json".length - 1)));
  });
  return Buffer.concat([text.subarray(0, start), Buffer.from(JSON.stringify(hashed)), text.subarray(end)]);
}

/** @param {import("../index.js").Variant} variant */
const dataPaths = ({ files, pages }) =>
  files.slice(pages.length).filter((path) => !NOT_FOR_THE_GAME.test(path));

/**
 * @param {import("../index.js").Result} result Of one atlas.
 * @returns {Assets}
 */
export function assetsOf({ atlases: [{ variants, sprites, animations }], files: outputs }) {
  /** @type {Assets["files"]} */
  const files = new Map(
    variants.flatMap(({ pages }) => pages.map(({ path }) => [basename(path), outputs[path]])),
  );
  /** @type {Map<string, string>} */
  const renamed = new Map();
  /** @param {string} path */
  function addData(path) {
    const bytes = path.endsWith(".json") ? relink(outputs[path], renamed) : outputs[path];
    const name = hashedName(basename(path), bytes);
    renamed.set(basename(path), name);
    files.set(name, bytes);
    return name;
  }
  const colours = variants.filter(({ companion }) => !companion);
  const scales = colours.map((variant) => {
    // From the last, since the first links to the others.
    const names = dataPaths(variant).reverse().map(addData).reverse();
    const animations = names.slice(1).find((name) => /\.anims\.\w+\.json$/.test(name));
    const allData = names.filter((name) => name !== animations);
    const pages = variant.pages.map(({ path }) => basename(path));
    return { scale: variant.scale, data: allData[0] ?? pages[0], allData, animations, pages };
  });
  const key = scales[0].data.replace(/(@[\d.]+x)?\.\w+\.\w+$/, "");
  return { key, files, scales, sprites, animations };
}
