// The parts of a sprite's logic data that can be dragged, and what dragging them changes. Each edited sprite's
// own mark moves as far as the one on show, and a sprite that lacks the mark does not gain it.
/** @import {Frame, Point, Rect, Rule} from "../model/types.js" */
/** @import {Drag} from "./viewport.js" */
import { changeOf, fitBorders, shownTargets } from "../model/changes.js";
import { pointAfter, replacing, verticesOf } from "../model/outlines.js";
import { carriedPivot, inPixels, pivotOf, tidy } from "../model/pivots.js";
import { store, update } from "../model/store.js";
import { contains } from "./geometry.js";

/**
 * @typedef {object} Grip
 * @property {string} mark see `store.mark`
 * @property {Rect} area in the sprite's pixels
 * @property {string} cursor
 * @property {boolean} [resizes] the arrow keys move a box, and leave its edges to the pointer
 * @property {(distance: Point, snap: Snap) => (target: Frame) => Rule | null} moved
 */

/** @typedef {(value: number) => number} Snap */

export const SIDES = ["left", "top", "right", "bottom"];

/** @type {Snap} */
export const snapped = (value) => (store.snap ? Math.round(value / store.snap) * store.snap : tidy(value));

/** @type {(point: Point, distance: Point, snap: Snap) => Point} */
export const shifted = ([x, y], [dx, dy], snap) => [snap(x + dx), snap(y + dy)];

/**
 * What moves any point as far as this one goes, once it has snapped.
 * @type {(point: Point, distance: Point, snap: Snap) => (other: Point) => Point}
 */
export function moverLike(point, distance, snap) {
  const [x, y] = shifted(point, distance, snap);
  return (other) => shifted(other, [x - point[0], y - point[1]], tidy);
}

/**
 * @template T
 * @param {Record<string, T> | undefined} marks
 * @param {string} name
 */
const markNamed = (marks = {}, name) => (Object.hasOwn(marks, name) ? marks[name] : null);

/**
 * A sprite with no pivot gets the one on show.
 * @param {Frame} frame
 * @returns {Grip}
 */
export function pivotGrip(frame) {
  const pivot = pivotOf(frame);
  return {
    mark: "pivot",
    area: [...pivot, 0, 0],
    cursor: "move",
    moved: (distance, snap) => (target) => ({
      pivot: target.pivot
        ? inPixels(moverLike(pivot, distance, snap)(target.pivot))
        : carriedPivot(shifted(pivot, distance, snap), frame, target),
    }),
  };
}

/**
 * @param {Frame} frame
 * @returns {Grip[]}
 */
export function pointGrips(frame) {
  return Object.entries(frame.points ?? {}).map(([name, point]) => ({
    mark: `points:${name}`,
    area: [...point, 0, 0],
    cursor: "move",
    moved: (distance, snap) => (target) => {
      const own = markNamed(target.points, name);
      return own && { points: { [name]: moverLike(point, distance, snap)(own) } };
    },
  }));
}

/** Corners before edges. For each axis, 0 is the near side, 1 the far side, and null the whole length. */
const BOX_HANDLES = /** @type {[number | null, number | null, string][]} */ ([
  [0, 0, "nwse"],
  [1, 1, "nwse"],
  [1, 0, "nesw"],
  [0, 1, "nesw"],
  [0, null, "ew"],
  [1, null, "ew"],
  [null, 0, "ns"],
  [null, 1, "ns"],
]);

/**
 * One axis of a box, after moving one of its ends.
 * @param {number} start
 * @param {number} length
 * @param {number | null} side
 * @param {number} distance
 */
function resized(start, length, side, distance) {
  const ends = [start, start + length].map((end, index) => (index === side ? tidy(end + distance) : end));
  return [Math.min(...ends), Math.max(0.5, tidy(Math.abs(ends[1] - ends[0])))];
}

/**
 * @param {Frame} frame
 * @returns {Grip[]}
 */
export function boxEdgeGrips(frame) {
  return Object.entries(frame.boxes ?? {}).flatMap(([name, [x, y, w, h]]) =>
    BOX_HANDLES.map(([across, down, cursor]) => ({
      mark: `boxes:${name}`,
      area: [x + w * (across ?? 0), y + h * (down ?? 0), across === null ? w : 0, down === null ? h : 0],
      cursor: `${cursor}-resize`,
      resizes: true,
      moved: (distance, snap) => (target) => {
        const own = markNamed(target.boxes, name);
        if (!own) {
          return null;
        }
        const [dx, dy] = moverLike([x + w * (across ?? 0), y + h * (down ?? 0)], distance, snap)([0, 0]);
        const [left, width] = resized(own[0], own[2], across, dx);
        const [top, height] = resized(own[1], own[3], down, dy);
        return { boxes: { [name]: [left, top, width, height] } };
      },
    })),
  );
}

/**
 * Smallest first, so that a box within another can be reached.
 * @param {Frame} frame
 * @returns {Grip[]}
 */
export function boxGrips(frame) {
  return Object.entries(frame.boxes ?? {})
    .sort(([, a], [, b]) => a[2] * a[3] - b[2] * b[3])
    .map(([name, [x, y, w, h]]) => ({
      mark: `boxes:${name}`,
      area: [x, y, w, h],
      cursor: "move",
      moved: (distance, snap) => (target) => {
        const own = markNamed(target.boxes, name);
        return (
          own && {
            boxes: { [name]: [...moverLike([x, y], distance, snap)([own[0], own[1]]), own[2], own[3]] },
          }
        );
      },
    }));
}

/**
 * @param {Frame} frame
 * @returns {Grip[]}
 */
export function sliceGrips({ slice, source }) {
  return (slice ?? []).map((width, side) => {
    const axis = side % 2;
    const at = side < 2 ? width : source[axis] - width;
    return {
      mark: `slice:${SIDES[side]}`,
      area: axis === 0 ? [at, 0, 0, source[1]] : [0, at, source[0], 0],
      cursor: axis === 0 ? "ew-resize" : "ns-resize",
      moved: (distance) => (target) => {
        const moved = target.slice?.with(side, target.slice[side] + distance[axis] * (side < 2 ? 1 : -1));
        return moved ? { slice: fitBorders(moved, target, side) } : null;
      },
    };
  });
}

/**
 * Outlines differ from sprite to sprite, so these move only the one on show.
 * @param {Frame} frame
 * @returns {Grip[]}
 */
export function vertexGrips(frame) {
  return verticesOf(frame).map((vertex) => ({
    mark: vertex.mark,
    area: [...vertex.at, 0, 0],
    cursor: "move",
    moved: (distance, snap) => (target) =>
      target.name === frame.name ? replacing(frame, vertex, shifted(vertex.at, distance, snap)) : null,
  }));
}

/**
 * The nearest edge of an outline within reach: the vertex that it starts at, and how far along it the point is.
 * @param {Frame} frame
 * @param {Point} point
 * @param {number} reach
 */
export function edgeAt(frame, [x, y], reach) {
  const edges = verticesOf(frame).map((vertex) => {
    const [[left, top], end] = [vertex.at, pointAfter(frame, vertex)];
    const [dx, dy] = [end[0] - left, end[1] - top];
    const along = ((x - left) * dx + (y - top) * dy) / (dx * dx + dy * dy);
    return { vertex, along, gap: Math.hypot(left + along * dx - x, top + along * dy - y) };
  });
  return edges
    .filter(({ along, gap }) => along > 0 && along < 1 && gap <= reach)
    .sort((a, b) => a.gap - b.gap)
    .at(0);
}

/**
 * @param {Grip[]} grips in order of priority
 * @param {Point} point
 * @param {number} reach
 */
export function gripAt(grips, point, reach) {
  return grips.find(({ mark, area: [x, y, w, h] }) => {
    // A guide has a knob beyond the sprite's edge.
    const [dx, dy] = [w, h].map((length) => (length && mark.startsWith("slice:") ? 2 * reach : 0));
    const margin = w && h ? 0 : w || h ? 0.6 : 1.3;
    return contains([x - dx, y - dy, w + 2 * dx, h + 2 * dy], point, margin * reach);
  });
}

/**
 * @param {Grip} grip
 * @returns {Drag}
 */
export function dragOf(grip) {
  const frames = shownTargets();
  update({ mark: grip.mark });
  return { move: (distance) => update({ draft: changeOf(frames, grip.moved(distance, snapped)) }) };
}

/**
 * Moves the chosen mark, or the pivot if this sprite lacks it.
 * @param {Grip[]} grips
 * @param {Point} step
 */
export function nudgeChosen(grips, step) {
  const named = (/** @type {string} */ mark) => grips.find((grip) => grip.mark === mark && !grip.resizes);
  const grip = named(store.mark) ?? named("pivot");
  if (grip) {
    update({ mark: grip.mark, draft: changeOf(shownTargets(), grip.moved(step, tidy)) });
  }
}
