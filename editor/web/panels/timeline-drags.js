// Dragging in the timeline: a frame to another place or off the strip, and a mark along its track.
/** @import {Animation} from "../model/types.js" */
/** @import {Track} from "../model/animations.js" */
import { announceCopy } from "../dialogs/animations.js";
import { between, chosenPositions, copyMark, placeFrames, removeFrames } from "../model/animations.js";
import { showPosition } from "../model/playback.js";
import { framesOf } from "../model/selection.js";
import { h } from "../widgets/dom.js";
import { attempt } from "../widgets/refusals.js";

export const COLUMN_WIDTH = 64;
const [LEAST_DRAG, REMOVAL_DISTANCE, SCROLL_EDGE, SCROLL_STEP] = [5, 48, 24, 8];

/**
 * @typedef {object} Drop What letting go would do.
 * @property {string} says
 * @property {() => unknown} run
 * @property {[from: number, to: number]} [span] the columns' edges to mark
 */

/**
 * Escape abandons it, and the strip scrolls while the pointer is at its ends.
 * @param {PointerEvent} press
 * @param {HTMLElement} lane
 * @param {HTMLElement} marker
 * @param {(column: number, event: PointerEvent) => Drop} dropAt the column has a fraction
 */
function followDrag(press, lane, marker, dropAt) {
  const scroller = /** @type {HTMLElement} */ (lane.parentElement);
  const tip = h("div", "drag-tip");
  const listening = new AbortController();
  let latest = press;
  /** @type {Drop | null} */
  let drop = null;
  const look = () => {
    drop = dropAt((latest.clientX - lane.getBoundingClientRect().left) / COLUMN_WIDTH, latest);
    const [from, to] = drop.span ?? [0, 0];
    marker.hidden = !drop.span;
    Object.assign(marker.style, {
      left: `${from * COLUMN_WIDTH}px`,
      width: `${(to - from) * COLUMN_WIDTH}px`,
    });
    tip.textContent = drop.says;
    Object.assign(tip.style, { left: `${latest.clientX}px`, top: `${latest.clientY}px` });
  };
  const scroll = () => {
    if (!listening.signal.aborted) {
      const { left, right } = scroller.getBoundingClientRect();
      const start = left + lane.offsetLeft;
      const way = Number(latest.clientX > right - SCROLL_EDGE) - Number(latest.clientX < start + SCROLL_EDGE);
      scroller.scrollLeft += way * SCROLL_STEP;
      look();
      requestAnimationFrame(scroll);
    }
  };
  const end = () => {
    listening.abort();
    marker.remove();
    tip.remove();
    lane.classList.remove("dragging");
  };
  /** @type {<K extends keyof WindowEventMap>(type: K, react: (event: WindowEventMap[K]) => void) => void} */
  const on = (type, react) => addEventListener(type, react, { capture: true, signal: listening.signal });
  on("pointermove", (event) => {
    latest = event;
    if (drop) {
      look();
    } else if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) >= LEAST_DRAG) {
      lane.setPointerCapture(event.pointerId);
      lane.classList.add("dragging");
      lane.append(marker);
      document.body.append(tip);
      scroll();
    }
  });
  on("pointerup", (event) => {
    latest = event;
    if (drop) {
      look();
      attempt(scroller, drop.run);
    }
    end();
  });
  on("pointercancel", end);
  on("keydown", (event) => {
    if (event.key === "Escape") {
      event.preventDefault();
      end();
    }
  });
}

/**
 * @param {PointerEvent} press
 * @param {HTMLElement} lane
 * @param {Animation} animation
 * @param {number} position
 */
export function dragFrames(press, lane, animation, position) {
  if (!chosenPositions(animation).includes(position)) {
    showPosition(animation, position);
  }
  followDrag(press, lane, h("div", "drop-marker"), (column, event) => {
    const { top, bottom } = /** @type {HTMLElement} */ (lane.parentElement).getBoundingClientRect();
    if (event.clientY < top - REMOVAL_DISTANCE || event.clientY > bottom + REMOVAL_DISTANCE) {
      return { says: "Remove from the animation", run: removeFrames };
    }
    const gap = Math.max(0, Math.min(Math.round(column), animation.frames.length));
    const copies = event.altKey || event.ctrlKey;
    return {
      says: copies ? "Repeat here" : "Move here · Alt repeats",
      run: () => placeFrames(() => gap, copies),
      span: [gap, gap],
    };
  });
}

/**
 * @param {PointerEvent} press on the mark
 * @param {HTMLElement} lane
 * @param {Animation} animation
 * @param {number} position
 * @param {Track} track
 */
export function dragMark(press, lane, animation, position, track) {
  const frames = framesOf(animation);
  const marker = h("div", `fill-marker ${track.kind}`);
  marker.style.top = `${/** @type {HTMLElement} */ (press.target).offsetTop}px`;
  followDrag(press, lane, marker, (column) => {
    const reached = Math.max(0, Math.min(Math.floor(column), frames.length - 1));
    const [first, last] = [Math.min(position, reached), Math.max(position, reached)];
    const targets = between(first, last).map((each) => frames[each]);
    return first === last
      ? { says: "Drag along to copy", run: () => {} }
      : {
          says: `Copy to frames ${first + 1} to ${last + 1}`,
          run: async () => announceCopy(track, await copyMark(track, frames[position], targets)),
          span: [first, last + 1],
        };
  });
}
