// The sheet cutter's controls, one group for each way of cutting. Each has a `show` that follows the draft.
/** @import {Region, SheetDraft} from "../model/sheet.js" */
/** @import {Point, Rect} from "../model/types.js" */
/** @import {SheetPicture} from "../stage/sheet-picture.js" */
/** @import {Child} from "../widgets/dom.js" */
import { button, field, iconButton, numberField, segmented, toggleSwitch } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { counted } from "../widgets/words.js";

const MOST_GAP = 64;
const MOST_ADOPTED = 1000;

/**
 * A whole number that takes effect as it is typed.
 * @param {string} prefix
 * @param {string} label
 * @param {Point} range
 * @param {(value: number) => void} commit
 */
function wholeNumber(prefix, label, [min, max], commit, isLive = true) {
  const fits = (/** @type {number} */ value) => Number.isInteger(value) && value >= min && value <= max;
  const number = numberField(prefix, label, (value) =>
    fits(value) ? commit(value) : refuse(`Type a whole number from ${min} to ${max}.`),
  );
  Object.assign(number.input, { min, max });
  // What was typed on the way to a refused or abandoned value must not stay.
  let [before, isTyping] = [0, false];
  const { input } = number;
  input.addEventListener("input", () => {
    const value = /^\d+$/.test(input.value) ? Number(input.value) : NaN;
    isTyping = isLive;
    if (isLive) {
      commit(fits(value) ? value : before);
    }
  });
  const stopTyping = () => (isTyping = false);
  // Captured, so that they run before the field saves its value.
  input.addEventListener("blur", stopTyping, true);
  input.addEventListener(
    "keydown",
    ({ key }) => {
      if (key === "Escape" && isTyping) {
        commit(before);
      }
      if (["Escape", "Enter", "ArrowUp", "ArrowDown"].includes(key)) {
        stopTyping();
      }
    },
    true,
  );
  input.addEventListener("change", stopTyping, true);
  /** @param {number | undefined} value */
  const show = (value) => {
    before = isTyping ? before : (value ?? 0);
    number.show(value);
  };
  return { element: number.element, show };
}

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const line = (title, ...content) => h("div", "cutter-line", h("span", "muted", title), ...content);

/**
 * @param {SheetDraft} draft
 * @param {string} title
 * @param {"grid" | "count" | "margin" | "spacing"} key
 * @param {[prefix: string, label: string][]} sides
 */
function pairOfNumbers(draft, title, key, sides) {
  const least = key === "grid" || key === "count" ? 1 : 0;
  const numbers = sides.map(([prefix, label], axis) =>
    wholeNumber(prefix, label, [least, draft.size[axis]], (value) =>
      draft.change({ [key]: draft[key]?.with(axis, value) }),
    ),
  );
  const element = line(title, h("div", "pair", ...numbers.map((number) => number.element)));
  const show = () => {
    element.hidden = !draft[key];
    numbers.forEach((number, axis) => number.show(draft[key]?.[axis]));
  };
  return { element, show };
}

/** @param {SheetDraft} draft */
export function gridControls(draft) {
  /** @type {(by: (room: number, axis: number) => number) => Point} */
  const divided = (by) =>
    /** @type {Point} */ (
      draft.size.map((side, axis) =>
        Math.max(1, Math.floor(by(side - 2 * draft.margin[axis] + draft.spacing[axis], axis))),
      )
    );
  const measure = segmented(
    "Measure the grid",
    [
      { value: "size", label: "By size" },
      { value: "count", label: "By count" },
    ],
    (value) => {
      const { grid, count, spacing } = draft;
      if (value === "size" && count) {
        draft.change({
          grid: grid ?? divided((room, axis) => room / count[axis] - spacing[axis]),
          count: null,
        });
      } else if (value === "count" && grid) {
        draft.change({
          count: count ?? divided((room, axis) => room / (grid[axis] + spacing[axis])),
          grid: null,
        });
      }
    },
  );
  const pairs = [
    pairOfNumbers(draft, "Cell size", "grid", [
      ["W", "Cell width"],
      ["H", "Cell height"],
    ]),
    pairOfNumbers(draft, "Cells", "count", [
      ["X", "Columns"],
      ["Y", "Rows"],
    ]),
    pairOfNumbers(draft, "Margin", "margin", [
      ["X", "Margin across"],
      ["Y", "Margin down"],
    ]),
    pairOfNumbers(draft, "Spacing", "spacing", [
      ["X", "Spacing across"],
      ["Y", "Spacing down"],
    ]),
  ];
  const show = () => {
    measure.show(draft.grid ? "size" : "count");
    pairs.forEach((pair) => pair.show());
  };
  return { element: h("div", "stack", measure.element, ...pairs.map(({ element }) => element)), show };
}

/** @param {SheetDraft} draft */
export function islandControls(draft) {
  const gap = wholeNumber("px", "Gap", [0, MOST_GAP], (value) => draft.change({ gap: value }));
  const hint = "Each group of visible pixels is a sprite. Groups up to this gap apart are one.";
  return {
    element: h("div", "stack", line("Gap", gap.element), h("p", "muted", hint)),
    show: () => gap.show(draft.gap),
  };
}

/**
 * @param {SheetDraft} draft
 * @param {Region} region
 * @param {(region: Region) => void} remove
 */
function regionRow(draft, region, remove) {
  const name = field({ ariaLabel: "Name of the rectangle" }, (text) => draft.renameRegion(region, text));
  const removal = iconButton("close", "Remove the rectangle", () => remove(region));
  const element = h("li", "row", name.input, removal);
  name.input.onfocus = () => draft.change({ chosen: region });
  const show = () => {
    const isChosen = region === draft.chosen;
    if (isChosen && element.ariaCurrent !== "true") {
      element.scrollIntoView({ block: "nearest" });
    }
    name.show(region.name);
    element.ariaCurrent = String(isChosen);
    name.input.tabIndex = removal.tabIndex = region === (draft.chosen ?? draft.regions[0]) ? 0 : -1;
  };
  return { element, input: name.input, show };
}

/**
 * @param {SheetDraft} draft
 * @param {() => Rect} freshArea where a rectangle that is added by keyboard goes
 */
export function regionControls(draft, freshArea) {
  /** @type {Map<Region, ReturnType<typeof regionRow>>} */
  let rows = new Map();
  const focusChosen = () => {
    const input = draft.chosen && rows.get(draft.chosen)?.input;
    (input ?? add).focus();
    input?.select();
  };
  /** @param {Region} region */
  const remove = (region) => {
    draft.removeRegion(region);
    focusChosen();
  };
  const addOne = () => {
    draft.addRegions([freshArea()]);
    focusChosen();
  };
  const adoptCells = () => {
    draft.addRegions(draft.found.map(({ area }) => area));
    focusChosen();
  };
  const add = button("Add a rectangle", addOne, { icon: "add" });
  const adopt = button("", adoptCells, { kind: "link" });
  const hint = h("p", "muted", "Drag on the picture to draw a rectangle, then press Enter to name it.");
  const list = h("ul", { className: "regions", ariaLabel: "Rectangles" });
  list.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    const next = step && draft.chosen && draft.regions[draft.regions.indexOf(draft.chosen) + step];
    if (next) {
      event.preventDefault();
      rows.get(next)?.input.focus();
    }
  };
  const numbers = ["X", "Y", "Width", "Height"].map((side, index) => {
    const place = (/** @type {number} */ value) =>
      draft.chosen &&
      draft.placeRegion(draft.chosen, /** @type {Rect} */ (draft.chosen.area.with(index, value)));
    return wholeNumber(
      side[0],
      `${side} of the rectangle`,
      [index < 2 ? 0 : 1, draft.size[index % 2]],
      place,
      false,
    );
  });
  const box = h("div", "pair", ...numbers.map(({ element }) => element));
  /** @type {Region[] | null} */
  let listed = null;
  const show = () => {
    if (listed !== draft.regions) {
      listed = draft.regions;
      rows = new Map(listed.map((region) => [region, rows.get(region) ?? regionRow(draft, region, remove)]));
      fill(list, ...[...rows.values()].map(({ element }) => element));
    }
    list.hidden = rows.size === 0;
    hint.hidden = rows.size > 0;
    adopt.hidden = rows.size > 0 || draft.found.length === 0 || draft.found.length > MOST_ADOPTED;
    adopt.textContent = `Start from the ${counted(draft.found.length, "cell")} found`;
    box.hidden = !draft.chosen;
    rows.forEach((row) => row.show());
    numbers.forEach((number, index) => number.show(draft.chosen?.area[index]));
  };
  return { element: h("div", "stack", hint, list, box, add, adopt), show, focusChosen };
}

/**
 * @param {SheetDraft} draft
 * @param {SheetPicture} picture
 * @param {HTMLElement} canvas where the colour is picked
 */
export function colourKeyControls(draft, picture, canvas) {
  const key = field({ ariaLabel: "Colour key", placeholder: "None", className: "" }, (text) =>
    draft.setColorKey(text),
  );
  const swatch = h("span", "swatch");
  const pick = iconButton("dropper", "Pick the colour key from the picture", () => {
    draft.change({ picking: !draft.picking });
    (draft.picking ? canvas : pick).focus();
  });
  const clear = iconButton("close", "Remove the colour key", () => {
    draft.change({ colorKey: null });
    pick.focus();
  });
  const hint = h(
    "p",
    "muted",
    "Click the colour to make clear, or move with the arrow keys and press Enter.",
  );
  const show = () => {
    key.show(draft.colorKey);
    swatch.style.background = picture.resolve(draft.colorKey) ?? "";
    swatch.hidden = clear.hidden = !draft.colorKey;
    pick.ariaPressed = String(draft.picking);
    hint.hidden = !draft.picking;
  };
  const row = h("div", "row", h("label", "field prefixed", swatch, key.input), clear, pick);
  return { element: h("div", "stack", h("h3", {}, "Colour key"), row, hint), show, pick };
}

/** @param {SheetDraft} draft */
export function animationControls(draft) {
  const on = toggleSwitch("Numbered sprites make an animation", (animates) => draft.change({ animates }));
  const element = h("label", "row spread", h("span", {}, "Numbered sprites make an animation"), on);
  const show = () => {
    on.checked = draft.animates;
    element.hidden = draft.method === "whole";
  };
  return { element, show };
}
