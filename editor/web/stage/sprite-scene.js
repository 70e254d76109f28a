// One sprite, untrimmed, with its logic data, and beside a nine-slice its stretched preview.
/** @import {Frame, Point, Rect} from "../model/types.js" */
/** @import {Scene} from "./viewport.js" */
/** @import {Pen} from "./pen.js" */
import { changeTargets, currentFrame } from "../model/changes.js";
import { addVertex, chosenVertex, verticesOf } from "../model/outlines.js";
import { carriedPivot, pivotOf } from "../model/pivots.js";
import { store, update } from "../model/store.js";
import { dimensions } from "../widgets/words.js";
import { drawSprite, drawStretched } from "./art.js";
import { contains, union } from "./geometry.js";
import * as grips from "./grips.js";
import { drawBoxesAndPoints, drawGuides, drawOutlines, drawPivot } from "./marks.js";
import { COLOURS } from "./pen.js";
import { wiresOf } from "./polygons.js";

/** @param {Frame} frame */
const gripsOf = (frame) => [
  grips.pivotGrip(frame),
  ...grips.pointGrips(frame),
  ...grips.boxEdgeGrips(frame).filter(({ mark }) => mark === store.mark),
  ...grips.vertexGrips(frame),
  ...grips.boxEdgeGrips(frame),
  ...grips.sliceGrips(frame),
  ...grips.boxGrips(frame),
];

/** The marks that N goes through. An outline counts as one, since its vertices have keys of their own. */
export function marksOfSprite() {
  const frame = currentFrame();
  if (!frame) {
    return [];
  }
  const marks = [grips.pointGrips, grips.boxEdgeGrips, grips.sliceGrips].flatMap((of) =>
    of(frame).map(({ mark }) => mark),
  );
  const vertex = chosenVertex() ?? verticesOf(frame).at(0);
  return ["pivot", ...new Set(marks), ...(frame.slice ? ["stretch"] : []), ...(vertex ? [vertex.mark] : [])];
}

/**
 * @param {Frame} frame
 * @returns {Rect | null}
 */
function previewRect({ slice, source }) {
  if (!slice) {
    return null;
  }
  const [w, h] = source.map((side, axis) =>
    Math.max(slice[axis] + slice[axis + 2], Math.round(side * store.stretch[axis])),
  );
  const gap = Math.ceil(Math.max(...source) / 4);
  return source[0] > 1.5 * source[1] ? [0, source[1] + gap, w, h] : [source[0] + gap, 0, w, h];
}

/**
 * @param {Frame} frame
 * @param {Point} point
 * @param {number} reach
 */
function touchesPreviewCorner(frame, point, reach) {
  const rect = previewRect(frame);
  return rect !== null && contains([rect[0] + rect[2], rect[1] + rect[3], 0, 0], point, 1.5 * reach);
}

/**
 * @param {Frame} frame
 * @returns {(distance: Point) => void}
 */
function previewResizer(frame) {
  const [, , w, h] = previewRect(frame) ?? [0, 0, 0, 0];
  return ([dx, dy]) => update({ stretch: [(w + dx) / frame.source[0], (h + dy) / frame.source[1]] });
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
function drawPreview(pen, frame) {
  const rect = previewRect(frame);
  if (rect && frame.slice) {
    const [x, y, w, h] = rect;
    pen.board(rect);
    drawStretched(pen.context, frame, frame.slice, pen.camera.rectToScreen(rect), pen.camera.zoom);
    pen.label(`Stretched to ${dimensions([w, h])}`, [x, y], COLOURS.slice, [0, -23]);
    pen.dot([x + w, y + h], COLOURS.slice, { radius: store.mark === "stretch" ? 6 : 5, square: true });
  }
}

/** @type {Scene} */
export const spriteScene = {
  label: "Sprite. The arrow keys move the pivot, point, box or guide; N chooses the next of them.",

  subject() {
    const frame = currentFrame();
    if (!frame) {
      return null;
    }
    const rect = union([0, 0, ...frame.source], previewRect(frame) ?? [0, 0, 0, 0]);
    return { key: `${frame.source} ${Boolean(frame.slice)}`, rect: union(rect, [...pivotOf(frame), 0, 0]) };
  },

  draw(pen) {
    const frame = /** @type {Frame} */ (currentFrame());
    pen.board([0, 0, ...frame.source]);
    drawSprite(pen.context, frame, pen.camera.toScreen([0, 0]), pen.camera.zoom);
    pen.grid([0, 0, ...frame.source]);
    if (store.showBounds) {
      pen.frames([frame.trim], COLOURS.muted, -1);
      pen.frames(frame.pieces?.map((piece) => piece.trim) ?? [], COLOURS.faint);
      pen.segments(wiresOf(frame), COLOURS.muted);
    }
    drawPreview(pen, frame);
    drawOutlines(pen, frame);
    drawGuides(pen, frame);
    drawBoxesAndPoints(pen, frame);
    drawPivot(pen, frame);
  },

  hover(point, reach) {
    const frame = currentFrame();
    if (!frame || !point) {
      return { cursor: "", readout: "" };
    }
    const grip = grips.gripAt(gripsOf(frame), point, reach);
    const onEdge = !grip?.area.slice(2).includes(0) && grips.edgeAt(frame, point, reach / 2);
    return {
      cursor: touchesPreviewCorner(frame, point, reach)
        ? "nwse-resize"
        : onEdge
          ? "copy"
          : (grip?.cursor ?? "grab"),
      readout: contains([0, 0, ...frame.source], point) ? point.map(Math.floor).join(", ") : "",
    };
  },

  grab(point, reach) {
    const frame = currentFrame();
    if (frame && touchesPreviewCorner(frame, point, reach)) {
      update({ mark: "stretch" });
      return { move: previewResizer(frame) };
    }
    const grip = frame && grips.gripAt(gripsOf(frame), point, reach);
    return grip ? grips.dragOf(grip) : null;
  },

  doubleClick(point, reach) {
    const frame = currentFrame();
    if (!frame || grips.gripAt(grips.vertexGrips(frame), point, reach)) {
      return null;
    }
    const edge = grips.edgeAt(frame, point, reach / 2);
    if (edge || !contains([0, 0, ...frame.source], point, 1)) {
      return edge && addVertex(edge.vertex, edge.along);
    }
    update({ mark: "pivot" });
    return changeTargets((target) => ({
      pivot: carriedPivot(grips.shifted(point, [0, 0], grips.snapped), frame, target),
    }));
  },

  nudge(step) {
    const frame = currentFrame();
    if (frame?.slice && store.mark === "stretch") {
      previewResizer(frame)(step);
    } else if (frame) {
      grips.nudgeChosen(gripsOf(frame), step);
    }
  },
};
