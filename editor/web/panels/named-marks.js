// The lists of a sprite's named points and boxes.
/** @import {Frame} from "../model/types.js" */
import { changeTargets, currentFrame, pause, shownTargets } from "../model/changes.js";
import { tidy } from "../model/pivots.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { field, iconButton, numberField, section } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { lastPart } from "../widgets/words.js";
import { showNumbers } from "./mixed.js";

/**
 * @typedef {object} Kind
 * @property {"points" | "boxes"} key
 * @property {string} title
 * @property {string} noun
 * @property {string} hint
 * @property {string[]} letters
 * @property {(frame: Frame) => number[]} initial
 */

/** @type {Kind} */
export const POINTS = {
  key: "points",
  title: "Points",
  noun: "point",
  hint: "Where things attach: a hand, a muzzle.",
  letters: ["X", "Y"],
  initial: ({ trim: [x, y, w, h] }) => [Math.round(x + 0.75 * w), Math.round(y + 0.25 * h)],
};

/** @type {Kind} */
export const BOXES = {
  key: "boxes",
  title: "Boxes",
  noun: "box",
  hint: "Areas that hit, or can be hit.",
  letters: ["X", "Y", "W", "H"],
  initial: ({ trim }) => trim,
};

/** @type {(frame: Frame | undefined, kind: Kind) => Map<string, number[]>} */
const marksOf = (frame, kind) => new Map(Object.entries(frame?.[kind.key] ?? {}));

/** @type {(kind: Kind, name: string) => Frame | undefined} One of the edited sprites that has this mark. */
const holderOf = (kind, name) => shownTargets().find((frame) => marksOf(frame, kind).has(name));

/**
 * @param {Kind} kind
 * @param {string} name
 */
export const removeMark = (kind, name) =>
  changeTargets((frame) => (marksOf(frame, kind).has(name) ? { [kind.key]: { [name]: null } } : null));

/**
 * @param {Kind} kind
 * @param {string} from
 * @param {string} to
 */
function rename(kind, from, to) {
  if (to === from) {
    return null;
  }
  if (to === "") {
    refuse(`A ${kind.noun} needs a name.`);
  }
  const holder = holderOf(kind, to);
  if (holder) {
    refuse(`${lastPart(holder.name)} already has a ${kind.noun} named “${to}”. Choose another name.`);
  }
  update({ mark: `${kind.key}:${to}` });
  return changeTargets((frame) => {
    const value = marksOf(frame, kind).get(from);
    return value ? { [kind.key]: { [from]: null, [to]: value } } : null;
  });
}

/**
 * Keeps its elements through a change of name, so that the focus stays in place.
 * @param {Kind} kind
 * @param {HTMLElement} heir takes the focus when the mark is removed
 */
function markRow(kind, heir) {
  let name = "";
  const title = field({ ariaLabel: `Name of the ${kind.noun}` }, (text) => rename(kind, name, text));
  const numbers = kind.letters.map((letter, index) =>
    numberField(letter, letter, (value) =>
      changeTargets((frame) => {
        const old = marksOf(frame, kind).get(name);
        return old ? { [kind.key]: { [name]: old.with(index, value) } } : null;
      }),
    ),
  );
  const remove = iconButton("close", `Remove the ${kind.noun}`, () => {
    heir.focus();
    return removeMark(kind, name);
  });
  const element = h(
    "div",
    { className: `mark ${kind.key}`, role: "group" },
    h("div", "row", h("span", "swatch"), title.input, remove),
    h("div", "numbers", ...numbers.map((number) => number.element)),
  );
  for (const type of ["focusin", "click"]) {
    element.addEventListener(type, () => update({ mark: `${kind.key}:${name}` }));
  }
  /** @param {string} label */
  const show = (label) => {
    name = label;
    element.ariaLabel = `${kind.noun} ${name}`;
    element.classList.toggle("chosen", store.mark === `${kind.key}:${name}`);
    title.show(name);
    const marks = shownTargets()
      .map((frame) => marksOf(frame, kind).get(name))
      .filter((mark) => mark !== undefined);
    numbers.forEach((number, index) =>
      showNumbers(
        number,
        marks.map((mark) => tidy(mark[index])),
      ),
    );
  };
  return { element, title: title.input, show, name: () => name };
}

/** @param {Kind} kind */
export function namedMarks(kind) {
  const list = h("div", "stack");
  const hint = h("p", "muted", kind.hint);
  const adder = iconButton("add", `Add a ${kind.noun}`, add);
  /** @type {ReturnType<typeof markRow>[]} */
  let rows = [];

  function show() {
    const marks = marksOf(currentFrame(), kind);
    const spare = rows.filter((row) => !marks.has(row.name()));
    const kept = new Map(rows.map((row) => [row.name(), row]));
    for (const name of marks.keys()) {
      let row = kept.get(name) ?? spare.shift();
      if (!row) {
        rows.push((row = markRow(kind, adder)));
        list.append(row.element);
      }
      row.show(name);
    }
    spare.forEach((row) => row.element.remove());
    rows = rows.filter((row) => !spare.includes(row));
    hint.hidden = marks.size > 0;
    list.hidden = !hint.hidden;
  }

  function add() {
    pause();
    let name = kind.noun;
    for (let number = 2; holderOf(kind, name); number++) {
      name = `${kind.noun}_${number}`;
    }
    update({ mark: `${kind.key}:${name}` });
    const saved = changeTargets((target) => ({ [kind.key]: { [name]: kind.initial(target) } }));
    show();
    rows.find((row) => row.name() === name)?.title.select();
    return saved;
  }

  watch([...EDITED, "mark"], show);
  return section(kind.title, adder, hint, list);
}
