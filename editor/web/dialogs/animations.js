// Naming an animation, choosing frames for it, and copying a mark along it.
/** @import {Animation} from "../model/types.js" */
/** @import {Track} from "../model/animations.js" */
import {
  addAnimation,
  addFrames,
  animationNamed,
  between,
  chosenPositions,
  copyMark,
  markOn,
  renameAnimation,
} from "../model/animations.js";
import { pivotOf } from "../model/pivots.js";
import { positionIn, stepFrame } from "../model/playback.js";
import { currentAnimation, framesOf } from "../model/selection.js";
import { store } from "../model/store.js";
import { matching } from "../model/tree.js";
import { labelled } from "../widgets/controls.js";
import { showDialog } from "../widgets/dialog.js";
import { fill, h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { toastOutcome } from "../widgets/toasts.js";
import { counted } from "../widgets/words.js";

const MOST_OFFERED = 500;

/** @param {string} value */
function nameField(value) {
  const input = h("input", { className: "field", value, autofocus: true, spellcheck: false });
  input.addEventListener("focus", () => input.select(), { once: true });
  return input;
}

/**
 * What the sprites' names start with, made unlike every animation's.
 * @param {string[]} names
 */
function suggestName(names) {
  let shared = names[0];
  for (const name of names) {
    while (!name.startsWith(shared)) {
      shared = shared.slice(0, -1);
    }
  }
  const stem = shared.replace(/[-_./ (#]*\d*$/, "") || "animation";
  let name = stem;
  for (let number = 2; animationNamed(name) || store.frames.has(name); number++) {
    name = `${stem}_${number}`;
  }
  return name;
}

export function askForNewAnimation() {
  const frames = [...store.selection];
  if (frames.length === 0) {
    refuse("Select the sprites for its frames first: Shift-click or Ctrl-click them in the list.");
  }
  const name = nameField(suggestName(frames));
  return showDialog({
    title: "New animation",
    intro: `${counted(frames.length, "frame")}, in the order in which you selected them.`,
    content: [labelled("Name", name)],
    accept: "Make animation",
    run: () => addAnimation(name.value, frames),
  });
}

/** @param {Animation} animation */
export function askToRename(animation) {
  const name = nameField(animation.name);
  const before = name.value;
  return showDialog({
    title: "Rename the animation",
    intro: "Its sprites keep their names. The game must ask for it by the new one.",
    content: [labelled("Name", name)],
    accept: "Rename",
    run: async () => (name.value === before ? undefined : renameAnimation(animation.name, name.value)),
  });
}

export function askForFrames() {
  stepFrame(0);
  const search = h("input", { className: "field", type: "search", autofocus: true, spellcheck: false });
  const list = h("select", { className: "sprite-picker", multiple: true, size: 8 });
  const more = h("small", "muted");
  search.oninput = () => {
    const found = matching(store.state.frames, search.value);
    fill(list, ...found.slice(0, MOST_OFFERED).map(({ name }) => new Option(name, name)));
    list.selectedIndex = found.length === 1 ? 0 : -1;
    more.textContent =
      found.length > MOST_OFFERED
        ? `Search to see the other ${counted(found.length - MOST_OFFERED, "sprite")}.`
        : "Shift-click or Ctrl-click to choose several.";
  };
  search.dispatchEvent(new Event("input"));
  list.ondblclick = () => list.form?.requestSubmit();
  return showDialog({
    title: "Add frames",
    intro: "They go after the frame on show.",
    content: [labelled("Search", search), labelled("Sprites", list), more],
    accept: "Add",
    async run() {
      const names = [...list.selectedOptions].map(({ value }) => value);
      await (names.length > 0 ? addFrames(names) : refuse("Choose one or more sprites."));
    },
  });
}

/**
 * @param {Track} track
 * @param {number} count
 */
export const announceCopy = ({ name }, count) =>
  toastOutcome(
    count,
    `Copied “${name}” to ${counted(count, "frame")}.`,
    `Nothing was copied: those frames already have “${name}” in that place.`,
  );

/** @param {Track} track */
export function askToCopyMark(track) {
  const animation = /** @type {Animation} */ (currentAnimation());
  const [frames, chosen] = [framesOf(animation), chosenPositions(animation)];
  /** @type {(positions: number[], value: number) => HTMLSelectElement} */
  const picker = (positions, value) =>
    h(
      "select",
      "field",
      ...positions.map((each) => new Option(`Frame ${each + 1}`, String(each), false, each === value)),
    );
  const all = [...frames.keys()];
  const range = chosen.length > 1 ? chosen : all;
  const carriers = all.filter((each) => markOn(frames[each], track));
  const source = picker(carriers, positionIn(animation));
  const [first, last] = [picker(all, range[0]), picker(all, range[range.length - 1])];
  const byPivot = h("input", { type: "checkbox" });
  const pivotsDiffer = new Set(frames.map((frame) => String(pivotOf(frame)))).size > 1;
  source.autofocus = true;
  return showDialog({
    title: `Copy the ${track.kind === "points" ? "point" : "box"} “${track.name}”`,
    intro: "Every frame from the first to the last gets it, in the same place.",
    content: [
      labelled("Copy it from", source),
      h("div", "pair", labelled("First frame", first), labelled("Last frame", last)),
      pivotsDiffer && h("label", "row", byPivot, "Keep its distance from the pivot, in place of its pixel"),
    ],
    accept: "Copy",
    async run() {
      const targets = between(Number(first.value), Number(last.value)).map((each) => frames[each]);
      announceCopy(track, await copyMark(track, frames[Number(source.value)], targets, byPivot.checked));
    },
  });
}
