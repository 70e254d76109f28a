// Settings of particular sprites: what they are now, and the edits that change them.
/** @import {Frame, Packing, WorkingFile} from "./types.js" */
import { refuse } from "../widgets/refusals.js";
import { lastPart } from "../widgets/words.js";
import { select, targets } from "./selection.js";
import { edit, send } from "./session.js";
import { store } from "./store.js";

/**
 * @typedef {object} Scope what an edit of the settings reaches
 * @property {Frame[]} frames
 * @property {string | null} folder if they are all its sprites, with its slash
 * @property {Packing[]} packing each that is in use among them
 * @property {WorkingFile[]} files
 */

/** @param {string[]} names */
function wholeFolder(names) {
  let folder = names.length > 1 ? names[0] : "";
  do {
    folder = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1);
  } while (folder.length > 1 && !names.every((name) => name.startsWith(folder)));
  const inside = store.state.frames.filter(({ name }) => name.startsWith(folder));
  return folder.length > 1 && inside.length === names.length ? folder : null;
}

/** @returns {Scope} */
export function currentScope() {
  const { state } = store;
  const names = new Set(store.view === "atlas" ? store.selection : targets().map(({ name }) => name));
  // A rule for a sprite that has its file's name is also for the file's other sprites.
  const whole = new Set(state.files.filter(({ name }) => names.has(name)).map(({ file }) => file));
  /** @type {Frame[]} */
  const frames = [];
  /** @type {Set<Packing>} */
  const packing = new Set();
  let entry = 0;
  state.frames.forEach((frame, index) => {
    entry += state.packing[entry + 1]?.from === index ? 1 : 0;
    if (names.has(frame.name) || whole.has(frame.file)) {
      frames.push(frame);
      packing.add(state.packing[entry]);
    }
  });
  const paths = new Set(frames.map(({ file }) => file));
  return {
    frames,
    folder: wholeFolder(frames.map(({ name }) => name)),
    packing: [...packing],
    files: state.files.filter(({ file }) => paths.has(file)),
  };
}

/**
 * @param {string} key
 * @param {unknown} value null for the atlas's own
 */
export function setPacking(key, value) {
  const { frames, folder } = currentScope();
  const set = { [key]: value };
  return edit(
    folder ? { op: "folder", folder, set } : { op: "sprites", names: frames.map(({ name }) => name), set },
  );
}

/**
 * The files' sprites may come, go or change their names, so afterwards they are all selected.
 * @param {string} key
 * @param {{add: string} | {remove: string} | {value: boolean | null}} change
 * @param {WorkingFile[]} files
 */
export async function changeFiles(key, change, files) {
  const paths = new Set(files.map(({ file }) => file));
  const names = () => store.state.frames.filter(({ file }) => paths.has(file)).map(({ name }) => name);
  const [before, selection] = [names(), store.selection];
  await edit({ op: "files", names: before, key, ...change });
  const emptied = files.find(({ file }) => !store.state.files.some((each) => each.file === file));
  if (emptied) {
    await send("undo");
    select(selection);
    refuse(
      `“${lastPart(emptied.file)}” would give no sprite. To leave the whole file out, take it out in the list.`,
    );
  }
  if (names().join("\n") !== before.join("\n")) {
    select([...store.selection, ...names()]);
  }
}
