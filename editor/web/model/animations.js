// Edits to animations, and the range of frames that they reach.
/** @import {Animation, Frame} from "./types.js" */
import { refuse } from "../widgets/refusals.js";
import { shown } from "./changes.js";
import { pivotOf, tidy } from "./pivots.js";
import { openAnimation, positionIn, showPosition } from "./playback.js";
import { currentAnimation, framesOf } from "./selection.js";
import { edit } from "./session.js";
import { store, update } from "./store.js";

/** @typedef {{kind: "points" | "boxes", name: string}} Track A point or box, across an animation's frames. */

/** @param {string} name */
export const animationNamed = (name) => store.state.animations.find((each) => each.name === name);

/** @type {(from: number, to: number) => number[]} Both included, in rising order. */
export const between = (from, to) =>
  Array.from({ length: Math.abs(to - from) + 1 }, (_, index) => Math.min(from, to) + index);

/**
 * The far end of the chosen frames, which start at the one on show. Choosing a sprite elsewhere ends the range.
 * @param {Animation} animation
 */
export function rangeEndIn(animation) {
  const position = positionIn(animation);
  const holds = store.animation === animation.name && store.playhead === position;
  return holds ? Math.min(store.rangeEnd ?? position, animation.frames.length - 1) : position;
}

/** @param {Animation} animation */
export const chosenPositions = (animation) => between(positionIn(animation), rangeEndIn(animation));

/**
 * @param {Animation} animation
 * @param {number} position the one to show
 * @param {number} rangeEnd
 */
export function chooseRange(animation, position, rangeEnd) {
  showPosition(animation, position);
  update({ rangeEnd });
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * Positions mean nothing until the edit before has been answered, which a held key does not wait for.
 * @param {(animation: Animation) => Promise<unknown>} work
 */
function withAnimation(work) {
  const result = queue.then(() => {
    const animation = currentAnimation();
    return animation && work(animation);
  });
  queue = result.catch(() => {});
  return result;
}

/**
 * @param {Animation} animation
 * @param {(number | string)[]} frames positions in it, or sprites' names
 * @param {number} first of those to choose afterwards
 * @param {number} count
 */
async function arrange(animation, frames, first, count) {
  const { name } = animation;
  if (frames.length === animation.frames.length && frames.every((frame, index) => frame === index)) {
    return;
  }
  // The sprite on show must stay in the animation throughout, or the view would leave it.
  const staying = frames[first];
  if (typeof staying === "number" && !frames.includes(positionIn(animation))) {
    showPosition(animation, staying);
  }
  await edit({ op: "animation-frames", name, frames });
  const after = animationNamed(name);
  if (after && first < after.frames.length) {
    chooseRange(after, first, first + count - 1);
  }
}

/**
 * Moves or copies the chosen frames to a gap between frames.
 * @param {(chosen: number[]) => number} gapFor 0 is before the first frame
 * @param {boolean} copies
 */
export const placeFrames = (gapFor, copies) =>
  withAnimation((animation) => {
    const chosen = chosenPositions(animation);
    const gap = Math.max(0, gapFor(chosen));
    const others = [...animation.frames.keys()].filter((each) => copies || !chosen.includes(each));
    const first = others.filter((each) => each < gap).length;
    return arrange(animation, others.toSpliced(first, 0, ...chosen), first, chosen.length);
  });

/** @param {number} step */
export const moveFrames = (step) =>
  placeFrames((chosen) => (step < 0 ? chosen[0] - 1 : chosen[0] + chosen.length + 1), false);

export const repeatFrames = () => placeFrames((chosen) => chosen[0] + chosen.length, true);

export const removeFrames = () =>
  withAnimation((animation) => {
    const chosen = chosenPositions(animation);
    const others = [...animation.frames.keys()].toSpliced(chosen[0], chosen.length);
    if (others.length === 0) {
      refuse("An animation needs at least one frame. To be rid of it, use “Delete the animation”.");
    }
    return arrange(animation, others, Math.min(chosen[0], others.length - 1), 1);
  });

/** @param {string[]} names they go after the chosen frames */
export const addFrames = (names) =>
  withAnimation((animation) => {
    const first = Math.max(...chosenPositions(animation)) + 1;
    /** @type {(number | string)[]} */
    const positions = [...animation.frames.keys()];
    return arrange(animation, positions.toSpliced(first, 0, ...names), first, names.length);
  });

/** Takes the frames that are not in the atlas off its list, so that they do not come back. */
export const forgetMissingFrames = () =>
  withAnimation(({ name, frames }) =>
    edit({ op: "animation-frames", name, frames: [...frames.keys()], forget: true }),
  );

/** @param {object} set */
export const setTiming = (set) => edit({ op: "animation", name: currentAnimation()?.name, set });

/**
 * Times the frame, or all the chosen ones if it is among them.
 * @param {string} text milliseconds
 * @param {number} [position]
 */
export function setDuration(text, position) {
  const animation = currentAnimation();
  if (!animation || text === "") {
    return null;
  }
  const chosen = chosenPositions(animation);
  const timed = new Set(position === undefined || chosen.includes(position) ? chosen : [position]);
  return setTiming({ durations: animation.frames.map((_, each) => (timed.has(each) ? Number(text) : null)) });
}

/**
 * @param {string} name
 * @param {string[]} frames
 */
export async function addAnimation(name, frames) {
  await edit({ op: "add-animation", name, frames });
  const made = animationNamed(name);
  if (made) {
    openAnimation(made);
    update({ view: "animation" });
  }
}

/**
 * @param {string} name
 * @param {string} to
 */
export async function renameAnimation(name, to) {
  await edit({ op: "rename-animation", name, to });
  update({ animation: to });
}

/** @param {Animation} animation */
export async function removeAnimation(animation) {
  const index = store.state.animations.indexOf(animation);
  await edit({ op: "remove-animation", name: animation.name });
  const next = store.state.animations[index] ?? store.state.animations.at(-1);
  if (next) {
    showPosition(next, 0);
  }
}

/** @type {(frame: Frame, track: Track) => number[] | undefined} */
export function markOn(frame, { kind, name }) {
  const marks = shown(frame)[kind] ?? {};
  return Object.hasOwn(marks, name) ? marks[name] : undefined;
}

/**
 * @param {Animation} animation
 * @returns {Track[]}
 */
export function tracksOf(animation) {
  const frames = framesOf(animation).map(shown);
  return /** @type {const} */ (["points", "boxes"]).flatMap((kind) => {
    const names = new Set(frames.flatMap((frame) => Object.keys(frame[kind] ?? {})));
    return [...names].sort().map((name) => ({ kind, name }));
  });
}

/**
 * Gives frames a mark as another has it, and tells how many sprites that changed.
 * @param {Track} track
 * @param {Frame} source
 * @param {Frame[]} frames
 * @param {boolean} [byPivot] it keeps its distance from the pivot, in place of its pixel
 */
export async function copyMark(track, source, frames, byPivot = false) {
  const value = markOn(source, track) ?? [];
  const edits = [...new Set(frames)].flatMap((frame) => {
    const shift = (/** @type {number} */ axis) =>
      byPivot && axis < 2 ? pivotOf(frame)[axis] - pivotOf(source)[axis] : 0;
    const wanted = value.map((number, axis) => (shift(axis) ? tidy(number + shift(axis)) : number));
    return String(markOn(frame, track)) === String(wanted)
      ? []
      : [{ op: "sprites", names: [frame.name], set: { [track.kind]: { [track.name]: wanted } } }];
  });
  if (edits.length > 0) {
    await edit(...edits);
  }
  return edits.length;
}
