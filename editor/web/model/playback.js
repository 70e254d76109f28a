// The animation player's clock.
/** @import {Animation} from "./types.js" */
import { currentAnimation, framesOf, select } from "./selection.js";
import { store, update, watch } from "./store.js";

export const UNTIMED_FPS = 10;

/**
 * @param {Animation} animation
 * @param {number} position
 */
export const durationOf = (animation, position) =>
  animation.durations?.[position] ?? 1000 / (animation.fps ?? UNTIMED_FPS);

/** @type {(animation: Animation, position: number) => string} In milliseconds. */
export const durationText = (animation, position) =>
  String(Number(durationOf(animation, position).toFixed(2)));

export const animationOnShow = () => (store.view === "animation" ? currentAnimation() : undefined);

/** @param {Animation} animation */
export const turns = ({ frames, direction }) => frames.length > 1 && direction.startsWith("pingpong");

/**
 * How many passes it makes over its frames, or makes in each round if it loops.
 * @param {Animation} animation
 */
export const passesOf = (animation) => (!animation.loop && animation.repeat) || (turns(animation) ? 2 : 1);

/**
 * The steps that each pass adds: a ping-pong shows the frame at a turn once.
 * @param {Animation} animation
 */
const strideOf = (animation) => animation.frames.length - Number(turns(animation));

/** @param {Animation} animation */
const stepCount = (animation) =>
  passesOf(animation) * strideOf(animation) + Number(turns(animation) && !animation.loop);

/**
 * @param {Animation} animation
 * @param {number} step
 */
function positionAt(animation, step) {
  const last = animation.frames.length - 1;
  const along = turns(animation) ? last - Math.abs(last - (step % (2 * last))) : step % (last + 1);
  return animation.direction.endsWith("reverse") ? last - along : along;
}

/**
 * In milliseconds, to its end, or for one round if it loops.
 * @param {Animation} animation
 */
export function lengthOf(animation) {
  const [count, period] = [stepCount(animation), strideOf(animation) * (turns(animation) ? 2 : 1)];
  let total = 0;
  for (let step = 0; step < Math.min(count, period); step++) {
    total += durationOf(animation, positionAt(animation, step)) * Math.ceil((count - step) / period);
  }
  return total;
}

/**
 * The position on show. While paused, that of the current sprite.
 * @param {Animation} animation
 */
export function positionIn(animation) {
  const names = framesOf(animation).map((frame) => frame.name);
  const holds = store.playing ? store.playhead < names.length : names[store.playhead] === store.current;
  return holds ? store.playhead : Math.max(0, names.indexOf(store.current ?? ""));
}

/**
 * Stops on a frame, and selects it.
 * @param {Animation} animation
 * @param {number} position
 */
export function showPosition(animation, position) {
  const { name } = framesOf(animation)[position];
  update({ playing: false, playhead: position, rangeEnd: null, animation: animation.name });
  select(store.selection.size > 1 && store.selection.has(name) ? store.selection : [name], name);
}

/** @param {number} step 0 pauses */
export function stepFrame(step) {
  const animation = currentAnimation();
  if (animation) {
    showPosition(
      animation,
      (positionIn(animation) + step + animation.frames.length) % animation.frames.length,
    );
  }
}

export function togglePlaying() {
  const animation = currentAnimation();
  if (store.playing) {
    stepFrame(0);
  } else if (animation) {
    update({ playing: true, rangeEnd: null, playhead: positionIn(animation) });
  }
}

/** @param {Animation} animation */
export function openAnimation(animation) {
  showPosition(animation, 0);
  select([framesOf(animation)[0].name]);
  update({ playing: !matchMedia("(prefers-reduced-motion: reduce)").matches });
}

/** An undo may take the sprite on show out of its animation. The view then stays with the animation. */
function stayWithAnimation() {
  let before = { name: "", current: store.current };
  watch(["view", "state", "current", "animation"], () => {
    const stays = store.view === "animation" && store.current === before.current && !store.playing;
    const same = stays ? store.state.animations.find(({ name }) => name === before.name) : undefined;
    if (same && !framesOf(same).some(({ name }) => name === store.current)) {
      showPosition(same, Math.min(store.playhead, same.frames.length - 1));
    }
    before = { name: animationOnShow()?.name ?? "", current: store.current };
  });
}

/** Plays as an engine does: one that does not loop ends on its last step, and starts afresh from there. */
export function runPlayer() {
  stayWithAnimation();
  let timer = 0;
  /** Which pass it had reached, for after a pause or an edit. */
  let reached = { name: "", step: 0 };
  let wasPlaying = false;

  /** @param {Animation} animation */
  function firstStep(animation) {
    const count = stepCount(animation);
    const isShown = (/** @type {number} */ step) => positionAt(animation, step) === store.playhead;
    const resumes = reached.name === animation.name && reached.step < count && isShown(reached.step);
    const step = resumes ? reached.step : Math.max(0, [...animation.frames.keys()].findIndex(isShown));
    return !animation.loop && !wasPlaying && step === count - 1 ? 0 : step;
  }

  watch(["playing", "view", "state", "current", "animation"], () => {
    clearTimeout(timer);
    const animation = animationOnShow();
    if (!animation || !store.playing) {
      wasPlaying = false;
      update({ playing: false });
      return;
    }
    const count = stepCount(animation);
    let due = performance.now();
    /** @param {number} step */
    const show = (step) => {
      if (step === count && !animation.loop) {
        showPosition(animation, store.playhead);
        return;
      }
      reached = { name: animation.name, step: step % count };
      const playhead = positionAt(animation, step);
      const pass = Math.floor(Math.max(0, reached.step - Number(turns(animation))) / strideOf(animation));
      update({ playhead, pass });
      due = Math.max(due + durationOf(animation, playhead), performance.now());
      timer = setTimeout(show, due - performance.now(), reached.step + 1);
    };
    show(firstStep(animation));
    wasPlaying = true;
  });
}
