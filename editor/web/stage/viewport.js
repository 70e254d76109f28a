// The canvas: shows a scene, and turns the pointer and the keys into zooming, panning and the scene's drags.
/** @import {Point, Rect} from "../model/types.js" */
import { saveDraft } from "../model/changes.js";
import { store, update } from "../model/store.js";
import { h, hasCommandKey } from "../widgets/dom.js";
import { attempt } from "../widgets/refusals.js";
import { contextOf } from "./art.js";
import { Camera } from "./camera.js";
import { encloses, overlaps } from "./geometry.js";
import { Pen } from "./pen.js";

/**
 * Points are in the scene's world; `reach` is how near counts as touching.
 * @typedef {object} Scene
 * @property {string} label
 * @property {() => Subject | null} subject
 * @property {(pen: Pen) => void} draw
 * @property {(point: Point | null, reach: number) => {cursor: string, readout: string}} hover
 * @property {(point: Point, reach: number, event: PointerEvent) => Drag | null} grab null pans
 * @property {(point: Point, event: PointerEvent) => void} [click]
 * @property {(point: Point, reach: number) => unknown} [doubleClick]
 * @property {(step: Point) => void} [nudge] without it the arrow keys pan
 */

/**
 * What there is to see. A new key fits it to the window; with `follow`, so does a new size, until the user zooms.
 * @typedef {{key: string, rect: Rect, follow?: boolean}} Subject
 */

/** @typedef {{move: (distance: Point) => void, end?: () => void, cancel?: () => void}} Drag */

const CLICK_SLOP = 3;
const REACH = 7;
const WHEEL_PER_STEP = 50;
/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Viewport {
  canvas = h("canvas", { className: "viewport", tabIndex: 0, role: "application" });
  /** Called after each drawing. */
  onDraw = () => {};
  /** @type {Map<Scene, {camera: Camera, key: string, size: string}>} */
  #views = new Map();
  /** @type {{start: Point, last: Point, moved: boolean, drag: Drag | null} | null} */
  #press = null;
  #scene;
  #scheduled = false;
  #wheel = 0;

  /** @param {Scene} scene */
  constructor(scene) {
    const { canvas } = this;
    this.#scene = scene;
    new ResizeObserver(() => this.#draw()).observe(canvas);
    canvas.onpointerdown = (event) => this.#pointerDown(event);
    canvas.onpointermove = (event) => this.#pointerMove(event);
    canvas.onpointerup = (event) => this.#pointerUp(event);
    canvas.onpointercancel = () => this.#cancel();
    canvas.onpointerleave = () => this.#hover(null);
    canvas.ondblclick = (event) =>
      attempt(canvas, () =>
        this.#scene.doubleClick?.(this.camera.toWorld(this.#position(event)), this.#reach),
      );
    canvas.addEventListener("wheel", (event) => this.#turnWheel(event), { passive: false });
    canvas.onkeydown = (event) => this.#keyDown(event);
    // A held arrow key is one step to undo.
    canvas.onkeyup = (event) => void (ARROWS[event.key] && !this.#press && this.#save());
    canvas.onblur = () => this.#save();
  }

  get #view() {
    const view = this.#views.get(this.#scene) ?? { camera: new Camera(), key: "", size: "" };
    this.#views.set(this.#scene, view);
    return view;
  }

  get camera() {
    return this.#view.camera;
  }

  /**
   * The screen, less its margins.
   * @returns {Rect}
   */
  get #area() {
    const margin = 28 * devicePixelRatio;
    return [
      margin,
      margin,
      Math.max(1, this.canvas.width - 2 * margin),
      Math.max(1, this.canvas.height - 2 * margin),
    ];
  }

  /** @param {Scene} scene */
  show(scene) {
    this.#scene = scene;
    this.canvas.ariaLabel = scene.label;
    this.redraw();
  }

  redraw() {
    if (!this.#scheduled) {
      this.#scheduled = true;
      requestAnimationFrame(() => {
        this.#scheduled = false;
        this.#draw();
      });
    }
  }

  fit() {
    this.#view.key = "";
    this.redraw();
  }

  /** @param {number} zoom */
  zoomTo(zoom, anchor = /** @type {Point} */ ([this.canvas.width / 2, this.canvas.height / 2])) {
    this.camera.zoomTo(zoom, anchor);
    this.redraw();
  }

  /** @param {Rect} rect */
  closeInOn(rect) {
    this.camera.fit(rect, this.#area);
    this.camera.fitted = false;
    this.redraw();
  }

  /**
   * Pans to a part of the world, if none of it is on screen.
   * @param {Rect} rect
   */
  reveal(rect) {
    if (!this.camera.fitted && !overlaps(this.camera.rectToScreen(rect), this.#area)) {
      this.camera.centre(rect, this.#area);
      this.redraw();
    }
  }

  #draw() {
    const { canvas } = this;
    const view = this.#view;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
    }
    const context = contextOf(canvas);
    context.clearRect(0, 0, width, height);
    const subject = this.#scene.subject();
    if (subject && width > 0 && height > 0) {
      const size = `${width} ${height} ${subject.follow ? subject.rect : ""}`;
      const strayed =
        !this.#press && !encloses([0, 0, width, height], view.camera.rectToScreen(subject.rect));
      if (subject.key !== view.key || (view.camera.fitted && (size !== view.size || strayed))) {
        Object.assign(view, { key: subject.key, size });
        view.camera.fit(subject.rect, this.#area);
      }
      this.#scene.draw(new Pen(context, view.camera));
    }
    this.onDraw();
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #position(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(event.clientX - left) * devicePixelRatio, (event.clientY - top) * devicePixelRatio];
  }

  get #reach() {
    return (REACH * devicePixelRatio) / this.camera.zoom;
  }

  /** @param {Point | null} position */
  #hover(position) {
    const { cursor, readout } = this.#scene.hover(position && this.camera.toWorld(position), this.#reach);
    this.canvas.style.cursor = cursor;
    update({ readout });
  }

  /** @param {PointerEvent} event */
  #pointerDown(event) {
    // A field that is being typed in commits now, before the selection changes.
    this.canvas.focus(/** @type {FocusOptions} */ ({ focusVisible: false }));
    event.preventDefault();
    if (event.button > 1) {
      return;
    }
    const start = this.#position(event);
    const drag = event.button === 0 ? this.#scene.grab(this.camera.toWorld(start), this.#reach, event) : null;
    this.#press = { start, last: start, moved: false, drag };
    this.canvas.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #pointerMove(event) {
    const press = this.#press;
    const [x, y] = this.#position(event);
    if (!press) {
      this.#hover([x, y]);
      return;
    }
    const [dx, dy] = [x - press.start[0], y - press.start[1]];
    press.moved ||= Math.hypot(dx, dy) > CLICK_SLOP * devicePixelRatio;
    if (!press.moved) {
      return;
    }
    if (press.drag) {
      press.drag.move([dx / this.camera.zoom, dy / this.camera.zoom]);
    } else {
      this.camera.pan(x - press.last[0], y - press.last[1]);
      this.canvas.style.cursor = "grabbing";
    }
    press.last = [x, y];
    this.redraw();
  }

  /** @param {PointerEvent} event */
  #pointerUp(event) {
    const press = this.#press;
    this.#press = null;
    if (press?.moved) {
      press.drag?.end?.();
      this.#save();
    } else if (press && event.button === 0) {
      this.#scene.click?.(this.camera.toWorld(press.start), event);
    }
    this.#hover(this.#position(event));
    this.redraw();
  }

  #save() {
    if (store.draft) {
      attempt(this.canvas, saveDraft);
    }
  }

  #cancel() {
    this.#press?.drag?.cancel?.();
    this.#press = null;
    update({ draft: null });
    this.redraw();
  }

  /** @param {WheelEvent} event */
  #turnWheel(event) {
    event.preventDefault();
    if (this.#press) {
      return;
    }
    // A pinch arrives as small turns with the Control key; some browsers count in lines.
    this.#wheel -=
      event.deltaY * (event.ctrlKey ? 4 : 1) * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 20);
    if (Math.abs(this.#wheel) >= WHEEL_PER_STEP) {
      this.zoomTo(this.camera.nextZoom(this.#wheel), this.#position(event));
      this.#wheel = 0;
    }
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const arrow = ARROWS[event.key];
    if (event.key === "Escape" && this.#press) {
      this.#cancel();
    } else if (!arrow || this.#press) {
      return;
    } else if (this.#scene.nudge && !hasCommandKey(event)) {
      const step = event.shiftKey ? 10 : event.altKey ? 0.5 : 1;
      this.#scene.nudge([arrow[0] * step, arrow[1] * step]);
    } else {
      this.camera.pan(-arrow[0] * 60 * devicePixelRatio, -arrow[1] * 60 * devicePixelRatio);
      this.redraw();
    }
    event.preventDefault();
  }
}
