// Settings for the selected sprites, or for the folder that they fill.
/** @import {Scope} from "../model/sprite-settings.js" */
/** @import {WorkingFile} from "../model/types.js" */
import { changeFiles, currentScope, setPacking } from "../model/sprite-settings.js";
import { EDITED, store, watch } from "../model/store.js";
import { field, iconButton, toggleSwitch } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { counted, lastPart, optionLabel } from "../widgets/words.js";
import { common, showNumbers, showSwitches } from "./mixed.js";
import { chipList, numberRange, optionRow, suggestions, valuesOf } from "./option-controls.js";

/** @typedef {{element: HTMLElement, show: (scope: Scope) => void}} Row */

/** @param {string} name */
const optionNamed = (name) => store.tables.options.filter((option) => option.name === name)[0];

/**
 * @param {"trim" | "extrude" | "rotate" | "group"} key
 * @param {{label: string, help: string}} words
 * @param {HTMLElement} control
 * @param {(scope: Scope) => void} showValue
 * @returns {Row}
 */
function packingRow(key, words, control, showValue) {
  const reset = iconButton("undo", `Reset ${words.label}`, () => setPacking(key, null));
  return {
    element: optionRow({ id: `own-${key}`, ...words, control, reset }),
    show(scope) {
      showValue(scope);
      const { settings, adjusted } = store.state;
      reset.hidden = scope.packing.every(
        (each) => String(each[key]) === String(adjusted[key] ?? settings[key] ?? null),
      );
    },
  };
}

/** @param {string} key */
const wordsFor = (key) => ({ label: optionLabel(key), help: optionNamed(key).help });

function requireTrimming() {
  const chosen = valuesOf(optionNamed("format")).flatMap((names) => names.split(","));
  const format = store.tables.formats.find(({ name, trim }) => !trim && chosen.includes(name));
  if (format) {
    refuse(`The format ${format.name} cannot express trimming. Choose another “Format” to trim.`);
  }
}

/** @param {"trim" | "rotate"} key */
function switchRow(key) {
  const input = toggleSwitch(optionLabel(key), (on) => {
    if (on && key === "trim") {
      requireTrimming();
    }
    return setPacking(key, on);
  });
  return packingRow(key, wordsFor(key), input, ({ packing }) =>
    showSwitches(
      input,
      packing.map((each) => each[key]),
    ),
  );
}

function extrudeRow() {
  const number = field({ ariaLabel: "Extrude", ...numberRange(optionNamed("extrude")) }, (text) =>
    setPacking("extrude", text === "" ? null : Number(text)),
  );
  return packingRow("extrude", wordsFor("extrude"), number.input, ({ packing }) =>
    showNumbers(
      number,
      packing.map(({ extrude }) => extrude),
    ),
  );
}

function groupRow() {
  const words = { label: "Page group", help: "Sprites of one group share a page" };
  const { input, show } = field({ ariaLabel: words.label }, (text) => setPacking("group", text || null));
  const known = suggestions(input, "page-groups");
  return packingRow("group", words, h("span", {}, input, known.element), ({ packing }) => {
    const group = common(packing.map((each) => each.group ?? ""));
    show(group);
    input.placeholder = group === null ? "Mixed" : "None";
    known.show(store.state.packing.flatMap((each) => each.group ?? []));
  });
}

/**
 * A pattern for just this layer, tag or slice.
 * @param {string} name
 */
const escaped = (name) => name.replace(/[*?[{]/g, "[$&]");

/**
 * @param {string} key
 * @param {"layers" | "tags" | "slices"} kind
 * @returns {Row}
 */
function listRow(key, kind) {
  const label = optionLabel(key);
  const add = (/** @type {string} */ text) => {
    const { files } = currentScope();
    // A plain name goes only to the files that have it. A Photoshop file's names may not be known yet.
    const has = (/** @type {WorkingFile} */ file) =>
      file.layers.length === 0
        ? kind === "layers"
        : file[kind].some((name) => [name, lastPart(name)].includes(text));
    const holders = files.filter(has);
    if (holders.length === 0 && escaped(text) === text && !text.startsWith("/")) {
      refuse(`There is no ${kind.slice(0, -1)} “${text}” here. Choose one from the list.`);
    }
    return changeFiles(key, { add: text }, holders.length > 0 ? holders : files);
  };
  const { input } = field(
    { ariaLabel: `Add to ${label}`, placeholder: `Add a ${kind.slice(0, -1)}` },
    (text) => text !== "" && add(text),
  );
  const known = suggestions(input, `own-choices-${key}`);
  const chips = chipList((value) => changeFiles(key, { remove: value }, currentScope().files), input);
  const control = h("div", "stack", chips.element, input, known.element);
  const element = optionRow({ id: `own-${key}`, ...wordsFor(key), control, wide: true });
  return {
    element,
    show({ files }) {
      const values = [...new Set(files.flatMap(({ chosen }) => chosen[key]))];
      const names = files.flatMap((file) => file[kind]);
      element.hidden = kind !== "layers" && values.length + names.length === 0;
      known.show(names.filter((name) => !values.includes(name)));
      chips.show(
        values.map((value) => {
          const count = files.filter(({ chosen }) => chosen[key].includes(value)).length;
          return { value, note: count < files.length ? `${count} of ${files.length}` : undefined };
        }),
      );
    },
  };
}

/** @returns {Row} */
function hiddenLayersRow() {
  const key = "hidden-layers";
  const control = toggleSwitch(optionLabel(key), (on) =>
    changeFiles(key, { value: String(on) === store.state.settings[key] ? null : on }, currentScope().files),
  );
  return {
    element: optionRow({ id: `own-${key}`, ...wordsFor(key), control }),
    show: ({ files }) =>
      showSwitches(
        control,
        files.map(({ hiddenLayers }) => hiddenLayers),
      ),
  };
}

/** @param {Scope} scope */
function describe({ frames, folder }) {
  return folder
    ? `For the folder “${folder.slice(0, -1)}”: ${counted(frames.length, "sprite")}, and any that are added to it.`
    : frames.length === 1
      ? `For “${frames[0].name}” alone.`
      : `For these ${counted(frames.length, "sprite")}.`;
}

/** Its element is in the document only while it is on show, since the atlas's controls have the same names. */
export function selectionSettings() {
  const packing = [switchRow("trim"), extrudeRow(), switchRow("rotate"), groupRow()];
  const ofFiles = [
    listRow("layers", "layers"),
    listRow("exclude-layers", "layers"),
    listRow("split-layers", "layers"),
    hiddenLayersRow(),
    listRow("tags", "tags"),
    listRow("exclude-tags", "tags"),
    listRow("split-tags", "tags"),
    listRow("split-slices", "slices"),
  ];
  const [spriteReach, fileReach] = [h("p", "scope"), h("p", "scope")];
  /**
   * @param {string} title
   * @param {HTMLElement} reach
   * @param {Row[]} rows
   */
  const group = (title, reach, rows) =>
    h(
      "section",
      { className: "own-settings", ariaLabel: title },
      h("h2", {}, title),
      reach,
      ...rows.map((row) => row.element),
    );
  const fileGroup = group("Layers and tags", fileReach, ofFiles);
  const element = h("div", {}, group("Packing", spriteReach, packing), fileGroup);
  const show = () => {
    // Waiting for the answer keeps a control from flicking back.
    if (!element.isConnected || store.busy > 0) {
      return;
    }
    const scope = currentScope();
    const { files } = scope;
    spriteReach.textContent = describe(scope);
    fileReach.textContent = `For every sprite of ${files.length === 1 ? `“${lastPart(files[0].file)}”` : counted(files.length, "file")}.`;
    fileGroup.hidden = files.length === 0;
    [...packing, ...ofFiles].forEach((row) => row.show(scope));
  };
  watch([...EDITED.filter((key) => key !== "draft"), "busy", "view"], show);
  return { element, show };
}
