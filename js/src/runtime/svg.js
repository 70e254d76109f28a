// Drawing SVG with resvg, for host/wasm/svg.c.
import { STATUS } from "./instance.js";

/**
 * With no `canvas`, it asks for the drawing's size.
 * @typedef {{ markup: Uint8Array, canvas?: { w: number, h: number, scale: number } }} SvgRequest
 * @typedef {{ status: number, error?: string, w?: number, h?: number, pixels?: Uint8Array }} SvgAnswer
 */

/**
 * @param {import("./instance.js").Instance} instance
 * @param {(request: SvgRequest) => SvgAnswer} render
 * @returns {import("./instance.js").Functions}
 */
export function svgImports(instance, render) {
  return {
    measure_svg(markup, size, result, error, capacity) {
      const answer = render({ markup: instance.at(markup, size).slice() });
      instance.setText(error, capacity, answer.error ?? "");
      instance.dataAt(result, 16).setFloat64(result >>> 0, answer.w ?? 0, true);
      instance.view.setFloat64((result >>> 0) + 8, answer.h ?? 0, true);
      return answer.status;
    },
    draw_svg(markup, size, scale, pixels, w, h, error, capacity) {
      const answer = render({ markup: instance.at(markup, size).slice(), canvas: { w, h, scale } });
      instance.setText(error, capacity, answer.error ?? "");
      instance.at(pixels, w * h * 4).set(answer.pixels ?? []);
      return answer.status;
    },
  };
}

const SETTINGS = { dpi: 96, font: { fontBuffers: [] } };

/** A text element with a letter in it. Drawing programs leave empty ones behind. */
const HAS_TEXT = /<(?:svg:)?text(?:\s[^>]*)?(?<!\/)>(?:\s|<(?!\/(?:svg:)?text>)[^>]*>)*[^\s<]/;

/**
 * @template T
 * @param {typeof import("@resvg/resvg-wasm").Resvg} Resvg
 * @param {string} text
 * @param {(drawing: InstanceType<typeof import("@resvg/resvg-wasm").Resvg>) => T} use
 */
function withDrawing(Resvg, text, use) {
  const drawing = new Resvg(text, SETTINGS);
  try {
    return use(drawing);
  } finally {
    drawing.free();
  }
}

/** @param {InstanceType<typeof import("@resvg/resvg-wasm").Resvg>} drawing @returns {SvgAnswer} */
function draw(drawing) {
  const image = drawing.render();
  const { pixels } = image;
  image.free();
  return { status: STATUS.OK, pixels };
}

/**
 * @param {typeof import("@resvg/resvg-wasm").Resvg} Resvg
 * @param {SvgRequest} request
 * @returns {SvgAnswer}
 */
export function renderSvg(Resvg, { markup, canvas }) {
  const text = new TextDecoder().decode(markup);
  if (HAS_TEXT.test(text.replace(/<!--[^]*?-->/g, ""))) {
    return {
      status: STATUS.NO_CODEC,
      error: "it has text, and the npm package has no fonts; convert the text to paths",
    };
  }
  try {
    return withDrawing(Resvg, text, (drawing) => {
      // resvg rounds a drawing's size, and stretches it to fit. Only the markup that it writes has the true one.
      const plain = drawing.toString();
      const [w, h] = /** @type {string[]} */ (plain.match(/width="(.*?)" height="(.*?)"/))
        .slice(1)
        .map(Number);
      if (!canvas) {
        return { status: STATUS.OK, w, h };
      }
      if (canvas.scale === 1 && canvas.w === w && canvas.h === h) {
        return draw(drawing);
      }
      const frame = `<svg xmlns="http://www.w3.org/2000/svg" width="${canvas.w}" height="${canvas.h}">`;
      return withDrawing(Resvg, `${frame}<g transform="scale(${canvas.scale})">${plain}</g></svg>`, draw);
    });
  } catch (error) {
    return { status: STATUS.BAD_INPUT, error: error instanceof Error ? error.message : String(error) };
  }
}
