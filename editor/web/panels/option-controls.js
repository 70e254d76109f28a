// A control for each type of the options table. A type that is not known here gets a text field.
/** @import {Option} from "../model/types.js" */
import { setOption } from "../model/session.js";
import { store } from "../model/store.js";
import { dropdown, field, iconButton, toggleSwitch } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";

/** @typedef {{element: HTMLElement, show: (values: string[]) => void, wide?: boolean}} Control */
/** @typedef {(option: Option, label: string) => Control} Maker */

const USUAL_SIZES = ["256", "512", "1024", "2048", "4096", "8192"];

/** @param {Option} option */
export const valuesOf = (option) => [store.state.settings[option.name] ?? []].flat();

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
    (name) => setOption(option.name, name || null),
  );
  return { element, show: ([value]) => (element.value = value ?? "") };
}

/** @type {Maker} */
function textControl(option, label) {
  const range =
    option.type === "integer" || option.type === "number"
      ? { type: "number", step: option.type === "number" ? "any" : "1", min: String(option.minimum), max: String(option.maximum) }
      : {};
  const commit = (/** @type {string} */ text) =>
    setOption(option.name, text === "" ? null : "type" in range ? Number(text) : text);
  const { input, show } = field({ ariaLabel: label, placeholder: option.default ?? "–", ...range }, commit);
  const suggestions = option.type === "size" ? USUAL_SIZES : option.choices;
  const list = h(
    "datalist",
    { id: `choices-${option.name}` },
    ...suggestions.map((value) => h("option", { value })),
  );
  if (suggestions.length > 0) {
    input.setAttribute("list", list.id);
  }
  return {
    element: h("span", {}, input, list),
    show: ([value]) => show(value),
    wide: option.type === "path",
  };
}

/** @type {Maker} */
function listControl(option, label) {
  const save = (/** @type {string[]} */ values) => setOption(option.name, values.length > 0 ? values : null);
  const add = (/** @type {string} */ value) =>
    value !== "" && !valuesOf(option).includes(value) && save([...valuesOf(option), value]);
  const choices = choicesOf(option);
  const adder =
    choices.length > 0
      ? dropdown(
          `Add to ${label}`,
          [["", "Add…"], ...choices.map((name) => /** @type {[string, string]} */ ([name, name]))],
          add,
        )
      : field(
          {
            ariaLabel: `Add to ${label}`,
            placeholder: option.type === "text" ? `Add ${option.valueName}` : `Add a ${option.type}`,
          },
          add,
        ).input;
  const chips = h("ul", "chips");
  const rebuild = whenChanged();
  /** @param {string} value */
  const chip = (value) => {
    const remove = () => save(valuesOf(option).filter((other) => other !== value));
    return h(
      "li",
      {},
      h("span", { className: "label", title: value }, value),
      iconButton("close", `Remove ${value}`, remove),
    );
  };
  return {
    element: h("div", "stack", chips, adder),
    wide: true,
    show(values) {
      rebuild(values, () => fill(chips, ...values.map(chip)));
      if (adder instanceof HTMLSelectElement) {
        adder.value = "";
      }
    },
  };
}

/** @type {Record<string, Maker | undefined>} */
const MAKERS = { switch: switchControl, choice: choiceControl };

/** @type {Maker} */
export const controlFor = (option, label) =>
  (option.list ? listControl : (MAKERS[option.type] ?? textControl))(option, label);
