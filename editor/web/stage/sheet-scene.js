// The sheet cutter's canvas: the picture with its cells, rectangles to draw and drag, and a colour to pick.
/** @import {Region, SheetDraft} from "../model/sheet.js" */
/** @import {Point, Rect} from "../model/types.js" */
/** @import {Pen} from "./pen.js" */
/** @import {SheetPicture} from "./sheet-picture.js" */
/** @import {Drag, Scene} from "./viewport.js" */
import { dimensions } from "../widgets/words.js";
import { between, contains, overlaps } from "./geometry.js";
import { COLOURS } from "./pen.js";

/** In CSS pixels, the least side of a cell that has an outline, and of one that has a label. */
const [OUTLINED_FROM, LABELLED_FROM] = [4, 48];

/** Which sides each handle moves: -1 the first, 1 the last. */
const HANDLES = /** @type {Point[]} */ (
  [-1, 0, 1].flatMap((y) => [-1, 0, 1].flatMap((x) => (x || y ? [[x, y]] : [])))
);

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, Math.round(value)));

/** @type {(area: Rect, handle: Point) => Point} */
const handlePlace = ([x, y, w, h], [u, v]) => [x + (w * (u + 1)) / 2, y + (h * (v + 1)) / 2];

/** @param {Point} handle */
const resizeCursor = ([u, v]) => `${!u ? "ns" : !v ? "ew" : u === v ? "nwse" : "nesw"}-resize`;

/** @implements {Scene} */
export class SheetScene {
  label = "The picture and its cells";
  /** @type {(text: string) => void} Told what lies under the pointer. */
  onReadout = () => {};
  /** @type {(point: Point) => void} Told where a colour is picked. */
  onPick = () => {};
  /** @type {Point} Where the arrow keys would pick one. */
  cursor = [0, 0];
  /** @type {Rect | null} */
  #sketch = null;
  #draft;
  #picture;

  /**
   * @param {SheetDraft} draft
   * @param {SheetPicture} picture
   */
  constructor(draft, picture) {
    this.#draft = draft;
    this.#picture = picture;
  }

  /** @returns {Rect} */
  get #whole() {
    return [0, 0, ...this.#draft.size];
  }

  get #byHand() {
    return this.#draft.method === "regions" && !this.#draft.picking;
  }

  get #cells() {
    const { method, regions, cells } = this.#draft;
    return method === "regions" ? regions : method === "whole" ? [] : cells;
  }

  subject = () => ({ key: this.#draft.file, rect: this.#whole });

  /** @param {Pen} pen */
  draw(pen) {
    const { picking, colorKey, chosen, method } = this.#draft;
    pen.board(this.#whole);
    this.#picture.clear(picking ? null : this.#picture.resolve(colorKey));
    this.#picture.draw(pen);
    pen.grid(this.#whole);
    if (picking) {
      pen.crosshair([this.cursor[0] + 0.5, this.cursor[1] + 0.5], COLOURS.pivot, { ring: true });
      return;
    }
    const { visible } = pen;
    const shown = this.#cells.filter(({ area }) => overlaps(area, visible));
    if (method === "grid") {
      this.#dimOutside(pen, shown);
    }
    const side = (/** @type {Region} */ { area }) =>
      (Math.max(area[2], area[3]) * pen.camera.zoom) / pen.unit;
    const outlined = shown
      .filter((cell) => method !== "grid" || side(cell) >= OUTLINED_FROM)
      .map(({ area }) => area);
    pen.frames(outlined, "#0b0d1280", -1);
    pen.frames(outlined, COLOURS.slice);
    for (const cell of shown.filter((each) => each !== chosen && side(each) >= LABELLED_FROM)) {
      pen.label(
        method === "regions" ? cell.name : cell.name.slice(1),
        [cell.area[0], cell.area[1]],
        COLOURS.slice,
        [2, 2],
      );
    }
    if (this.#sketch) {
      this.#drawActive(pen, { name: dimensions(this.#sketch.slice(2)), area: this.#sketch });
    } else if (chosen && this.#byHand) {
      this.#drawActive(pen, chosen);
      HANDLES.forEach((handle) =>
        pen.dot(handlePlace(chosen.area, handle), COLOURS.points, { radius: 3, square: true }),
      );
    }
  }

  /**
   * @param {Pen} pen
   * @param {Region[]} cells they do not overlap
   */
  #dimOutside({ context, camera }, cells) {
    context.beginPath();
    [this.#whole, ...cells.map(({ area }) => area)].forEach((area) =>
      context.rect(...camera.rectToScreen(area)),
    );
    context.fillStyle = "#0b0d1273";
    context.fill("evenodd");
  }

  /**
   * @param {Pen} pen
   * @param {Region} region
   */
  #drawActive(pen, { name, area }) {
    pen.tint([area], COLOURS.points);
    pen.frames([area], COLOURS.points, -2);
    pen.label(name, [area[0], area[1]], COLOURS.points, [-2, -23]);
  }

  /**
   * The smallest, which could not be reached otherwise.
   * @param {Point} point
   */
  #cellAt(point) {
    const hits = this.#cells.filter(({ area }) => contains(area, point));
    const size = (/** @type {Region} */ { area }) => area[2] * area[3];
    return hits.sort((a, b) => size(a) - size(b)).at(0) ?? null;
  }

  /**
   * @param {Point} point
   * @param {number} reach
   */
  #handleAt(point, reach) {
    const area = this.#byHand && this.#draft.chosen?.area;
    // Inside a rectangle that is small on screen, a drag moves it.
    if (!area || (Math.min(area[2], area[3]) < 3 * reach && contains(area, point))) {
      return undefined;
    }
    return HANDLES.find((handle) => contains([...handlePlace(area, handle), 0, 0], point, reach));
  }

  /** @type {Scene["hover"]} */
  hover(point, reach) {
    const isInside = point && contains(this.#whole, point);
    const cell = point && this.#cellAt(point);
    const handle = point && this.#handleAt(point, reach);
    const joint = this.#draft.method === "regions" ? "/" : "";
    const what = this.#draft.picking
      ? isInside && (this.#picture.colourAt(point) ?? "not opaque")
      : cell && `${this.#draft.name}${joint}${cell.name}, ${dimensions(cell.area.slice(2))}`;
    this.onReadout(isInside ? `${point.map(Math.floor).join(", ")}${what ? ` · ${what}` : ""}` : "");
    const draws = this.#draft.picking || (this.#byHand && !cell);
    return {
      cursor: handle ? resizeCursor(handle) : draws ? "crosshair" : this.#byHand ? "move" : "grab",
      readout: "",
    };
  }

  /** @type {Scene["grab"]} */
  grab(point, reach, event) {
    if (!this.#byHand || event.shiftKey) {
      return null;
    }
    const handle = this.#handleAt(point, reach);
    const region = handle ? this.#draft.chosen : event.altKey ? null : this.#cellAt(point);
    if (!region) {
      return this.#drawNew(point);
    }
    const start = region.area;
    this.#draft.change({ chosen: region });
    return {
      move: (distance) =>
        (region.area = handle ? this.#resized(start, handle, distance) : this.#moved(start, distance)),
      end: () => this.#draft.change(),
      cancel: () => (region.area = start),
    };
  }

  /**
   * @param {Point} from
   * @returns {Drag}
   */
  #drawNew(from) {
    const [w, h] = this.#draft.size;
    /** @type {(x: number, y: number) => Point} */
    const within = (x, y) => [clamp(x, 0, w), clamp(y, 0, h)];
    return {
      move: ([dx, dy]) => (this.#sketch = between(within(...from), within(from[0] + dx, from[1] + dy))),
      end: () => {
        const area = this.#sketch;
        this.#sketch = null;
        if (area && area[2] > 0 && area[3] > 0) {
          this.#draft.addRegions([area]);
        }
      },
      cancel: () => (this.#sketch = null),
    };
  }

  /**
   * @param {Rect} area
   * @param {Point} distance
   * @returns {Rect}
   */
  #moved([x, y, w, h], [dx, dy]) {
    const { size } = this.#draft;
    return [clamp(x + dx, 0, size[0] - w), clamp(y + dy, 0, size[1] - h), w, h];
  }

  /**
   * @param {Rect} area
   * @param {Point} handle
   * @param {Point} distance
   * @returns {Rect}
   */
  #resized(area, handle, distance) {
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
      const [first, last] = [area[axis], area[axis] + area[axis + 2]];
      return [
        handle[axis] < 0 ? clamp(first + distance[axis], 0, last - 1) : first,
        handle[axis] > 0 ? clamp(last + distance[axis], first + 1, this.#draft.size[axis]) : last,
      ];
    });
    return between([left, top], [right, bottom]);
  }

  /** @param {Point} point */
  click(point) {
    if (this.#draft.picking && contains(this.#whole, point)) {
      this.onPick(point);
    } else if (this.#byHand) {
      this.#draft.change({ chosen: this.#cellAt(point) });
    }
  }

  /** Without anything to move, the arrow keys pan. */
  get nudge() {
    const draft = this.#draft;
    const region = this.#byHand && draft.chosen;
    if (draft.picking) {
      return (/** @type {Point} */ step) => {
        const [x, y] = this.#moved([...this.cursor, 1, 1], step);
        this.cursor = [x, y];
        this.hover(this.cursor, 0);
        draft.change();
      };
    }
    return region
      ? (/** @type {Point} */ step) => draft.placeRegion(region, this.#moved(region.area, step))
      : undefined;
  }
}
