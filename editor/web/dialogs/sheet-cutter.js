// The dialog that cuts one picture into sprites. Nothing is saved until it is accepted, as one step to undo.
/** @import {Method, Sheet} from "../model/sheet.js" */
/** @import {Point, Rect} from "../model/types.js" */
import { addressOf, post, request } from "../model/api.js";
import { select } from "../model/selection.js";
import { send } from "../model/session.js";
import { inCutterWords, SheetDraft } from "../model/sheet.js";
import { store, update } from "../model/store.js";
import { SheetPicture } from "../stage/sheet-picture.js";
import { SheetScene } from "../stage/sheet-scene.js";
import { Viewport } from "../stage/viewport.js";
import { iconButton, segmented } from "../widgets/controls.js";
import { showDialog } from "../widgets/dialog.js";
import { fill, h, hasCommandKey, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { attempt, refuse } from "../widgets/refusals.js";
import { toast } from "../widgets/toasts.js";
import { counted, dimensions, lastPart, reasonOf, sentence } from "../widgets/words.js";
import {
  animationControls,
  colourKeyControls,
  gridControls,
  islandControls,
  regionControls,
} from "./sheet-controls.js";

/** @type {{value: Method, label: string, title: string}[]} */
const METHODS = [
  { value: "grid", label: "Grid", title: "Cells of one size" },
  { value: "islands", label: "Islands", title: "Each group of visible pixels" },
  { value: "regions", label: "By hand", title: "Rectangles that you draw and name" },
  { value: "whole", label: "Whole", title: "The picture stays one sprite" },
];

/**
 * A small square in the middle of what is on screen.
 * @param {Viewport} viewport
 * @param {Point} size
 * @returns {Rect}
 */
function areaInView({ camera, canvas }, size) {
  const middle = camera.toWorld([canvas.width / 2, canvas.height / 2]);
  const [w, h] = size.map((side) => Math.min(side, Math.ceil((64 * devicePixelRatio) / camera.zoom)));
  const [x, y] = [w, h].map((side, axis) =>
    Math.max(0, Math.min(size[axis] - side, Math.round(middle[axis] - side / 2))),
  );
  return [x, y, w, h];
}

/**
 * @param {Viewport} viewport
 * @param {SheetScene} scene
 */
function stageOf(viewport, scene) {
  const zoomBy = (/** @type {number} */ step) => viewport.zoomTo(viewport.camera.nextZoom(step));
  const [zoom, readout] = [h("span", "cutter-zoom"), h("span", "label muted")];
  viewport.onDraw = () => (zoom.textContent = `${Math.round(viewport.camera.zoom * 100)}%`);
  scene.onReadout = (text) => (readout.textContent = text);
  viewport.canvas.addEventListener("keydown", (event) => {
    const run = {
      "+": () => zoomBy(1),
      "=": () => zoomBy(1),
      "-": () => zoomBy(-1),
      0: () => viewport.fit(),
    }[event.key];
    return !hasCommandKey(event) && run?.();
  });
  const tools = [
    iconButton("minus", "Zoom out", () => zoomBy(-1), "-"),
    zoom,
    iconButton("add", "Zoom in", () => zoomBy(1), "+"),
    iconButton("fit", "Fit the picture", () => viewport.fit(), "0"),
  ];
  return h(
    "div",
    "cutter-stage",
    h("div", "cutter-canvas", viewport.canvas),
    h("div", "row", ...tools, readout),
  );
}

/** @param {SheetDraft} draft */
function summaryOf({ method, regions, cells, name, size }) {
  if (method === "whole") {
    return `One sprite of ${dimensions(size)}.`;
  }
  const names =
    method === "regions" ? regions.map((region) => `/${region.name}`) : cells.map((cell) => cell.name);
  const range = [...new Set([names[0], names.at(-1)])].map((end) => lastPart(name) + end).join(" … ");
  return names.length > 0 ? `${counted(names.length, "sprite")}: ${range}` : "No sprites.";
}

/**
 * @param {SheetDraft} draft
 * @param {SheetPicture} picture
 */
function cutter(draft, picture) {
  const scene = new SheetScene(draft, picture);
  const viewport = new Viewport(scene);
  const { canvas } = viewport;
  const methods = segmented("How to cut", METHODS, (method) => draft.change({ method }));
  const regions = regionControls(draft, () => areaInView(viewport, draft.size));
  const groups = { grid: gridControls(draft), islands: islandControls(draft), regions };
  const [key, animation] = [colourKeyControls(draft, picture, canvas), animationControls(draft)];
  const problems = h("ul", { className: "cutter-problems", role: "alert" });
  const summary = h("p", { className: "cutter-summary label", role: "status" });
  const parts = [methods, ...Object.values(groups)].map(({ element }) => element);
  const side = h("div", "cutter-side", ...parts, problems, h("hr"), key.element, animation.element);
  const element = h("div", "cutter", h("div", "cutter-panel", side, summary), stageOf(viewport, scene));

  scene.onPick = (point) =>
    attempt(key.pick, () => {
      const colorKey =
        picture.colourAt(point) ?? refuse("That pixel is not opaque. Pick one of the background’s.");
      draft.change({ colorKey, picking: false });
    });
  canvas.addEventListener("keydown", (event) => {
    const region = draft.method === "regions" && draft.chosen;
    if (event.key === "Enter") {
      event.preventDefault();
      return draft.picking ? scene.onPick(scene.cursor) : region && regions.focusChosen();
    }
    return region && ["Delete", "Backspace"].includes(event.key) && draft.removeRegion(region);
  });
  // In a field, Enter and Escape are for that field, and not for the dialog.
  element.addEventListener(
    "keydown",
    (event) => {
      const input = event.target instanceof HTMLInputElement ? event.target : null;
      if (event.key === "Escape" && draft.picking) {
        event.preventDefault();
        draft.change({ picking: false });
      } else if (input && (event.key === "Enter" || (event.key === "Escape" && "typing" in input.dataset))) {
        event.preventDefault();
      }
    },
    true,
  );

  const [rebuild, onChoice] = [whenChanged(), whenChanged()];
  draft.onChange = () => {
    methods.show(draft.method);
    for (const [method, group] of Object.entries(groups)) {
      group.element.hidden = method !== draft.method;
    }
    [...Object.values(groups), key, animation].forEach((group) => group.show());
    rebuild(draft.messages, () => {
      const items = draft.messages.map(({ severity, message }) => {
        const kind = severity === "error" ? "error" : "warning";
        return h("li", kind, icon(kind), h("span", {}, sentence(inCutterWords(message))));
      });
      fill(problems, ...items);
    });
    summary.textContent = summary.title = summaryOf(draft);
    element.ariaBusy = String(!draft.isCurrent);
    /** @type {Rect | undefined} */
    const target = draft.picking ? [...scene.cursor, 1, 1] : draft.chosen?.area;
    onChoice(target ?? null, () => target && viewport.reveal(target));
    viewport.show(scene);
  };
  draft.change();
  return { element, start: methods.buttons };
}

/** @param {SheetDraft} draft */
async function save(draft) {
  if (draft.method === "regions" && draft.regions.length === 0) {
    refuse("There is no rectangle yet. Drag on the picture to draw one, or choose another way to cut.");
  }
  const { file, rule, renamed, address } = draft;
  const { revision } = store.state;
  const preview = await post("sheet", { file, set: rule }, address);
  const fault = preview.messages.find((/** @type {{severity: string}} */ each) => each.severity === "error");
  if (fault || preview.cells.length === 0) {
    refuse(fault ? inCutterWords(fault.message) : "That would give no sprite, since every cell is blank.");
  }
  await send("edit", { edits: [{ op: "sheet", file, set: rule, renamed }] }, address).catch((error) =>
    refuse(inCutterWords(reasonOf(error))),
  );
  const names = store.state.frames.filter((frame) => frame.file === file).map(({ name }) => name);
  update({ search: "" });
  select(names);
  const done =
    draft.method === "whole"
      ? `${lastPart(file)} is one sprite.`
      : `Cut ${lastPart(file)} into ${counted(names.length, "sprite")}.`;
  toast(
    store.state.revision === revision ? "note" : "check",
    store.state.revision === revision ? "Nothing was changed." : done,
  );
}

/**
 * Escape is easily pressed once too often.
 * @param {HTMLDialogElement} dialog
 * @param {SheetDraft} draft
 */
function guardRegions(dialog, draft) {
  const saved = JSON.stringify(draft.regions);
  dialog.addEventListener("keydown", async (event) => {
    if (event.key === "Escape" && !event.defaultPrevented && JSON.stringify(draft.regions) !== saved) {
      event.preventDefault();
      const question = {
        title: "Discard the changes to the rectangles?",
        accept: "Discard",
        decline: "Keep cutting",
      };
      if (await showDialog({ ...question, content: [], risky: true })) {
        dialog.close();
      }
    }
  });
}

/**
 * @param {string} file as a frame or a message gives it
 * @param {string} [intro] why the cutter has opened
 * @returns {Promise<boolean>} whether a cut was saved
 */
export async function cutSheet(file, intro) {
  const address = addressOf();
  /** @type {Sheet} */
  const sheet = await post("sheet", { file }, address);
  const rgba = await (
    await request(`sheet-pixels?${new URLSearchParams({ file })}`, {}, address)
  ).arrayBuffer();
  const draft = new SheetDraft(file, sheet, address);
  const { element, start } = cutter(draft, new SheetPicture(rgba, sheet.size, sheet.step));
  const title = `Cut ${lastPart(file)} (${dimensions(sheet.size)})`;
  const closed = showDialog({ title, intro, content: [element], accept: "Cut", run: () => save(draft) });
  guardRegions(/** @type {HTMLDialogElement} */ (element.closest("dialog")), draft);
  start.find((each) => each.tabIndex === 0)?.focus();
  return closed;
}

/** Cuts the picture that the current sprite comes from. */
export function cutCurrent() {
  const frame = store.frames.get(store.current ?? "") ?? refuse("Select the picture to cut first.");
  return cutSheet(frame.file);
}
