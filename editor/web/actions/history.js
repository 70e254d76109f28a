// Undo and redo, which first bring on screen what they change.
/** @import {State} from "../model/types.js" */
import { addressOf, get, post } from "../model/api.js";
import { select } from "../model/selection.js";
import { accept, fetchState, inTurn } from "../model/session.js";
import { store, update } from "../model/store.js";
import { toast } from "../widgets/toasts.js";
import { counted, optionLabel } from "../widgets/words.js";

/** What packing decides, which changes for sprites that were not edited. */
const PLACEMENT = new Set(["page", "x", "y", "rotation", "pieces"]);

/**
 * The keys whose values differ.
 * @param {Iterable<[string, unknown]>[]} sides before and after
 */
function differences(...sides) {
  const [before, after] = sides.map((side) => new Map(side));
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].filter((key) => JSON.stringify(before.get(key)) !== JSON.stringify(after.get(key)));
}

/** @type {Record<string, (state: State) => [string, unknown][]>} */
const PARTS = {
  atlases: ({ project }) => project?.atlases.map((name) => [name, true]) ?? [],
  members: ({ frames }) => frames.map(({ name }) => [name, true]),
  settings: ({ settings }) => Object.entries(settings),
  sprites: ({ frames }) =>
    frames.map((frame) => [frame.name, Object.entries(frame).filter(([key]) => !PLACEMENT.has(key))]),
  animations: ({ frames, animations }) =>
    animations.map((each) => [
      each.name,
      { ...each, frames: each.frames.map((index) => frames[index].name) },
    ]),
};

/**
 * @param {string[]} names
 * @param {string} noun
 */
const naming = (names, noun) => (names.length === 1 ? `“${names[0]}”` : counted(names.length, noun));

/**
 * Selects the sprites, unless one of them is selected already.
 * @param {string[]} names
 */
function reveal(names) {
  const present = names.filter((name) => store.frames.has(name));
  if (present.length > 0 && !present.includes(store.current ?? "")) {
    const isSelected = present.every((name) => store.selection.has(name));
    update({ playing: false, search: isSelected ? store.search : "" });
    select(isSelected ? store.selection : present, present[0]);
  }
}

/**
 * @param {State} before
 * @returns {Promise<string>} what changed
 */
async function showChange(before) {
  const { project, animations, frames } = store.state;
  const changed = (/** @type {string} */ part) => differences(PARTS[part](before), PARTS[part](store.state));
  const atlases = changed("atlases");
  if (project && atlases.length > 0 && project.atlases.length + (before.project?.atlases.length ?? 0) > 2) {
    const index = project.atlases.findIndex((name) => atlases.includes(name));
    if (index >= 0 && index !== project.atlas) {
      await accept(await fetchState(addressOf(project, index)));
    }
    return `the atlas “${index >= 0 ? project.atlases[index] : atlases[0]}”`;
  }
  const [members, settings] = [changed("members"), changed("settings")];
  if (members.length === 0 && settings.length > 0) {
    return naming(settings.map(optionLabel), "setting");
  }
  const sprites = members.length > 0 ? members : changed("sprites");
  if (sprites.length > 0) {
    reveal(sprites);
    return naming(sprites, "sprite");
  }
  const names = changed("animations");
  const animation = animations.find(({ name }) => names.includes(name));
  if (animation) {
    const own = animation.frames.map((index) => frames[index].name);
    reveal(own.includes(store.current ?? "") ? [] : own.slice(0, 1));
    update({ animation: animation.name });
  }
  return names.length > 0 ? naming(names, "animation") : "the project";
}

/** @param {"undo" | "redo"} direction */
export function travel(direction) {
  // Whether there is a step to take is known only once the edits before it have been answered.
  return inTurn(async () => {
    const { project, canUndo, canRedo } = store.state;
    if (!project || !(direction === "undo" ? canUndo : canRedo)) {
      return;
    }
    const index = project.atlases.length > 1 ? (await get("history"))[direction] : project.atlas;
    if (index !== project.atlas) {
      await accept(await fetchState(addressOf(project, index)));
    }
    const before = store.state;
    await accept(await post(direction));
    const where = index === project.atlas ? "" : `, in the atlas “${project.atlases[index]}”`;
    toast(
      "check",
      `${direction === "undo" ? "Undid" : "Redid"} the change to ${await showChange(before)}${where}.`,
    );
  });
}
