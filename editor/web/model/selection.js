// Which sprites are selected, and which of them an edit reaches.
/** @import {Animation, Frame} from "./types.js" */
import { store, update } from "./store.js";
import { matching } from "./tree.js";

/**
 * @param {Iterable<string>} names
 * @param {string} [wanted] the one to show; by default the one shown already, or else the first
 */
export function select(names, wanted = store.current ?? undefined) {
  const selection = new Set(names);
  const current =
    wanted !== undefined && selection.has(wanted) ? wanted : (selection.values().next().value ?? null);
  update({ selection, current, page: store.frames.get(current ?? "")?.page ?? store.page });
}

/**
 * Adds the sprites to the selection, or removes them if all are in it.
 * @param {string[]} names
 */
export function toggle(names) {
  const selection = new Set(store.selection);
  const removing = names.every((name) => selection.has(name));
  for (const name of names) {
    if (removing) {
      selection.delete(name);
    } else {
      selection.add(name);
    }
  }
  select(selection, removing ? undefined : names[0]);
}

/** @param {string} text */
export const selectedAndFound = (text = store.search) =>
  matching(store.state.frames, text).flatMap(({ name }) => (store.selection.has(name) ? [name] : []));

/**
 * What it hides leaves a selection of several, so that no edit reaches a sprite unseen.
 * @param {string} text
 */
export function search(text) {
  update({ search: text });
  if (store.selection.size > 1) {
    select(selectedAndFound(text));
  }
}

/**
 * Shows the next or previous sprite: of the selection if it has several, or else of the atlas.
 * @param {number} step
 */
export function stepSprite(step) {
  const several = store.selection.size > 1;
  const names = [...store.frames.keys()].filter((name) => !several || store.selection.has(name));
  const name = names.at((names.indexOf(store.current ?? "") + step) % names.length);
  if (name !== undefined) {
    select(several ? store.selection : [name], name);
  }
}

/** @param {Animation} animation */
export const framesOf = (animation) => animation.frames.map((index) => store.state.frames[index]);

/** The animation that the current sprite belongs to. */
export function currentAnimation() {
  const { frames, animations } = store.state;
  const holders = animations.filter((each) =>
    each.frames.some((index) => frames[index].name === store.current),
  );
  return holders.find((each) => each.name === store.animation) ?? holders.at(0);
}

/** @returns {Frame[]} */
export function targets() {
  const animation = store.wholeAnimation ? currentAnimation() : undefined;
  const names = new Set([
    ...store.selection,
    ...(animation ? framesOf(animation) : []).map((frame) => frame.name),
  ]);
  return [...names].flatMap((name) => store.frames.get(name) ?? []);
}
