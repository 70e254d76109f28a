// Everything that the page shows, and who is told when it changes. Values are replaced, never altered.
/** @import {Change, Checks, Frame, Point, State, Tables} from "./types.js" */

/** @typedef {"atlas" | "sprite" | "animation"} View */

const values = {
  /** @type {Tables} */
  tables: { version: "", options: [], formats: [], images: [] },
  /** @type {State} */
  state: {
    revision: -1,
    project: null,
    canUndo: false,
    canRedo: false,
    stale: false,
    settings: {},
    changed: [],
    adjusted: {},
    shared: {},
    packing: [],
    files: [],
    excluded: [],
    messages: [],
    pages: [],
    frames: [],
    animations: [],
  },
  /** @type {Map<string, Frame>} */
  frames: new Map(),
  /** They lag behind the state. */
  checks: /** @type {Checks | null} */ (null),
  /** Counts the pages that have arrived. */
  pixels: 0,
  /** Requests that are waiting or under way. */
  busy: 0,
  online: true,
  /** Edits have been made that the host could not store. */
  unsaved: false,

  /** @type {Change[]} Sent, and shown ahead of the answer. */
  pending: [],
  /** @type {Change | null} A drag or nudge that has not ended. */
  draft: null,

  /** @type {Set<string>} */
  selection: new Set(),
  /** @type {string | null} The selected sprite that the views show. */
  current: null,
  wholeAnimation: false,
  /** What the arrow keys move: `pivot`, `points:NAME`, `boxes:NAME`, `slice:SIDE`, `vertex:POLYGON:INDEX` or `stretch`. */
  mark: "pivot",
  search: "",

  /** @type {View} */
  view: "atlas",
  page: 0,
  showBounds: false,
  /** Steps from the theme's own chequerboard, through the others. */
  backdrop: 0,
  snap: 0.5,
  /** @type {Point} The size of a nine-slice's preview, in multiples of the sprite's. */
  stretch: [2.5, 1.5],
  /** Decides between animations that share the current sprite. */
  animation: "",
  playing: false,
  playhead: 0,
  /** Which of its passes over the frames the animation is making. */
  pass: 0,
  /** @type {number | null} The chosen frames run from the playhead to this position. */
  rangeEnd: null,
  onion: true,
  showProblems: false,
  dark: false,
  /** What lies under the pointer. */
  readout: "",
};

/** @typedef {keyof typeof values} Key */

/** @type {Readonly<typeof values>} */
export const store = values;

/** @type {{keys: Key[], react: () => void}[]} */
const watchers = [];
/** @type {Set<string>} */
let changed = new Set();

function tellWatchers() {
  const keys = changed;
  changed = new Set();
  for (const watcher of watchers) {
    if (watcher.keys.some((key) => keys.has(key))) {
      watcher.react();
    }
  }
}

/** @param {Partial<typeof values>} patch */
export function update(patch) {
  for (const [key, value] of Object.entries(patch)) {
    if (values[/** @type {Key} */ (key)] !== value) {
      if (changed.size === 0) {
        queueMicrotask(tellWatchers);
      }
      changed.add(key);
    }
  }
  Object.assign(values, patch);
}

/**
 * Calls `react` now, and once after each batch of updates that changes any of the keys.
 * @param {Key[]} keys
 * @param {() => void} react
 */
export function watch(keys, react) {
  watchers.push({ keys, react });
  react();
}

/** @type {Key[]} All that decides which sprites are edited, and their logic data. */
export const EDITED = ["state", "selection", "current", "wholeAnimation", "animation", "pending", "draft"];
