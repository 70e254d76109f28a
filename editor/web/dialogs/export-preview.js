// What the export dialog's choices come to. A format may forbid turns or trimming, and so change the pages.
/** @import {Address} from "../model/api.js" */
/** @import {Page, Preview} from "../model/types.js" */
import { get, Refusal } from "../model/api.js";
import { wasInterrupted } from "../model/checks.js";
import { download } from "../model/pixels.js";
import { store } from "../model/store.js";
import { fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { byteSize, counted, dimensions, lastPart, sentence } from "../widgets/words.js";

const PAUSE_MS = 250;
const SIDE = 112;
const MOST_NAMED = 4;

/** @param {Preview} preview */
function describe({ pages, files, bytes, messages, warnings }) {
  const names = files.map(({ path }) => lastPart(path));
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  const isOnShow = pages.every(({ id }) => store.state.pages.some((page) => page.id === id));
  const known = new Set(store.state.messages.map(({ message }) => message));
  const size = pages.length === 1 ? dimensions([pages[0].w, pages[0].h]) : counted(pages.length, "page");
  return [
    bytes !== null && h("p", {}, h("strong", {}, `${size}, ${byteSize(bytes)}`)),
    bytes !== null && h("p", "muted", names.slice(0, MOST_NAMED).join(", ") + more),
    !isOnShow && h("p", "note", icon("note"), "These choices pack the sprites differently, as shown here."),
    ...messages.slice(0, MOST_NAMED).map(({ message }) => h("p", "error", icon("error"), sentence(message))),
    ...warnings
      .filter(({ message }) => !known.has(message))
      .slice(0, MOST_NAMED)
      .map(({ message }) => h("p", "warning", icon("warning"), sentence(message))),
  ];
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {ImageBitmap} bitmap it is closed
 */
function drawSmall(canvas, bitmap) {
  const zoom = (SIDE * devicePixelRatio) / Math.max(bitmap.width, bitmap.height);
  [canvas.width, canvas.height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * zoom));
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
}

/** @param {Address} address */
export function exportPreview(address) {
  const canvas = h("canvas", { role: "img", ariaLabel: "The first page" });
  const text = h("div", { role: "status" }, h("p", "muted", "Packing…"));
  const element = h("section", { className: "export-preview", ariaLabel: "Preview" }, canvas, text);
  let timer = 0;
  let drawn = "";

  /** @param {Record<string, string>} choice */
  async function load(choice) {
    const turn = timer;
    const isWanted = () => turn === timer && element.isConnected;
    /** @type {Preview} */
    const preview = await get("outputs", choice, address);
    if (!isWanted()) {
      return;
    }
    if (wasInterrupted(preview)) {
      return show(choice);
    }
    /** @type {Page | undefined} */
    const page = preview.pages[0];
    fill(text, ...describe(preview));
    canvas.hidden = !page;
    if (page && page.id !== drawn) {
      const bitmap = await download(page, { ...address, ...choice });
      if (!isWanted()) {
        return bitmap.close();
      }
      drawSmall(canvas, bitmap);
      drawn = page.id;
    }
    element.ariaBusy = "false";
  }

  /** @param {Record<string, string>} choice */
  function show(choice) {
    const report = (/** @type {unknown} */ error) => {
      if (!(error instanceof Refusal)) {
        throw error;
      }
      fill(text, h("p", "error", icon("error"), sentence(error.message)));
    };
    element.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(() => element.isConnected && load(choice).catch(report), PAUSE_MS);
  }
  return { element, show };
}
