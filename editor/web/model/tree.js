// Sprite names as the rows of a tree of folders.
/** @import {Frame} from "./types.js" */

/**
 * @typedef {object} Row
 * @property {string} key a sprite's name, or a folder's path with a final slash
 * @property {string} label
 * @property {number} depth
 * @property {number} position among its siblings, from 1
 * @property {number} siblings
 * @property {string[]} names the sprite, or all that are below the folder
 * @property {Frame} [frame] absent from a folder
 */

/** @typedef {{key: string, folders: Map<string, Branch>, frames: Frame[], names: string[]}} Branch */

/** @type {(key: string) => Branch} */
const newBranch = (key) => ({ key, folders: new Map(), frames: [], names: [] });

/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();

/**
 * The sprites whose names hold every word of the search. A word with a dot or a slash may be of the file's path.
 * @param {Frame[]} frames
 * @param {string} search
 */
export function matching(frames, search) {
  const words = folded(search).split(/\s+/).filter(Boolean);
  /** @type {(frame: Frame, word: string) => boolean} */
  const holds = ({ name, file }, word) =>
    folded(name).includes(word) || (/[./\\]/.test(word) && folded(file).includes(word.replaceAll("\\", "/")));
  return words.length === 0 ? frames : frames.filter((frame) => words.every((word) => holds(frame, word)));
}

/** @param {Frame[]} frames */
export function growTree(frames) {
  const root = newBranch("");
  for (const frame of frames) {
    let branch = root;
    for (const part of frame.name.split("/").slice(0, -1)) {
      const below = branch.folders.get(part) ?? newBranch(`${branch.key}${part}/`);
      branch.folders.set(part, below);
      below.names.push(frame.name);
      branch = below;
    }
    branch.frames.push(frame);
  }
  return root;
}

/**
 * @param {Branch} branch
 * @param {Set<string>} closed keys of folders
 * @param {Row[]} [rows]
 */
export function rowsOf(branch, closed, rows = [], depth = 0) {
  const siblings = branch.folders.size + branch.frames.length;
  let position = 0;
  for (const [label, folder] of branch.folders) {
    rows.push({ key: folder.key, label, depth, position: ++position, siblings, names: folder.names });
    if (!closed.has(folder.key)) {
      rowsOf(folder, closed, rows, depth + 1);
    }
  }
  for (const frame of branch.frames) {
    const label = frame.name.slice(branch.key.length);
    rows.push({ key: frame.name, label, depth, position: ++position, siblings, names: [frame.name], frame });
  }
  return rows;
}
