// A control for each type of the options table. A type that is not known here gets a text field.
/** @import {Option} from "../model/types.js" */
import { setOption } from "../model/session.js";
import { store } from "../model/store.js";
import { helpInScreenWords } from "../model/wording.js";
import { dropdown, field, iconButton, toggleSwitch } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";

/** @typedef {{element: HTMLElement, show: (values: string[]) => void, wide?: boolean}} Control */
/** @typedef {(option: Option, label: string) => Control} Maker */
/** @typedef {{value: string, note?: string, isFixed?: boolean}} Chip */

/** @type {Record<string, string | undefined>} */
const HINTS = {
  scale: "Add a scale, such as 0.5",
  replace: "Add one, such as ^old_=new_",
  budget: "Add a limit, such as pages=2",
  allow: "Add a kind, such as duplicate",
};
const USUAL_SIZES = ["256", "512", "1024", "2048", "4096", "8192"];

/**
 * What the project sets, or else what packing chose.
 * @param {Option} option
 */
export function valuesOf({ name }) {
  const { settings, changed, adjusted } = store.state;
  return [(changed.includes(name) ? null : adjusted[name]) ?? settings[name] ?? []].flat();
}

/** @param {Option} option */
const choicesOf = (option) =>
  option.type === "format" ? store.tables.formats.map(({ name }) => name) : option.choices;

/** @type {Maker} */
function switchControl(option, label) {
  const element = toggleSwitch(label, (on) => setOption(option.name, on));
  return { element, show: ([value]) => (element.checked = value === "true") };
}

/** @type {Maker} */
function choiceControl(option, label) {
  const names = option.default ? option.choices : ["", ...option.choices];
  const element = dropdown(
    label,
    names.map((name) => [name, name || "–"]),
    (name) => setOption(option.name, name),
  );
  return { element, show: ([value]) => (element.value = value ?? "") };
}

/** @param {Option} option */
export const numberRange = (option) => ({
  type: "number",
  step: option.type === "integer" ? "1" : "any",
  min: String(option.minimum),
  max: String(option.maximum),
});

/**
 * The values that a field offers as it is typed in.
 * @param {HTMLInputElement} input
 * @param {string} id
 */
export function suggestions(input, id) {
  const element = h("datalist", { id });
  const rebuild = whenChanged();
  /** @param {string[]} values */
  const show = (values) =>
    rebuild(values, () => {
      fill(element, ...[...new Set(values)].map((value) => h("option", { value })));
      if (values.length > 0) {
        input.setAttribute("list", id);
      }
    });
  return { element, show };
}

/** @type {Maker} */
function textControl(option, label) {
  const isNumber = option.type === "integer" || option.type === "number";
  const commit = (/** @type {string} */ text) => {
    if (option.type === "size" && /[,.]/.test(text)) {
      refuse(`“${text}” is not a size. Type a whole number, or two as 32x16.`);
    }
    return setOption(option.name, isNumber && text !== "" ? Number(text) : text);
  };
  const properties = {
    ariaLabel: label,
    placeholder: option.default ?? "–",
    ...(isNumber ? numberRange(option) : {}),
  };
  const { input, show } = field(properties, commit);
  const known = suggestions(input, `choices-${option.name}`);
  known.show(option.type !== "size" ? option.choices : option.section === "Pages" ? USUAL_SIZES : []);
  return {
    element: h("span", {}, input, known.element),
    show: ([value]) => show(value),
    wide: option.type === "path",
  };
}

/**
 * @param {(value: string) => unknown} remove
 * @param {HTMLElement} adder it takes the focus from a chip that goes
 */
export function chipList(remove, adder) {
  const element = h("ul", "chips");
  const rebuild = whenChanged();
  /** @param {Chip} chip */
  const item = ({ value, note, isFixed }) =>
    h(
      "li",
      { className: note ? "partial" : "" },
      h("span", { className: "label", title: value }, value),
      note && h("small", "muted", note),
      !isFixed && iconButton("close", `Remove ${value}`, () => remove(value)),
    );
  /** @param {Chip[]} chips */
  const show = (chips) =>
    rebuild(chips, () => {
      if (element.contains(document.activeElement)) {
        adder.focus();
      }
      fill(element, ...chips.map(item));
    });
  return { element, show };
}

/** @type {Maker} */
function listControl(option, label) {
  // An atlas with no scales is made at scale 1, and stays so when another is added.
  const isScale = option.name === "scale";
  const current = () => (isScale && valuesOf(option).length === 0 ? ["1"] : valuesOf(option));
  const save = (/** @type {string[]} */ values) =>
    setOption(option.name, isScale && values.join() === "1" ? [] : values);
  const add = (/** @type {string} */ value) => {
    if (current().includes(value)) {
      refuse(`“${value}” is in the list already.`);
    }
    return value !== "" && save([...current(), value]);
  };
  const choices = choicesOf(option);
  const ariaLabel = `Add to ${label}`;
  const placeholder = HINTS[option.name] ?? (option.type === "text" ? "Add…" : `Add a ${option.type}`);
  const adder =
    choices.length > 0
      ? dropdown(
          ariaLabel,
          [["", "Add…"], ...choices.map((name) => /** @type {[string, string]} */ ([name, name]))],
          add,
        )
      : field({ ariaLabel, placeholder, ...(isScale ? { type: "number", min: "0.01" } : {}) }, add).input;
  const chips = chipList((value) => save(current().filter((other) => other !== value)), adder);
  return {
    element: h("div", "stack", chips.element, adder),
    wide: true,
    show() {
      const isFixed = current().join() === (isScale ? "1" : option.default);
      chips.show(current().map((value) => ({ value, isFixed })));
      if (adder instanceof HTMLSelectElement) {
        adder.value = "";
      }
    },
  };
}

/**
 * A control with its name and its help.
 * @param {{id: string, label: string, help: string, control: HTMLElement, reset?: HTMLElement, tag?: HTMLElement, wide?: boolean}} parts
 */
export function optionRow({ id, label, help, control, reset, tag, wide }) {
  const text = h("small", { id: `help-${id}`, className: "muted" }, helpInScreenWords(help));
  const input = /** @type {HTMLElement} */ (control.querySelector("input, select") ?? control);
  input.setAttribute("aria-describedby", text.id);
  // A reset button hides once it has done its work, and would take the focus with it.
  reset?.addEventListener("click", () => input.focus());
  return h(
    "div",
    wide ? "option wide" : "option",
    h("span", "row", h("span", "name", label), tag, reset),
    control,
    text,
  );
}

/** @type {Record<string, Maker | undefined>} */
const MAKERS = { switch: switchControl, choice: choiceControl };

/** @type {Maker} */
export const controlFor = (option, label) =>
  (option.list ? listControl : (MAKERS[option.type] ?? textControl))(option, label);
