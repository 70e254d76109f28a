// The keyboard's commands, and the dialog that lists them.
import { askForNewAnimation } from "../dialogs/animations.js";
import { moveSelection } from "../dialogs/atlases.js";
import { exportAtlas } from "../dialogs/export.js";
import { chooseProject } from "../dialogs/projects.js";
import { cutCurrent } from "../dialogs/sheet-cutter.js";
import { addVertex, chosenVertex, removeVertex, stepVertex } from "../model/outlines.js";
import { togglePlaying } from "../model/playback.js";
import { select } from "../model/selection.js";
import { host } from "../model/host.js";
import { store, update } from "../model/store.js";
import { matching } from "../model/tree.js";
import { showView, stepShown } from "../model/views.js";
import { BOXES, POINTS, removeMark } from "../panels/named-marks.js";
import { chooseNextMark, enterView, nextBackdrop, viewport, zoomToSelection } from "../stage/stage.js";
import { showDialog } from "../widgets/dialog.js";
import { COMMAND_KEY, h, hasCommandKey } from "../widgets/dom.js";
import { attempt } from "../widgets/refusals.js";
import { travel } from "./history.js";
import { pickImages } from "./import.js";
import { takeOutSelection } from "./membership.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys as `chordOf` spells them; the first is listed
 * @property {string} does
 * @property {() => unknown} [run] absent where a control handles the key itself
 * @property {boolean} [anywhere] also while typing, and with no project
 */

const zoomBy = (/** @type {number} */ step) => viewport.zoomTo(viewport.camera.nextZoom(step));

/** Delete removes the chosen point, box or vertex while the canvas has the focus, and otherwise takes sprites out. */
function removeChosen() {
  if (store.view === "atlas" || document.activeElement?.role === "tree") {
    return takeOutSelection();
  }
  if (store.view === "sprite" && chosenVertex()) {
    return onOutline(removeVertex);
  }
  const [, key, name] = /^(points|boxes):(.*)$/s.exec(store.mark) ?? [];
  return key && removeMark(key === "points" ? POINTS : BOXES, name);
}

/**
 * Shows the sprite, and a refusal beside it.
 * @param {() => unknown} action
 */
function onOutline(action) {
  enterView("sprite");
  return attempt(viewport.canvas, action);
}

/** @type {Record<string, Shortcut[]>} */
const SHORTCUTS = {
  Project: [
    {
      keys: ["Ctrl+O"],
      does: "Open a project",
      run: () => (host.chooseProject ?? chooseProject)(),
      anywhere: true,
    },
    { keys: ["Ctrl+I"], does: "Add images", run: pickImages, anywhere: true },
    { keys: ["Ctrl+E"], does: "Export", run: exportAtlas, anywhere: true },
    { keys: ["Ctrl+Z"], does: "Undo", run: () => travel("undo") },
    { keys: ["Ctrl+Shift+Z", "Ctrl+Y"], does: "Redo", run: () => travel("redo") },
    { keys: ["?"], does: "This list", run: showShortcuts },
  ],
  Sprites: [
    { keys: ["Ctrl+F", "/"], does: "Search", run: () => document.getElementById("search")?.focus() },
    {
      keys: ["Ctrl+A"],
      does: "Select all that are found",
      run: () => select(matching(store.state.frames, store.search).map(({ name }) => name)),
    },
    {
      keys: ["Escape"],
      does: "Back to the atlas; select nothing",
      run: () => (store.view === "atlas" ? select([]) : showView("atlas")),
    },
    { keys: ["X"], does: "Cut its picture into sprites", run: cutCurrent },
    { keys: ["A"], does: "Make an animation of them", run: askForNewAnimation },
    { keys: ["M"], does: "Move them to another atlas", run: moveSelection },
    { keys: [","], does: "Previous sprite or frame", run: () => stepShown(-1) },
    { keys: ["."], does: "Next sprite or frame", run: () => stepShown(1) },
    { keys: ["Delete", "Backspace"], does: "Take out; remove a point, box or vertex", run: removeChosen },
  ],
  View: [
    { keys: ["1"], does: "Atlas", run: () => showView("atlas") },
    { keys: ["2"], does: "Sprite", run: () => enterView("sprite") },
    { keys: ["3"], does: "Animation", run: () => enterView("animation") },
    { keys: ["+", "="], does: "Zoom in", run: () => zoomBy(1) },
    { keys: ["-"], does: "Zoom out", run: () => zoomBy(-1) },
    { keys: ["0"], does: "Actual size", run: () => viewport.zoomTo(1) },
    { keys: ["F"], does: "Fit", run: () => viewport.fit() },
    { keys: ["Z"], does: "Zoom to the selection", run: zoomToSelection },
    { keys: ["G"], does: "Dark, grey or light ground", run: nextBackdrop },
    { keys: ["B"], does: "Show trimmed bounds", run: () => update({ showBounds: !store.showBounds }) },
  ],
  Timeline: [
    { keys: ["Shift+Arrows"], does: "Choose a range of frames" },
    { keys: ["Alt+Arrows"], does: "Move them" },
    { keys: ["Ctrl+D"], does: "Repeat them" },
    { keys: ["Delete"], does: "Remove them from the animation" },
  ],
  Canvas: [
    { keys: ["Arrows"], does: "Nudge by a pixel" },
    { keys: ["Shift+Arrows"], does: "Nudge by ten" },
    { keys: ["Alt+Arrows"], does: "Nudge by a half" },
    { keys: ["Ctrl+Arrows"], does: "Pan" },
    { keys: ["N"], does: "Next pivot, point, box, guide or outline", run: chooseNextMark },
    {
      keys: ["P"],
      does: "To the pivot’s fields; Escape comes back",
      run: () => document.getElementById("pivot-x")?.focus(),
    },
    { keys: ["["], does: "Previous vertex", run: () => onOutline(() => stepVertex(-1)) },
    { keys: ["]"], does: "Next vertex", run: () => onOutline(() => stepVertex(1)) },
    { keys: ["V", "Insert"], does: "Add a vertex", run: () => onOutline(() => addVertex()) },
    { keys: ["Space"], does: "Play or pause", run: togglePlaying },
    { keys: ["O"], does: "Onion skin", run: () => update({ onion: !store.onion }) },
    { keys: ["Shift+Drag"], does: "Select an area of the atlas" },
  ],
};

/** @param {KeyboardEvent} event */
function chordOf(event) {
  const isLetter = /^[a-z]$/i.test(event.key);
  const key = event.key === " " ? "Space" : isLetter ? event.key.toUpperCase() : event.key;
  return [hasCommandKey(event) && "Ctrl", event.altKey && "Alt", isLetter && event.shiftKey && "Shift", key]
    .filter(Boolean)
    .join("+");
}

/**
 * Whether the focused control has its own use for the key.
 * @param {EventTarget | null} target
 * @param {string} chord
 */
function belongsTo(target, chord) {
  if (target instanceof HTMLInputElement && target.type !== "checkbox") {
    // With nothing typed since it was saved, a field has nothing of its own to undo.
    return !/^Ctrl\+(F|Z|Y|Shift\+Z)$/.test(chord) || (chord !== "Ctrl+F" && "typing" in target.dataset);
  }
  if (target instanceof HTMLSelectElement) {
    return !chord.startsWith("Ctrl+");
  }
  return chord === "Space" && target instanceof Element && target.matches("button, input, summary");
}

export function listenForShortcuts() {
  const all = Object.values(SHORTCUTS).flat();
  addEventListener("keydown", (event) => {
    const chord = chordOf(event);
    const shortcut = all.find(({ keys }) => keys.includes(chord));
    if (!shortcut?.run || event.defaultPrevented || document.querySelector("dialog[open]")) {
      return;
    }
    if (shortcut.anywhere || (store.state.project && !belongsTo(event.target, chord))) {
      event.preventDefault();
      shortcut.run();
    }
  });
}

export function showShortcuts() {
  /** @param {Shortcut} shortcut */
  const row = ({ keys, does }) => {
    const caps = keys[0].split(/\+(?=.)/).map((key) => h("kbd", {}, key === "Ctrl" ? COMMAND_KEY : key));
    return h("div", {}, h("dt", {}, does), h("dd", {}, ...caps));
  };
  const groups = Object.entries(SHORTCUTS).map(([title, list]) =>
    h("section", {}, h("h3", {}, title), h("dl", {}, ...list.map(row))),
  );
  showDialog({
    title: "Keyboard shortcuts",
    content: [h("div", "shortcuts", ...groups)],
    decline: "Close",
    wide: true,
  });
}
