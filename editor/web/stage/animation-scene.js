// An animation as a game shows it: every frame about its pivot, which is the world's origin.
/** @import {Animation, Frame, Point, Rect} from "../model/types.js" */
/** @import {Scene} from "./viewport.js" */
/** @import {Grip} from "./grips.js" */
import { shown } from "../model/changes.js";
import { inPixels, pivotOf } from "../model/pivots.js";
import { positionIn, stepFrame } from "../model/playback.js";
import { currentAnimation, framesOf } from "../model/selection.js";
import { store } from "../model/store.js";
import { drawGhost, drawSprite } from "./art.js";
import { union } from "./geometry.js";
import * as grips from "./grips.js";
import { drawBoxesAndPoints, drawPivot } from "./marks.js";
import { COLOURS, Pen } from "./pen.js";

/**
 * @param {Frame} frame
 * @returns {Point}
 */
function cornerOf(frame) {
  const [x, y] = pivotOf(frame);
  return [-x, -y];
}

/** @type {(frame: Frame, point: Point) => Point} */
const inSprite = (frame, point) => grips.shifted(point, pivotOf(frame), Number);

/** The frame on show, or one a few steps from it. */
function frameAt(step = 0) {
  const animation = currentAnimation();
  if (!animation) {
    return undefined;
  }
  const frames = framesOf(animation);
  const position = positionIn(animation) + step;
  const frame = animation.loop ? frames.at(position % frames.length) : frames[position];
  return frame && shown(frame);
}

/**
 * Here the pivot stands still and the art is moved. Each frame keeps its own offset from the others.
 * @param {Frame} frame
 * @returns {Grip}
 */
function artGrip(frame) {
  const pivot = pivotOf(frame);
  return {
    mark: "pivot",
    area: frame.trim,
    cursor: "move",
    moved([dx, dy], snap) {
      const move = grips.moverLike(pivot, [-dx, -dy], snap);
      return (target) => ({ pivot: inPixels(move(pivotOf(target))) });
    },
  };
}

/**
 * Boxes usually cover the art, so the inside of one is taken only once it has been chosen.
 * @param {Frame} frame
 */
const gripsOf = (frame) => [
  { ...artGrip(frame), area: /** @type {Rect} */ ([...pivotOf(frame), 0, 0]) },
  ...grips.pointGrips(frame),
  ...grips.boxEdgeGrips(frame),
  ...grips.boxGrips(frame).filter((grip) => grip.mark === store.mark),
  artGrip(frame),
];

/** @param {Animation} animation */
function extentOf(animation) {
  /** @type {Rect} */
  let extent = [0, 0, 1, 1];
  for (const frame of framesOf(animation).map(shown)) {
    const [x, y] = cornerOf(frame);
    extent = union(extent, [x, y, ...frame.source]);
  }
  return extent;
}

/** @type {Scene} */
export const animationScene = {
  label: "Animation. Space plays; the arrow keys move the frame against its pivot.",

  subject() {
    const animation = currentAnimation();
    return animation ? { key: animation.name, rect: extentOf(animation) } : null;
  },

  draw(pen) {
    const { context, camera } = pen;
    const frame = /** @type {Frame} */ (frameAt());
    const [x, y, w, h] = pen.visible;
    pen.board(pen.visible);
    pen.line(
      [
        [x, 0],
        [x + w, 0],
      ],
      COLOURS.faint,
      { halo: false },
    );
    pen.line(
      [
        [0, y],
        [0, y + h],
      ],
      COLOURS.faint,
      { halo: false },
    );
    for (const step of store.onion ? [-1, 1] : []) {
      const ghost = frameAt(step);
      if (ghost) {
        drawGhost(
          context,
          ghost,
          camera.toScreen(cornerOf(ghost)),
          camera.zoom,
          step < 0 ? COLOURS.before : COLOURS.after,
        );
      }
    }
    drawSprite(context, frame, camera.toScreen(cornerOf(frame)), camera.zoom);
    const onSprite = new Pen(context, camera.movedTo(cornerOf(frame)));
    if (store.showBounds) {
      onSprite.frames([frame.trim], COLOURS.muted, -1);
    }
    drawBoxesAndPoints(onSprite, frame);
    drawPivot(onSprite, frame);
  },

  hover(point, reach) {
    const frame = frameAt();
    if (!frame || !point) {
      return { cursor: "", readout: "" };
    }
    const grip = grips.gripAt(gripsOf(frame), inSprite(frame, point), reach);
    return { cursor: grip?.cursor ?? "grab", readout: `${point.map(Math.floor).join(", ")} from the pivot` };
  },

  grab(point, reach) {
    const frame = frameAt();
    const grip = frame && grips.gripAt(gripsOf(frame), inSprite(frame, point), reach);
    if (!grip) {
      return null;
    }
    stepFrame(0);
    return grips.dragOf(grip);
  },

  nudge(step) {
    const frame = frameAt();
    if (frame) {
      stepFrame(0);
      grips.nudgeChosen(gripsOf(frame), step);
    }
  },
};
