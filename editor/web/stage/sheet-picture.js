// A picture of any size, drawn in tiles that every browser can hold, with its colour key cleared.
/** @import {Point} from "../model/types.js" */
/** @import {Pen} from "./pen.js" */
import { h } from "../widgets/dom.js";
import { contextOf } from "./art.js";
import { overlaps } from "./geometry.js";

const TILE = 2048;
const OPAQUE = 0xff000000;

/** @param {string} css @returns {number} as a pixel of a Uint32Array */
function pixelOf(css) {
  const context = contextOf(h("canvas", { width: 1, height: 1 }));
  context.fillStyle = /^([\da-f]{3}){1,2}$/i.test(css) ? `#${css}` : css;
  context.fillRect(0, 0, 1, 1);
  return new Uint32Array(context.getImageData(0, 0, 1, 1).data.buffer)[0];
}

/** @param {number} pixel */
const cssOf = (pixel) =>
  `#${[0, 8, 16].map((shift) => ((pixel >> shift) & 255).toString(16).padStart(2, "0")).join("")}`;

export class SheetPicture {
  /** @type {Map<string, HTMLCanvasElement>} */
  #tiles = new Map();
  #key = 0;
  #pixels;
  #step;
  #width;
  #height;

  /**
   * @param {ArrayBuffer} rgba every `step`th pixel
   * @param {Point} size of the whole picture
   * @param {number} step
   */
  constructor(rgba, size, step) {
    this.#pixels = new Uint32Array(rgba);
    this.#step = step;
    this.#width = Math.ceil(size[0] / step);
    this.#height = Math.ceil(size[1] / step);
  }

  /**
   * Null unless the pixel is opaque.
   * @param {Point} point within the picture
   */
  colourAt(point) {
    const [x, y] = point.map((value) => Math.floor(value / this.#step));
    const pixel = this.#pixels[y * this.#width + x];
    return pixel >= OPAQUE ? cssOf(pixel) : null;
  }

  /**
   * @param {string | null} key as a rule gives it
   * @returns {string | null} the colour that it stands for
   */
  resolve(key) {
    return key && (key.toLowerCase() === "corner" ? this.colourAt([0, 0]) : cssOf(pixelOf(key)));
  }

  /** @param {string | null} colour */
  clear(colour) {
    const key = colour ? pixelOf(colour) : 0;
    if (key !== this.#key) {
      this.#key = key;
      this.#tiles.clear();
    }
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  #tile(left, top) {
    let canvas = this.#tiles.get(`${left} ${top}`);
    if (!canvas) {
      const [width, height] = [Math.min(TILE, this.#width - left), Math.min(TILE, this.#height - top)];
      const image = new ImageData(width, height);
      const out = new Uint32Array(image.data.buffer);
      for (let y = 0; y < height; y++) {
        for (let x = 0; x < width; x++) {
          const pixel = this.#pixels[(top + y) * this.#width + left + x];
          out[y * width + x] = pixel === this.#key ? 0 : pixel;
        }
      }
      canvas = h("canvas", { width, height });
      contextOf(canvas).putImageData(image, 0, 0);
      this.#tiles.set(`${left} ${top}`, canvas);
    }
    return canvas;
  }

  /** @param {Pen} pen */
  draw({ context, camera, visible }) {
    const step = this.#step;
    context.imageSmoothingEnabled = camera.zoom * step < 1;
    for (let top = 0; top < this.#height; top += TILE) {
      for (let left = 0; left < this.#width; left += TILE) {
        if (overlaps([left * step, top * step, TILE * step, TILE * step], visible)) {
          const tile = this.#tile(left, top);
          const place = camera.rectToScreen([left * step, top * step, tile.width * step, tile.height * step]);
          context.drawImage(tile, ...place);
        }
      }
    }
  }
}
