// Buttons and fields. Each shows beside itself why its action was refused.
/** @import {IconName} from "./icons.js" */
/** @import {Child} from "./dom.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt, refuse } from "./refusals.js";

/**
 * @param {HTMLButtonElement} element
 * @param {() => unknown} action
 */
function onPress(element, action) {
  element.onclick = () => void attempt(element, action);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{icon?: IconName, kind?: string, title?: string}} [look]
 */
export function button(label, action, look = {}) {
  const className = `button ${look.kind ?? ""}`;
  const properties = { type: /** @type {const} */ ("button"), className, title: look.title ?? "" };
  return onPress(h("button", properties, look.icon && icon(look.icon), h("span", {}, label)), action);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [keys] its shortcut
 */
export function iconButton(name, label, action, keys) {
  const title = keys ? `${label} (${keys})` : label;
  const properties = { className: "icon-button", ariaLabel: label, title };
  return onPress(h("button", { type: "button", ...properties }, icon(name)), action);
}

/**
 * A row of buttons of which one is chosen. The arrow keys move along it.
 * @template T
 * @param {string} label
 * @param {{value: T, label: string, icon?: IconName, title?: string}[]} choices
 * @param {(value: T) => unknown} choose
 * @param {"radio" | "tab"} [role]
 */
export function segmented(label, choices, choose, role = "radio") {
  const buttons = choices.map((choice) =>
    Object.assign(
      button(choice.label, () => choose(choice.value), choice),
      { role, className: "" },
    ),
  );
  const group = { className: "segmented", role: role === "tab" ? "tablist" : "radiogroup", ariaLabel: label };
  const element = h("div", group, ...buttons);
  element.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const usable = buttons.filter((each) => !each.disabled);
      const next = usable.at((usable.findIndex((each) => each === event.target) + step) % usable.length);
      next?.focus();
      next?.click();
      event.preventDefault();
    }
  };
  /** @param {T} value */
  const show = (value) =>
    buttons.forEach((each, index) => {
      const chosen = choices[index].value === value;
      each[role === "tab" ? "ariaSelected" : "ariaChecked"] = String(chosen);
      each.tabIndex = chosen ? 0 : -1;
    });
  return { element, buttons, show };
}

/** @param {string} text */
function checkNumber(text) {
  if (text !== "" && !(/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text)))) {
    refuse(
      `“${text}” is not a number.${text.includes(",") ? " Type one number, with a point for a fraction." : ""}`,
    );
  }
}

/**
 * @param {HTMLInputElement} input
 * @param {number} steps of its `step`, within its `min` and `max`
 */
function stepNumber(input, steps) {
  const wanted = Number(input.value || input.placeholder) + steps * (Number(input.step) || 1);
  const value = Math.max(Number(input.min || -Infinity), Math.min(Number(input.max || Infinity), wanted));
  input.value = Number.isNaN(value) ? input.value : String(Number(value.toFixed(6)));
}

/**
 * A field that commits on Enter or on leaving it, and that Escape restores. What is being typed is never overwritten.
 * The type "number" is made of a text field, since the browsers' own drop the characters that they dislike.
 * @param {Partial<HTMLInputElement>} properties
 * @param {(text: string) => unknown} commit
 */
export function field(properties, commit) {
  const input = h("input", { className: "field", spellcheck: false, autocomplete: "off", ...properties });
  const isNumber = input.type === "number";
  if (isNumber) {
    Object.assign(input, { type: "text", inputMode: "decimal", role: "spinbutton" });
  }
  let known = "";
  let saving = 0;
  const typing = () => "typing" in input.dataset;
  const restore = () => {
    if (!typing() && saving === 0 && input.value !== known) {
      input.value = known;
    }
  };
  const stopTyping = () => {
    delete input.dataset.typing;
    restore();
  };
  input.oninput = () => (input.dataset.typing = "");
  const save = async () => {
    const text = input.value.trim();
    saving++;
    stopTyping();
    try {
      await attempt(input, () => {
        if (isNumber) {
          checkNumber(text);
        }
        return commit(text);
      });
    } finally {
      saving--;
      restore();
    }
  };
  // Browsers send no change for a value that is typed again, as it may be for a mixed selection.
  const saveTyped = () => void (typing() && save());
  input.onchange = input.onblur = saveTyped;
  input.onkeydown = (event) => {
    const step = isNumber && { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stepNumber(input, event.shiftKey ? 10 * step : step);
      save();
    } else if (event.key === "Enter") {
      saveTyped();
    } else if (event.key === "Escape") {
      stopTyping();
    }
  };
  /** @param {string | number | null | undefined} value */
  const show = (value) => {
    known = String(value ?? "");
    restore();
  };
  return { input, show };
}

/**
 * A number with a letter before it.
 * @param {string} prefix
 * @param {string} label
 * @param {(value: number) => unknown} commit
 */
export function numberField(prefix, label, commit) {
  const properties = { type: "number", step: "any", ariaLabel: label, className: "" };
  const { input, show } = field(properties, (text) => text !== "" && commit(Number(text)));
  return {
    element: h("label", { className: "field prefixed", title: label }, h("span", {}, prefix), input),
    input,
    show,
  };
}

/**
 * @param {string} label
 * @param {(on: boolean) => unknown} commit
 */
export function toggleSwitch(label, commit) {
  const input = h("input", { type: "checkbox", className: "switch", role: "switch", ariaLabel: label });
  input.onchange = async () => {
    const on = input.checked;
    if (!(await attempt(input, () => commit(on)))) {
      input.checked = !on;
    }
  };
  return input;
}

/**
 * @param {string} label
 * @param {[value: string, label: string][]} choices
 * @param {(value: string) => unknown} commit
 */
export function dropdown(label, choices, commit) {
  const select = h(
    "select",
    { className: "field", ariaLabel: label },
    ...choices.map(([value, text]) => new Option(text, value)),
  );
  select.onchange = () => void attempt(select, () => commit(select.value));
  return select;
}

/**
 * @param {string} title
 * @param {Child} action shown beside the title
 * @param {...Child} content
 */
export function section(title, action, ...content) {
  return h(
    "section",
    { className: "section", ariaLabel: title },
    h("header", {}, h("h2", {}, title), action),
    ...content,
  );
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export const labelled = (label, control) => h("label", "labelled", h("span", {}, label), control);
