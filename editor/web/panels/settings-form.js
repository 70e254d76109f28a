// The settings form, made from the options table.
/** @import {Option} from "../model/types.js" */
import { setOption } from "../model/session.js";
import { store, watch } from "../model/store.js";
import { iconButton } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { optionLabel } from "../widgets/words.js";
import { controlFor, valuesOf } from "./option-controls.js";

/** These concern a run of the command line, not the atlas. */
const HIDDEN_SECTION = "Running";
/** These start open, and come first. */
const MAIN_SECTIONS = ["Sprites", "Pages"];

/** @param {Option} option */
function optionRow(option) {
  const label = optionLabel(option.name);
  const control = controlFor(option, label);
  const reset = iconButton("undo", `Reset ${label}`, () => setOption(option.name, null));
  const help = h("small", { id: `help-${option.name}`, className: "muted" }, option.help.replaceAll("`", ""));
  const name = h("span", { className: "name", title: `--${option.name}` }, label);
  (control.element.querySelector("input, select") ?? control.element).setAttribute(
    "aria-describedby",
    help.id,
  );
  const element = h(
    "div",
    control.wide ? "option wide" : "option",
    h("span", "row", name, reset),
    control.element,
    help,
  );
  watch(["state", "busy"], () => {
    // Waiting for the answer keeps a control from flicking back, and then restores one whose edit was refused.
    if (store.busy === 0) {
      control.show(valuesOf(option));
      reset.hidden = option.list || !store.state.changed.includes(option.name);
    }
  });
  return element;
}

export function settingsForm() {
  const { options } = store.tables;
  const titles = new Set([...MAIN_SECTIONS, ...options.map(({ section }) => section)]);
  titles.delete(HIDDEN_SECTION);
  const groups = [...titles].map((title) =>
    h(
      "details",
      { className: "group", open: MAIN_SECTIONS.includes(title) },
      h("summary", {}, icon("chevron"), title),
      ...options.filter(({ section }) => section === title).map(optionRow),
    ),
  );
  return h("div", {}, ...groups);
}
