// The current sprite's facts and logic data.
/** @import {Frame, Rule} from "../model/types.js" */
import { changeTargets, currentFrame, fitBorders, pause, shownTargets } from "../model/changes.js";
import { hasOutline } from "../model/outlines.js";
import { carriedPivot } from "../model/pivots.js";
import { targets } from "../model/selection.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { SIDES } from "../stage/grips.js";
import { button, numberField, section, toggleSwitch } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { capitalised, counted, dimensions, placement } from "../widgets/words.js";
import { showNumbers, showSwitches } from "./mixed.js";
import { BOXES, namedMarks, POINTS } from "./named-marks.js";
import { outlinePanel } from "./outline-panel.js";

/** @param {Frame} frame */
const firstBorders = (frame) =>
  fitBorders(
    [1, 1, 1, 1].map(() => Math.min(...frame.source) / 4),
    frame,
  );

function nineSlice() {
  const on = toggleSwitch("Nine-slice", (checked) =>
    changeTargets((frame) => ({ slice: checked ? (frame.slice ?? firstBorders(frame)) : null })),
  );
  const fields = SIDES.map((side, index) => {
    const number = numberField(side[0].toUpperCase(), `${capitalised(side)} border`, (value) =>
      changeTargets((frame) =>
        frame.slice ? { slice: fitBorders(frame.slice.with(index, value), frame, index) } : null,
      ),
    );
    number.input.onfocus = () => update({ mark: `slice:${side}` });
    return number;
  });
  const numbers = h("div", "numbers", ...fields.map(({ element }) => element));
  const hint = h("p", "muted", "Corners keep their size when it stretches.");
  watch(EDITED, () => {
    const frames = shownTargets();
    const slices = frames.flatMap(({ slice }) => (slice ? [slice] : []));
    showSwitches(
      on,
      frames.map(({ slice }) => Boolean(slice)),
    );
    hint.hidden = slices.length > 0;
    numbers.hidden = !hint.hidden;
    fields.forEach((number, index) =>
      showNumbers(
        number,
        slices.map((slice) => slice[index]),
      ),
    );
  });
  return section("Nine-slice", on, hint, numbers);
}

/**
 * The marks of `from`, and null for each other that `to` has.
 * @template T
 * @param {Record<string, T>} [from]
 * @param {Record<string, T>} [to]
 */
const inPlaceOf = (from, to) => ({
  ...Object.fromEntries(Object.keys(to ?? {}).map((name) => [name, null])),
  ...from,
});

/**
 * A traced outline is copied as its limit, so that each sprite gets one of its own art.
 * @param {Frame} from
 * @param {Frame} to
 * @returns {Rule}
 */
function outlineLike(from, to) {
  if (!hasOutline(from)) {
    return hasOutline(to) ? { outlines: [] } : {};
  }
  return from.outlinesDrawn ? { outlines: from.outlines } : { outline: from.outlineLimit, outlines: null };
}

function copyToTargets() {
  pause();
  const from = /** @type {Frame} */ (currentFrame());
  const { pivot, slice, content } = from;
  return changeTargets((frame) =>
    frame.name === from.name
      ? null
      : {
          pivot: pivot ? carriedPivot(pivot, from, frame) : frame.pivot && null,
          slice: slice ? fitBorders(slice, frame) : frame.slice && null,
          content: content ? fitBorders(content, frame) : frame.content && null,
          points: inPlaceOf(from.points, frame.points),
          boxes: inPlaceOf(from.boxes, frame.boxes),
          ...outlineLike(from, frame),
        },
  );
}

/** Says so when edits reach more than the sprite on show. */
function reach() {
  const text = h("span");
  const copy = button("Copy this one’s data to all", copyToTargets, {
    icon: "copy",
    title: "Its pivot, points, boxes, nine-slice and outline replace theirs",
  });
  const element = h("div", "reach stack", text, copy);
  watch(EDITED, () => {
    const [count, frame] = [targets().length, currentFrame()];
    element.hidden = count < 2;
    text.textContent = `Edits apply to ${counted(count, "sprite")}.`;
    copy.disabled = !(frame?.pivot || frame?.slice || frame?.points || frame?.boxes || frame?.outlines);
  });
  return element;
}

export function inspector() {
  const name = h("h2", "label");
  const [file, source, stored] = [h("dd", "label"), h("dd"), h("dd")];
  const facts = h(
    "dl",
    "section facts",
    h("dt", {}, "File"),
    file,
    h("dt", {}, "Size"),
    source,
    h("dt", {}, "Packed"),
    stored,
  );
  const ofStill = h("div", {}, nineSlice(), outlinePanel());
  const element = h(
    "div",
    {},
    h("header", "panel-header", name),
    facts,
    reach(),
    namedMarks(POINTS),
    namedMarks(BOXES),
    ofStill,
  );
  element.addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && pause());
  watch([...EDITED, "view"], () => {
    const frame = currentFrame();
    element.hidden = !frame;
    facts.hidden = ofStill.hidden = store.view !== "sprite";
    if (frame) {
      name.textContent = name.title = frame.name;
      file.textContent = file.title = frame.file;
      source.textContent = dimensions(frame.source);
      stored.textContent = placement(frame);
    }
  });
  return element;
}
