// Draws a sprite's logic data over it.
/** @import {Frame} from "../model/types.js" */
/** @import {Pen} from "./pen.js" */
import { chosenVertex, crossesAt } from "../model/outlines.js";
import { pivotOf } from "../model/pivots.js";
import { store } from "../model/store.js";
import { sliceGrips } from "./grips.js";
import { COLOURS } from "./pen.js";

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
export function drawOutlines(pen, frame) {
  const chosen = chosenVertex();
  frame.outlines?.forEach((points, polygon) => {
    const isChosen = polygon === chosen?.polygon;
    const colour = isChosen && crossesAt(points, chosen.index) ? COLOURS.before : COLOURS.outline;
    pen.line([...points, points[0]], colour, { width: isChosen ? 2 : 1.5 });
    points.forEach((point) => pen.dot(point, colour, { radius: 3 }));
  });
  if (chosen) {
    pen.dot(chosen.at, "#ffffff", { radius: 6 });
    pen.dot(chosen.at, COLOURS.outline, { radius: 3 });
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
export function drawGuides(pen, frame) {
  const overhang = (12 * pen.unit) / pen.camera.zoom;
  for (const {
    mark,
    area: [x, y, w, h],
  } of sliceGrips(frame)) {
    const [dx, dy] = w ? [overhang, 0] : [0, overhang];
    const chosen = store.mark === mark;
    pen.line(
      [
        [x - dx, y - dy],
        [x + w + dx, y + h + dy],
      ],
      COLOURS.slice,
      { width: chosen ? 2 : 1 },
    );
    pen.dot([x - dx, y - dy], COLOURS.slice, { radius: chosen ? 4 : 3, square: true });
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
export function drawBoxesAndPoints(pen, frame) {
  for (const [name, box] of Object.entries(frame.boxes ?? {})) {
    const [x, y, w, h] = box;
    const chosen = store.mark === `boxes:${name}`;
    if (chosen) {
      pen.tint([box], COLOURS.boxes);
    }
    pen.frames([box], COLOURS.boxes, chosen ? 2 : 1.5);
    pen.label(name, [x, y], COLOURS.boxes, [0, -21]);
    for (const corner of chosen ? [0, 1, 2, 3] : []) {
      pen.dot([x + w * (corner % 2), y + h * (corner >> 1)], "#ffffff", { radius: 3, square: true });
    }
  }
  for (const [name, point] of Object.entries(frame.points ?? {})) {
    const chosen = store.mark === `points:${name}`;
    if (chosen) {
      pen.dot(point, "#ffffff", { radius: 7 });
    }
    pen.dot(point, COLOURS.points);
    pen.label(name, point, COLOURS.points, [8, 8]);
  }
}

/**
 * @param {Pen} pen
 * @param {Frame} frame
 */
export function drawPivot(pen, frame) {
  pen.crosshair(pivotOf(frame), frame.pivot ? COLOURS.pivot : COLOURS.muted, {
    arm: 14,
    ring: store.mark === "pivot",
  });
}
