// The pages' pixels, fetched when first needed.
/** @import {Page, State} from "./types.js" */
import { addressOf, Refusal, request } from "./api.js";
import { host } from "./host.js";
import { store, update } from "./store.js";

const BAND_BYTES = 1 << 20;

/** @type {Map<string, {levels: ImageBitmap[], loaded: Promise<void>}>} Each level is half the one before. */
const cache = new Map();

/**
 * Yields a stream in parts of `size` bytes, the last maybe shorter. They share one buffer where the browser allows.
 * @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream
 * @param {number} size
 */
async function* partsOf(stream, size) {
  let reader;
  try {
    reader = stream.getReader({ mode: "byob" });
  } catch {
    yield await new Response(stream).arrayBuffer();
    return;
  }
  let buffer = new ArrayBuffer(size);
  for (let filled = 0, done = false; !done;) {
    const read = await reader.read(new Uint8Array(buffer, filled));
    buffer = read.value?.buffer ?? buffer;
    filled += read.value?.length ?? 0;
    done = read.done;
    if (filled === size || (done && filled > 0)) {
      yield done ? buffer.slice(0, filled) : buffer;
      filled = 0;
    }
  }
}

/**
 * Paints the page band by band as it arrives, so that it is never in memory twice.
 * @param {Page} page
 * @param {Record<string, string>} query it names the atlas
 */
export async function download(page, query) {
  if (host.bitmapOf) {
    return host.bitmapOf(page, query);
  }
  const canvas = new OffscreenCanvas(page.w, page.h);
  const context = canvas.getContext("2d");
  const { body } = await request(`pixels/${page.id}`, {}, query);
  if (!context || !body) {
    throw new Error("It gave no canvas.");
  }
  const rowBytes = 4 * page.w;
  let y = 0;
  for await (const part of partsOf(body, rowBytes * Math.ceil(BAND_BYTES / rowBytes))) {
    context.putImageData(new ImageData(new Uint8ClampedArray(part), page.w), 0, y);
    y += part.byteLength / rowBytes;
  }
  return finish(canvas);
}

/** @param {OffscreenCanvas} canvas its memory is freed at once */
function finish(canvas) {
  const bitmap = canvas.transferToImageBitmap();
  canvas.width = 0;
  return bitmap;
}

/** @param {ImageBitmap} bitmap */
function halved(bitmap) {
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width / 2), Math.ceil(bitmap.height / 2));
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return finish(canvas);
}

/**
 * @param {Page} page
 * @param {State} [state] the one that has it
 */
function entryFor(page, state = store.state) {
  const known = cache.get(page.id);
  if (known) {
    return known;
  }
  const entry = {
    levels: /** @type {ImageBitmap[]} */ ([]),
    loaded: download(page, addressOf(state.project)).then(
      (bitmap) => {
        entry.levels.push(bitmap);
        update({ pixels: store.pixels + 1 });
      },
      (error) => {
        if (error instanceof Refusal) {
          // A newer state has replaced the page. Should it come back, it is asked for again.
          cache.delete(page.id);
        } else {
          // Reported, but not thrown: the rest of the editor works without the picture.
          Promise.reject(
            new Error(`This browser cannot show a page of ${page.w} × ${page.h}. ${error.message}`),
          );
        }
      },
    ),
  };
  cache.set(page.id, entry);
  return entry;
}

/**
 * Null until the page has arrived; then `store.pixels` changes.
 * @param {number} index
 * @param {number} [zoom] under a half, gives a smaller copy. The browser's own mipmaps outlive their pages
 */
export function pageBitmap(index, zoom = 1) {
  const page = store.state.pages.at(index);
  const levels = page ? entryFor(page).levels : [];
  const level = Math.max(0, Math.floor(-Math.log2(zoom)));
  while (levels.length > 0 && levels.length <= level) {
    levels.push(halved(levels[levels.length - 1]));
  }
  return levels.at(level) ?? null;
}

/**
 * Fetches the next state's page that will be on screen, so that it appears with no blank in between.
 * @param {State} state
 */
export async function preloadPage(state) {
  const page = state.pages[Math.min(store.page, state.pages.length - 1)];
  if (page) {
    await entryFor(page, state).loaded;
  }
}

export function dropUnusedPages() {
  for (const [id, entry] of cache) {
    if (!store.state.pages.some((page) => page.id === id)) {
      entry.levels.forEach((bitmap) => bitmap.close());
      cache.delete(id);
    }
  }
}
