// Numbers, sizes and paths as text.

/**
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function byteSize(bytes) {
  const power = bytes < 1024 ? 0 : Math.min(3, Math.floor(Math.log2(bytes) / 10));
  const value = bytes / 1024 ** power;
  return `${value.toFixed(power === 0 || value >= 100 ? 0 : 1)} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** @param {number[]} size */
export const dimensions = ([w, h]) => `${w} × ${h}`;

/** @param {import("../model/types.js").Frame} frame */
export function placement({ x, y, trim, rotation, pieces, polygon }) {
  const where = pieces
    ? `in ${counted(pieces.length, "piece")}`
    : `at ${x}, ${y}${rotation ? ", turned" : ""}`;
  return `${dimensions(trim.slice(2))} ${where}${polygon ? `, ${polygon.vertices.length} vertices` : ""}`;
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {Record<string, string | undefined>} Where a flag is too terse for a label. */
const OPTION_LABELS = {
  pot: "Power of two",
  dedupe: "Merge duplicates",
  fps: "Frame rate",
  pivot: "Default pivot",
  size: "Fixed size",
  "color-profile": "Colour profile",
  "color-key": "Colour key",
  "max-colors": "Max colours",
};

/** @param {string} name */
export const optionLabel = (name) => OPTION_LABELS[name] ?? capitalised(name.replaceAll("-", " "));

/**
 * A message of the program, with a capital unless it starts with a name.
 * @param {string} message
 */
export const sentence = (message) => (/^(?!inlay)[a-z]+,? /.test(message) ? capitalised(message) : message);

/** @param {string} [art] where the project keeps what is dropped */
export const artFolder = (art = ".") => (art === "." ? "the project’s folder" : `the folder “${art}”`);

/** @param {string} path */
export const lastPart = (path) => path.split("/").findLast(Boolean) ?? path;

/**
 * @param {string} folder
 * @param {string} name
 */
export const joinPath = (folder, name) => `${folder.replace(/\/$/, "")}/${name}`;

/** @param {unknown} error */
export const reasonOf = (error) => (error instanceof Error ? error.message : String(error));
