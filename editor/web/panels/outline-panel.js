// The collision outline: its switch, its limit, and the chosen vertex.
/** @import {Point} from "../model/types.js" */
import { changeSprite, currentFrame, shownTargets } from "../model/changes.js";
import * as outlines from "../model/outlines.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { button, field, iconButton, numberField, section, toggleSwitch } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { showNumbers, showSwitches } from "./mixed.js";

function vertexRow() {
  // Until one is chosen the row stands for the first, which using the row then chooses.
  const onShow = () => outlines.chosenVertex() ?? outlines.verticesOf(currentFrame()).at(0);
  const title = h("span", "label");
  const fields = ["X", "Y"].map((letter, axis) =>
    numberField(letter, `Vertex ${letter}`, (value) =>
      changeSprite((frame) => {
        const vertex = onShow();
        return vertex
          ? outlines.replacing(frame, vertex, /** @type {Point} */ (vertex.at.with(axis, value)))
          : null;
      }),
    ),
  );
  const element = h(
    "div",
    { className: "mark vertex", role: "group", ariaLabel: "Vertex" },
    h(
      "div",
      "row",
      h("span", "swatch"),
      title,
      iconButton("previous", "Previous vertex", () => outlines.stepVertex(-1), "["),
      iconButton("next", "Next vertex", () => outlines.stepVertex(1), "]"),
      iconButton("add", "Add a vertex", () => outlines.addVertex(), "V"),
      iconButton("close", "Remove the vertex", outlines.removeVertex, "Delete"),
    ),
    h("div", "numbers", ...fields.map((number) => number.element)),
  );
  for (const type of ["focusin", "pointerdown"]) {
    element.addEventListener(type, () => update({ mark: onShow()?.mark ?? store.mark }));
  }
  watch([...EDITED, "mark"], () => {
    const [all, vertex] = [outlines.verticesOf(currentFrame()), onShow()];
    element.hidden = !vertex;
    element.classList.toggle("chosen", vertex?.mark === store.mark);
    title.textContent = `${all.findIndex(({ mark }) => mark === vertex?.mark) + 1} of ${all.length}`;
    fields.forEach((number, axis) => number.show(vertex?.at[axis]));
  });
  return element;
}

function hintText() {
  const frame = currentFrame();
  if (!frame || !outlines.hasOutline(frame)) {
    return "A polygon around the solid pixels.";
  }
  if (!frame.outlines) {
    return "It has no solid pixels to trace.";
  }
  const reach = shownTargets().length > 1 ? " That changes this sprite alone." : "";
  return `Drag a vertex, or double-click an edge to add one.${reach}`;
}

export function outlinePanel() {
  const on = toggleSwitch("Collision outline", outlines.switchOutlines);
  const range = { min: String(outlines.FEWEST_VERTICES), max: String(outlines.MOST_VERTICES) };
  const limit = field(
    { type: "number", ariaLabel: "Most vertices", title: "A new number traces it afresh", ...range },
    (text) => outlines.traceOutlines(Number(text)),
  );
  const tracing = h("label", "row spread limit", "Most vertices", limit.input);
  const again = button("Trace again", () => {
    on.focus();
    return outlines.traceOutlines();
  });
  const edited = h("div", "row spread", h("span", "muted", "Edited by hand"), again);
  const hint = h("p", "muted");
  watch(EDITED, () => {
    const frames = shownTargets();
    const outlined = frames.filter(outlines.hasOutline);
    showSwitches(on, frames.map(outlines.hasOutline));
    showNumbers(
      limit,
      outlined.map((frame) => (frame.outlinesDrawn ? frame.outlines?.flat().length : frame.outlineLimit)),
    );
    tracing.hidden = outlined.length === 0;
    edited.hidden = !outlined.some((frame) => frame.outlinesDrawn);
    hint.textContent = hintText();
  });
  return section("Collision outline", on, tracing, vertexRow(), edited, hint);
}
