// Edits to sprites' logic data. They are shown at once, and saved behind that.
/** @import {Borders, Change, Frame, Rule} from "./types.js" */
import { resolvePivot } from "./pivots.js";
import { stepFrame } from "./playback.js";
import { targets } from "./selection.js";
import { edit } from "./session.js";
import { store, update } from "./store.js";

/**
 * @template T
 * @param {Record<string, T> | undefined} old
 * @param {Record<string, T | null> | undefined} news
 * @returns {Record<string, T> | undefined}
 */
function merged(old, news) {
  if (!news) {
    return old;
  }
  const entries = Object.entries({ ...old, ...news });
  return Object.fromEntries(entries.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
}

/**
 * @param {Frame} frame
 * @param {Rule} rule
 * @returns {Frame}
 */
function withRule(frame, { pivot, slice, points, boxes, outline, outlines }) {
  return {
    ...frame,
    pivot: pivot === undefined ? frame.pivot : pivot === null ? undefined : resolvePivot(pivot, frame),
    slice: slice === undefined ? frame.slice : (slice ?? undefined),
    points: merged(frame.points, points),
    boxes: merged(frame.boxes, boxes),
    outlineLimit: outline ?? frame.outlineLimit,
    ...(outlines !== undefined && { outlines: outlines ?? frame.outlines, outlinesDrawn: outlines !== null }),
  };
}

/**
 * The frame with the edits that the server has not yet confirmed.
 * @param {Frame} frame
 */
export function shown(frame) {
  for (const change of [...store.pending, store.draft]) {
    const rule = change?.get(frame.name);
    frame = rule ? withRule(frame, rule) : frame;
  }
  return frame;
}

export function currentFrame() {
  const frame = store.frames.get(store.current ?? "");
  return frame && shown(frame);
}

export const shownTargets = () => targets().map(shown);

/** An edit is meant for the frame on show, which while playing is not yet the current sprite. */
export function pause() {
  if (store.playing) {
    stepFrame(0);
  }
}

/**
 * @param {Frame[]} frames
 * @param {(frame: Frame) => Rule | null} ruleFor null leaves a sprite alone
 * @returns {Change}
 */
export function changeOf(frames, ruleFor) {
  const change = new Map();
  for (const frame of frames) {
    const rule = ruleFor(frame);
    if (rule) {
      change.set(frame.name, rule);
    }
  }
  return change;
}

/** @param {Change} change */
async function save(change) {
  /** @type {Map<string, {op: string, names: string[], set: Rule}>} */
  const edits = new Map();
  for (const [name, set] of change) {
    const key = JSON.stringify(set);
    const alike = edits.get(key) ?? { op: "sprites", names: [], set };
    alike.names.push(name);
    edits.set(key, alike);
  }
  if (edits.size === 0) {
    return;
  }
  update({ pending: [...store.pending, change] });
  try {
    await edit(...edits.values());
  } finally {
    update({ pending: store.pending.filter((other) => other !== change) });
  }
}

/**
 * Edits the selection, as one step to undo.
 * @param {(frame: Frame) => Rule | null} ruleFor
 */
export function changeTargets(ruleFor) {
  pause();
  return save(changeOf(shownTargets(), ruleFor));
}

/**
 * Edits only the sprite on show.
 * @param {(frame: Frame) => Rule | null} ruleFor
 */
export const changeSprite = (ruleFor) =>
  changeTargets((frame) => (frame.name === store.current ? ruleFor(frame) : null));

export async function saveDraft() {
  const { draft } = store;
  update({ draft: null });
  if (draft) {
    await save(draft);
  }
}

/**
 * Shrinks borders until they leave a pixel to stretch.
 * @param {number[]} borders
 * @param {Frame} frame
 * @param {number} [moved] the side that gives way first
 * @returns {Borders}
 */
export function fitBorders(borders, frame, moved = 0) {
  const fitted = /** @type {Borders} */ (borders.map((width) => Math.max(0, Math.round(width))));
  for (let i = 0; i < 4; i++) {
    const side = (moved + i) % 4;
    fitted[side] = Math.max(0, Math.min(fitted[side], frame.source[side % 2] - 1 - fitted[(side + 2) % 4]));
  }
  return fitted;
}
