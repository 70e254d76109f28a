// The pivot of the selection: presets, fields, and how far an edit reaches.
/** @import {Frame, Point} from "../model/types.js" */
import { changeTargets, pause, shownTargets } from "../model/changes.js";
import { inFractions, inPixels, pivotOf, PRESETS, tidy } from "../model/pivots.js";
import { currentAnimation, framesOf, targets } from "../model/selection.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { viewport } from "../stage/stage.js";
import { button, iconButton, numberField, segmented, toggleSwitch } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { capitalised, counted, lastPart } from "../widgets/words.js";
import { common, showNumbers } from "./mixed.js";

/** @param {string | null} pivot */
const setPivot = (pivot) => changeTargets(() => ({ pivot }));

/**
 * Found for each frame alone, an animation's pivots would jitter, so frames that are edited together share one.
 * @param {"feet" | "centroid"} pivot
 */
function findPivot(pivot) {
  pause();
  const edited = new Set(targets());
  const sharing = new Set(
    store.state.animations.flatMap((animation) => {
      const frames = new Set(framesOf(animation).filter((frame) => edited.has(frame)));
      return frames.size > 1 ? [...frames].map(({ name }) => name) : [];
    }),
  );
  return changeTargets(({ name }) => ({ pivot, ...(sharing.has(name) && { "share-pivot": true }) }));
}

/** One stop for the Tab key; the arrow keys move within it. */
function presetGrid() {
  const buttons = PRESETS.map(({ short, name }, index) => {
    const words = capitalised(name.replace("-", " "));
    const element = button(short, () => setPivot(name), { title: words });
    element.onfocus = () => buttons.forEach((each) => (each.tabIndex = each === element ? 0 : -1));
    element.onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -3, ArrowDown: 3 }[event.key];
      if (step) {
        event.preventDefault();
        buttons[index + step]?.focus();
      }
    };
    return Object.assign(element, {
      className: "",
      ariaLabel: `${short}: ${words}`,
      tabIndex: short === "C" ? 0 : -1,
    });
  });
  /** @param {Frame[]} frames */
  const show = (frames) => {
    const shared = [0, 1].map((axis) =>
      common(frames.map(({ pivot, source }) => pivot && pivot[axis] / source[axis])),
    );
    PRESETS.forEach(
      ({ fractions }, index) =>
        (buttons[index].ariaPressed = String(fractions.every((value, axis) => value === shared[axis]))),
    );
  };
  return {
    element: h("div", { className: "presets", role: "group", ariaLabel: "Presets" }, ...buttons),
    focus: () => buttons.find((each) => each.tabIndex === 0)?.focus(),
    show,
  };
}

/** As many as the data files have, so that typing X leaves Y as it was. */
const EXACT_DECIMALS = 8;

function coordinateFields() {
  let fractions = false;
  /** @type {Frame[]} */
  let edited = [];
  /** @type {(frame: Frame) => Point} */
  const inUnits = (frame) => (fractions ? inFractions(pivotOf(frame), frame) : pivotOf(frame));
  const fields = ["X", "Y"].map((letter, axis) =>
    numberField(letter, `Pivot ${letter}`, (value) =>
      changeTargets((frame) => {
        const old = fractions ? inFractions(pivotOf(frame), frame, EXACT_DECIMALS) : pivotOf(frame);
        const pivot = /** @type {Point} */ (old.with(axis, value));
        return { pivot: fractions ? pivot : inPixels(pivot) };
      }),
    ),
  );
  fields[0].input.id = "pivot-x";
  const choices = [
    { value: false, label: "Pixels" },
    { value: true, label: "0–1", title: "Fractions of the untrimmed sprite" },
  ];
  const units = segmented("Units of the pivot", choices, (value) => {
    fractions = value;
    show(edited);
  });
  /** @param {Frame[]} frames */
  function show(frames) {
    edited = frames;
    units.show(fractions);
    fields.forEach((field, axis) => {
      const values = frames.map((frame) => frame.pivot && tidy(inUnits(frame)[axis], fractions ? 4 : 2));
      showNumbers(field, values);
      field.input.step = fractions ? "0.01" : "1";
    });
  }
  return { elements: [h("div", "pair", ...fields.map(({ element }) => element)), units.element], show };
}

export function pivotPanel() {
  const [presets, coordinates] = [presetGrid(), coordinateFields()];
  const subject = h("span", "muted label");
  const shared = h(
    "span",
    { className: "badge", title: "The animation’s frames share it, so that they do not jitter" },
    "Shared",
  );
  const clear = iconButton("close", "Remove the pivot", () => {
    presets.focus();
    return setPivot(null);
  });
  const found = h(
    "div",
    "pair",
    button("Feet", () => findPivot("feet"), { title: "The middle of the lowest solid pixels" }),
    button("Centroid", () => findPivot("centroid"), { title: "The centre of mass" }),
  );
  const whole = toggleSwitch("Edit the whole animation", (wholeAnimation) => update({ wholeAnimation }));
  const element = h(
    "fieldset",
    { className: "section pivot", ariaLabel: "Pivot" },
    h("header", {}, h("h2", {}, "Pivot"), subject, shared, clear),
    h("div", "pivot-controls", presets.element, h("div", "stack", ...coordinates.elements, found)),
    h(
      "label",
      {
        className: "row spread",
        title: "Edits reach every frame, and a drag moves each by the same distance",
      },
      "Edit the whole animation",
      whole,
    ),
  );
  element.addEventListener(
    "focusin",
    ({ target }) => target instanceof HTMLInputElement && target !== whole && pause(),
  );
  element.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      event.preventDefault();
      viewport.canvas.focus();
    }
  });
  watch(EDITED, () => {
    const frames = shownTargets();
    const isShared = frames.length > 0 && frames.every((frame) => frame.pivotIsShared) && currentAnimation();
    shared.hidden = !isShared;
    element.disabled = frames.length === 0;
    subject.textContent =
      frames.length > 1 ? counted(frames.length, "sprite") : lastPart(store.current ?? "Select a sprite");
    clear.disabled = !frames.some((frame) => frame.pivot);
    whole.disabled = !currentAnimation();
    whole.checked = store.wholeAnimation && !whole.disabled;
    presets.show(frames);
    coordinates.show(frames);
  });
  return element;
}
