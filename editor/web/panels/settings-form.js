// The settings form, made from the options table.
/** @import {Option} from "../model/types.js" */
import { cutCurrent } from "../dialogs/sheet-cutter.js";
import { setOption } from "../model/session.js";
import { store, watch } from "../model/store.js";
import { button, iconButton } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { optionLabel } from "../widgets/words.js";
import { controlFor, optionRow, valuesOf } from "./option-controls.js";

/** These concern a run of the command line, not the atlas. */
const HIDDEN_SECTION = "Running";
/** These are for one picture at a time, so they are listed only where the project sets them for all. */
const CUTTER_SECTION = "Sheets";
/** These start open, and come first. */
const MAIN_SECTIONS = ["Sprites", "Pages"];

/**
 * Where a value comes from, or what packing used in its place.
 * @param {string} name
 * @returns {{textContent: string, title: string}}
 */
function tagOf(name) {
  const { changed, shared, adjusted } = store.state;
  const used = adjusted[name];
  if (used === undefined) {
    return {
      textContent: shared[name] === "inherited" ? "Shared" : "",
      title: "The project sets it for all its atlases",
    };
  }
  return {
    textContent: !changed.includes(name) ? "Auto" : used === "false" ? "Not used" : `${used} used`,
    title: "The format or another setting calls for it",
  };
}

/** @param {Option} option */
function settingRow(option) {
  const label = optionLabel(option.name);
  const control = controlFor(option, label);
  const reset = iconButton("undo", `Reset ${label}`, () => setOption(option.name, null));
  const tag = h("small", "tag");
  const { help, name: id } = option;
  const element = optionRow({ id, label, help, control: control.element, reset, tag, wide: control.wide });
  watch(["state", "busy"], () => {
    // Waiting for the answer keeps a control from flicking back, and then restores one whose edit was refused.
    if (store.busy === 0) {
      control.show(valuesOf(option));
      const { changed, shared } = store.state;
      tag.hidden = !Object.assign(tag, tagOf(option.name)).textContent;
      element.hidden = option.section === CUTTER_SECTION && !changed.includes(option.name);
      reset.hidden =
        shared[option.name] !== "overridden" &&
        (option.list || shared[option.name] === "inherited" || !changed.includes(option.name));
    }
  });
  return element;
}

const cutterLink = () =>
  h(
    "div",
    "option wide",
    button("Cut the selected picture…", cutCurrent, { icon: "cut" }),
    h("small", "muted", "By a grid, islands or your own rectangles. Other pictures stay as they are."),
  );

export function settingsForm() {
  const { options } = store.tables;
  const titles = new Set([...MAIN_SECTIONS, ...options.map(({ section }) => section)]);
  titles.delete(HIDDEN_SECTION);
  const groups = [...titles].map((title) =>
    h(
      "details",
      { className: "group", open: MAIN_SECTIONS.includes(title) },
      h("summary", {}, icon("chevron"), title),
      title === CUTTER_SECTION && cutterLink(),
      ...options.filter(({ section }) => section === title).map(settingRow),
    ),
  );
  return h("div", {}, ...groups);
}
