// Fetching what the first pack of PNG files does not need, and starting the service worker that keeps it all.
import { store, watch } from "../../web/model/store.js";
import { holdInMemory } from "./link.js";
import { download } from "./site.js";

const RARE = /** @type {const} */ (["codecs", "resvg"]);
const WAIT_MS = 3000;

/** @type {Set<string>} */
const held = new Set();

/** Not every browser's service worker answers a worker's requests, so the page hands the files over. */
export async function holdCachedFiles() {
  for (const name of navigator.serviceWorker?.controller ? RARE : []) {
    const response = await caches.match(ASSETS[name]).catch(() => undefined);
    if (response) {
      held.add(name);
      holdInMemory(name, await response.blob());
    }
  }
}

/** Failures pass in silence: the page works without, and says so if it comes to need a file. */
async function fetchTheRest() {
  for (const name of RARE.filter((each) => !held.has(each))) {
    await download(name)
      .then((blob) => holdInMemory(name, blob))
      .catch(() => {});
  }
  await navigator.serviceWorker?.register("service-worker.js").catch(() => {});
}

/** It waits for the first pack, or for a while with none under way. */
export function prepareForOffline() {
  let [hasWaited, hasBegun] = [false, false];
  const beginIfIdle = () => {
    if (!hasBegun && store.busy === 0 && (hasWaited || store.state.frames.length > 0)) {
      hasBegun = true;
      setTimeout(fetchTheRest);
    }
  };
  watch(["busy", "state"], beginIfIdle);
  setTimeout(() => {
    hasWaited = true;
    beginIfIdle();
  }, WAIT_MS);
}
