// An animation's frames side by side, each with its duration and the marks that it carries. Thousands of
// numbered tiles make an animation too, so only the columns near the view exist.
/** @import {Animation, Frame} from "../model/types.js" */
/** @import {Track} from "../model/animations.js" */
import { askToCopyMark } from "../dialogs/animations.js";
import {
  between,
  chooseRange,
  chosenPositions,
  markOn,
  moveFrames,
  rangeEndIn,
  removeFrames,
  repeatFrames,
  setDuration,
  tracksOf,
} from "../model/animations.js";
import { animationOnShow, durationText, positionIn, showPosition, togglePlaying } from "../model/playback.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { drawThumbnail } from "../stage/art.js";
import { field } from "../widgets/controls.js";
import { fill, h, hasCommandKey, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { attempt } from "../widgets/refusals.js";
import { COLUMN_WIDTH, dragFrames, dragMark } from "./timeline-drags.js";

const THUMBNAIL = 52;
const SPARE_COLUMNS = 8;

/** @param {Track} track */
const keyOf = ({ kind, name }) => `${kind}:${name}`;

/** @param {Track} track */
const titleOf = ({ kind, name }) => `${kind === "points" ? "point" : "box"} ${name}`;

/** @param {Track} track */
function trackName(track) {
  const label = `Copy the ${titleOf(track)} to other frames`;
  const onclick = () => askToCopyMark(track);
  return h(
    "button",
    { className: `track-name ${track.kind}`, ariaLabel: label, title: label, onclick },
    h("span", "label", track.name),
    icon("copy"),
  );
}

/**
 * @param {HTMLElement} lane
 * @param {number} position
 */
function column(lane, position) {
  const animation = () => /** @type {Animation} */ (animationOnShow());
  const canvas = h("canvas", "thumbnail");
  const picture = h(
    "button",
    { className: "picture", ariaLabel: `Frame ${position + 1}` },
    canvas,
    h("small", {}, String(position + 1)),
  );
  picture.onpointerdown = (event) =>
    event.button === 0 && !event.shiftKey && dragFrames(event, lane, animation(), position);
  picture.onclick = (event) =>
    chooseRange(animation(), event.shiftKey ? positionIn(animation()) : position, position);
  const properties = {
    type: "number",
    min: "1",
    className: "",
    ariaLabel: `Duration of frame ${position + 1}`,
  };
  const duration = field(properties, (text) => setDuration(text, position));
  duration.input.onfocus = () => {
    if (store.playing || !chosenPositions(animation()).includes(position)) {
      showPosition(animation(), position);
    }
    duration.input.select();
  };
  const marks = h("div");
  const element = h("div", "frame", picture, h("label", "duration", duration.input, "ms"), marks);
  element.style.left = `${position * COLUMN_WIDTH}px`;

  /** @type {(track: Track, isCarried: boolean) => HTMLElement} */
  const markCell = (track, isCarried) => {
    const cell = h("div", `track-cell ${track.kind}`);
    if (isCarried) {
      Object.assign(cell, { role: "img", ariaLabel: `Frame ${position + 1} has the ${titleOf(track)}` });
      cell.title = `Drag along to copy “${track.name}”`;
    }
    cell.onpointerdown = (event) => {
      showPosition(animation(), position);
      update({ mark: keyOf(track) });
      return isCarried && event.button === 0 && dragMark(event, lane, animation(), position, track);
    };
    return cell;
  };
  const rebuild = whenChanged();
  /** @type {{frame?: Frame, pixels?: number}} */
  let drawn = {};
  /** @param {Track[]} tracks */
  const showContent = (tracks) => {
    const frame = store.state.frames[animation().frames[position]];
    if (drawn.frame !== frame || drawn.pixels !== store.pixels) {
      drawn = { frame, pixels: store.pixels };
      drawThumbnail(canvas, frame, THUMBNAIL);
    }
    picture.title = frame.name;
    duration.show(durationText(animation(), position));
    const carried = tracks.map((track) => Boolean(markOn(frame, track)));
    rebuild([tracks, carried], () => fill(marks, ...tracks.map((track, i) => markCell(track, carried[i]))));
  };
  /** @type {(isCurrent: boolean, isChosen: boolean) => void} */
  const showPlace = (isCurrent, isChosen) => {
    picture.ariaCurrent = String(isCurrent);
    picture.tabIndex = duration.input.tabIndex = isCurrent ? 0 : -1;
    element.classList.toggle("chosen", isChosen);
  };
  return { element, picture, showContent, showPlace };
}

/**
 * @param {KeyboardEvent} event
 * @param {Animation} animation
 * @returns {(() => unknown) | undefined}
 */
function commandFor(event, animation) {
  const [position, last] = [positionIn(animation), animation.frames.length - 1];
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (step && event.altKey) {
    return () => moveFrames(step);
  }
  if (step && event.shiftKey) {
    const rangeEnd = Math.max(0, Math.min(rangeEndIn(animation) + step, last));
    return () => chooseRange(animation, position, rangeEnd);
  }
  if (step) {
    const wrapped = (position + step + last + 1) % (last + 1);
    return () => showPosition(animation, Number.isFinite(step) ? wrapped : step < 0 ? 0 : last);
  }
  if (hasCommandKey(event)) {
    return { d: repeatFrames, a: () => chooseRange(animation, 0, last) }[event.key.toLowerCase()];
  }
  return { Delete: removeFrames, Backspace: removeFrames, " ": togglePlaying }[event.key];
}

export function timelineStrip() {
  const names = h("div", "track-names");
  const lane = h("div", "lane");
  const element = h("div", { className: "filmstrip", role: "group", ariaLabel: "Frames" }, names, lane);
  /** @type {Map<number, ReturnType<typeof column>>} */
  const columns = new Map();
  /** @type {Track[]} */
  let tracks = [];

  /** @param {boolean} hasChanged whether the columns that exist are out of date */
  function showColumns(hasChanged) {
    const animation = animationOnShow();
    if (!animation) {
      return;
    }
    const [position, count] = [positionIn(animation), animation.frames.length];
    const end = store.playing ? position : rangeEndIn(animation);
    const [from, to] = [element.scrollLeft, element.scrollLeft + innerWidth].map((x) =>
      Math.floor(x / COLUMN_WIDTH),
    );
    const near = between(from - SPARE_COLUMNS, to).filter((each) => each >= 0 && each < count);
    const wanted = new Set([...near, position]);
    const hadFocus = [...columns.values()].some(({ picture }) => picture === document.activeElement);
    for (const [each, { element: old }] of columns) {
      if (!wanted.has(each)) {
        columns.delete(each);
        old.remove();
      }
    }
    for (const each of wanted) {
      const known = columns.get(each);
      const shown = known ?? column(lane, each);
      if (!known) {
        columns.set(each, shown);
        lane.append(shown.element);
      }
      if (!known || hasChanged) {
        shown.showContent(tracks);
      }
      shown.showPlace(each === position, (each - position) * (each - end) <= 0);
    }
    if (hadFocus) {
      columns.get(position)?.picture.focus({ preventScroll: true });
    }
  }

  const rebuild = whenChanged();
  watch([...EDITED, "view", "pixels"], () => {
    const animation = animationOnShow();
    tracks = animation ? tracksOf(animation) : [];
    rebuild(tracks, () => fill(names, ...tracks.map(trackName)));
    lane.style.width = `${(animation?.frames.length ?? 0) * COLUMN_WIDTH}px`;
    showColumns(true);
  });
  watch(["view", "current", "animation", "playhead", "playing", "rangeEnd"], () => {
    const animation = animationOnShow();
    if (animation && !store.playing && !lane.matches(".dragging")) {
      const left = rangeEndIn(animation) * COLUMN_WIDTH;
      const room = element.clientWidth - lane.offsetLeft - COLUMN_WIDTH;
      element.scrollLeft = Math.min(left, Math.max(element.scrollLeft, left - room));
    }
    showColumns(false);
  });
  element.onscroll = () => showColumns(false);
  lane.onkeydown = (event) => {
    const animation = animationOnShow();
    const command = animation && event.target instanceof HTMLButtonElement && commandFor(event, animation);
    if (command) {
      event.preventDefault();
      attempt(/** @type {HTMLElement} */ (event.target), command);
    }
  };
  // Firefox clicks a button when Space comes up, whatever became of its going down.
  lane.onkeyup = (event) => void (event.key === " " && event.preventDefault());
  return element;
}
