// Edits to collision outlines. A limit goes to the whole selection; vertices belong to the sprite on show.
/** @import {Frame, Point, Rule} from "./types.js" */
import { refuse } from "../widgets/refusals.js";
import { changeSprite, changeTargets, currentFrame } from "./changes.js";
import { tidy } from "./pivots.js";
import { store, update } from "./store.js";

export const USUAL_LIMIT = 16;
export const FEWEST_VERTICES = 3;
export const MOST_VERTICES = 1024;

/** @typedef {{mark: string, polygon: number, index: number, at: Point}} Vertex */

/** @type {Map<string, Point[][]>} Drawn outlines that were switched off in this window. */
const switchedOff = new Map();

/** @type {(polygon: number, index: number) => string} */
const markOf = (polygon, index) => `vertex:${polygon}:${index}`;

/**
 * @param {Frame | undefined} frame
 * @returns {Vertex[]}
 */
export const verticesOf = (frame) =>
  (frame?.outlines ?? []).flatMap((points, polygon) =>
    points.map((at, index) => ({ mark: markOf(polygon, index), polygon, index, at })),
  );

export const chosenVertex = () => verticesOf(currentFrame()).find(({ mark }) => mark === store.mark);

/** @param {Frame} frame */
export const hasOutline = (frame) =>
  frame.outlinesDrawn ? Boolean(frame.outlines?.length) : Boolean(frame.outlineLimit);

/**
 * Off is an empty list of polygons, which leaves the limit in the project.
 * @param {boolean} on
 */
export const switchOutlines = (on) =>
  changeTargets((frame) => {
    const key = `${store.state.project?.path}\n${frame.name}`;
    if (hasOutline(frame) === on) {
      return null;
    }
    if (on) {
      const outlines = switchedOff.get(key) ?? null;
      return { outlines, ...(!outlines && !frame.outlineLimit && { outline: USUAL_LIMIT }) };
    }
    switchedOff.delete(key);
    if (frame.outlinesDrawn && frame.outlines) {
      switchedOff.set(key, frame.outlines);
    }
    return { outlines: [] };
  });

/**
 * Traces afresh those of the selection that have an outline.
 * @param {number} [limit] by default, each one's own
 */
export function traceOutlines(limit) {
  if (
    limit !== undefined &&
    !(Number.isInteger(limit) && limit >= FEWEST_VERTICES && limit <= MOST_VERTICES)
  ) {
    refuse(`Type a whole number from ${FEWEST_VERTICES} to ${MOST_VERTICES}.`);
  }
  return changeTargets((frame) =>
    hasOutline(frame)
      ? {
          outline: limit ?? (frame.outlineLimit || USUAL_LIMIT),
          ...(frame.outlinesDrawn && { outlines: null }),
        }
      : null,
  );
}

/**
 * @param {Frame} frame
 * @param {Vertex} vertex
 * @param {...Point} points what takes its place
 * @returns {Rule}
 */
export function replacing({ outlines = [] }, { polygon, index }, ...points) {
  return { outlines: outlines.with(polygon, outlines[polygon].toSpliced(index, 1, ...points)) };
}

/**
 * Where the edge that starts at a vertex ends.
 * @param {Frame} frame
 * @param {Vertex} vertex
 */
export function pointAfter({ outlines = [] }, { polygon, index }) {
  return outlines[polygon][(index + 1) % outlines[polygon].length];
}

/**
 * Adds a vertex on an edge, and chooses it.
 * @param {Vertex} [after] by default the chosen one, or else the first
 * @param {number} [along] the edge, from 0 to 1
 */
export function addVertex(after = chosenVertex() ?? verticesOf(currentFrame()).at(0), along = 0.5) {
  if (!after) {
    refuse("This sprite has no outline. Switch on “Collision outline” first.");
  }
  update({ mark: markOf(after.polygon, after.index + 1) });
  return changeSprite((frame) => {
    const end = pointAfter(frame, after);
    const [x, y] = after.at.map((start, axis) => tidy(start + along * (end[axis] - start)));
    return replacing(frame, after, after.at, [x, y]);
  });
}

/** A triangle goes whole, unless it is the only polygon. */
export function removeVertex() {
  const [vertex, outlines] = [chosenVertex(), currentFrame()?.outlines];
  if (!vertex || !outlines) {
    return null;
  }
  const { polygon, index } = vertex;
  const isTriangle = outlines[polygon].length <= FEWEST_VERTICES;
  if (isTriangle && outlines.length === 1) {
    refuse("An outline needs three vertices. To remove it, switch off “Collision outline”.");
  }
  update({ mark: isTriangle ? markOf(0, 0) : markOf(polygon, Math.max(0, index - 1)) });
  return changeSprite((frame) =>
    isTriangle ? { outlines: outlines.toSpliced(polygon, 1) } : replacing(frame, vertex),
  );
}

/** @param {number} step */
export function stepVertex(step) {
  const marks = verticesOf(currentFrame()).map(({ mark }) => mark);
  const at = marks.indexOf(store.mark);
  update({ mark: marks.at(at < 0 ? Math.min(step, 0) : (at + step) % marks.length) ?? store.mark });
}

/** @type {(a: Point, b: Point, c: Point) => number} */
const sideOf = (a, b, c) => Math.sign((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]));

/**
 * Whether an edge of this vertex crosses another. It only warns during a drag; the packer is the judge.
 * @param {Point[]} points
 * @param {number} index
 */
export function crossesAt(points, index) {
  const edges = points.map((point, i) => [point, points[(i + 1) % points.length]]);
  return [edges[index], edges[(index || points.length) - 1]].some(([a, b]) =>
    edges.some(([c, d]) => sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0),
  );
}
