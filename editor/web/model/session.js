// Keeps the store in step with the server. Requests that change the project go one at a time, in order.
/** @import {Edit, Message, State} from "./types.js" */
import { plainList, showDialog } from "../widgets/dialog.js";
import { sentence } from "../widgets/words.js";
import { addressOf, contentOf, get, post, Refusal, request } from "./api.js";
import { host } from "./host.js";
import { dropUnusedPages, preloadPage } from "./pixels.js";
import { store, update } from "./store.js";

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let announced = -1;

/**
 * @template T
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export function inTurn(work) {
  update({ busy: store.busy + 1 });
  const result = queue.then(work).finally(() => update({ busy: store.busy - 1 }));
  queue = result.catch(() => {});
  return result;
}

/** @param {State} state */
const isRenamed = ({ project }) =>
  project?.atlas === store.state.project?.atlas &&
  project?.atlases.length === store.state.project?.atlases.length;

/**
 * Shows a state. Call it in turn.
 * @param {State} state
 */
export async function accept(state) {
  const [before, after] = [addressOf(), addressOf(state.project)];
  await preloadPage(state);
  if (before.project !== after.project || (before.atlas !== after.atlas && !isRenamed(state))) {
    update({ selection: new Set(), current: null, search: "", page: 0, playing: false, draft: null });
  }
  const frames = new Map(state.frames.map((frame) => [frame.name, frame]));
  const kept = [...store.selection].filter((name) => frames.has(name));
  const current = store.current !== null && frames.has(store.current) ? store.current : (kept[0] ?? null);
  update({
    state,
    frames,
    current,
    selection: kept.length === store.selection.size ? store.selection : new Set(kept),
    page: Math.max(0, Math.min(store.page, state.pages.length - 1)),
  });
  dropUnusedPages();
}

/**
 * It goes to the atlas that is on show now, whatever is by its turn.
 * @param {string} route one that answers with the state
 * @param {object} [content]
 * @param {import("./api.js").Address} [address]
 */
export function send(route, content, address = addressOf()) {
  const whole = host.foresee?.(route, content, address) ?? address;
  return inTurn(async () => accept(await post(route, content, whole)));
}

/** @param {...Edit} edits */
export const edit = (...edits) => send("edit", { edits });

/**
 * @param {string} name
 * @param {unknown} value null clears it
 */
export const setOption = (name, value) => edit({ op: "option", name, value });

/**
 * @param {() => Promise<State & {notes?: Message[]}>} ask
 * @returns {Promise<boolean>} whether something was not carried over
 */
export async function startAfresh(ask) {
  const notes = await inTurn(async () => {
    const state = await ask();
    await accept(state);
    return state.notes?.map(({ message }) => sentence(message));
  });
  update({ selection: new Set(), current: null, search: "", page: 0, view: "atlas", playing: false });
  if (notes) {
    showDialog({ title: "Converted, with differences", content: [plainList(notes)], decline: "Close" });
  }
  return Boolean(notes);
}

/** @param {{path?: string, new?: boolean}} which */
export const openProject = (which) => startAfresh(() => post("open", which));

/** @param {{name: string, body: Blob}[]} files an atlas or a TexturePacker project, then its images */
export function importTogether(files) {
  const sizes = files.map(({ name, body }) => `${JSON.stringify(name)}:${body.size}`);
  const body = new Blob([`{${sizes.join()}}\n`, ...files.map((file) => file.body)]);
  const headers = { "Content-Type": "application/octet-stream" };
  return startAfresh(async () => contentOf(await request("import", { method: "POST", headers, body })));
}

/**
 * If the atlas has gone, it gives the one in its place, which is the same if it was only renamed.
 * @param {import("./api.js").Address} address
 * @returns {Promise<State>}
 */
export async function fetchState(address = addressOf()) {
  try {
    return await get("state", undefined, address);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === "GONE")) {
      throw error;
    }
    /** @type {State} */
    const state = await get("state", undefined, {});
    const index = Number(address.index);
    const hasPlace = state.project?.path === address.project && index < state.project.atlases.length;
    return hasPlace ? fetchState(addressOf(state.project, index)) : state;
  }
}

export const refresh = () => inTurn(async () => accept(await fetchState()));

/**
 * In this window only.
 * @param {number} index
 */
export function showAtlas(index) {
  const address = addressOf(store.state.project, index);
  return inTurn(async () => accept(await fetchState(address)));
}

/** Loads the tables and the state, and follows the server from then on. */
export async function connect() {
  await host.prepare?.();
  const tables = get("tables").then((tables) => update({ tables }));
  const first = inTurn(async () => {
    await tables;
    await accept(await fetchState(JSON.parse(sessionStorage.getItem("atlas") ?? "{}")));
  });
  addEventListener("pagehide", () => sessionStorage.setItem("atlas", JSON.stringify(addressOf())));
  // A hidden tab waits, since the server would pack its atlas between the edits of another.
  const catchUp = () =>
    inTurn(async () => {
      if (announced > store.state.revision && !document.hidden) {
        await accept(await fetchState());
      }
    }).catch(() => update({ online: false }));
  document.addEventListener("visibilitychange", catchUp);
  host.follow((revision) => {
    update({ online: revision !== null });
    announced = revision ?? announced;
    catchUp();
  });
  await first;
}
