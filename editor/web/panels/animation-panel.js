// Choosing an animation, naming it, and its timing.
/** @import {Animation} from "../model/types.js" */
import { askForNewAnimation, askToRename } from "../dialogs/animations.js";
import {
  animationNamed,
  chosenPositions,
  forgetMissingFrames,
  removeAnimation,
  setDuration,
  setTiming,
} from "../model/animations.js";
import {
  durationText,
  lengthOf,
  openAnimation,
  passesOf,
  stepFrame,
  turns,
  UNTIMED_FPS,
} from "../model/playback.js";
import { currentAnimation } from "../model/selection.js";
import { store, watch } from "../model/store.js";
import { button, dropdown, field, iconButton, labelled, toggleSwitch } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { toast } from "../widgets/toasts.js";
import { counted } from "../widgets/words.js";

const [FASTEST_RATE, MOST_REPEATS] = [1000, 1_000_000];

/** @type {[string, string][]} */
const DIRECTIONS = [
  ["forward", "Forward"],
  ["reverse", "Reverse"],
  ["pingpong", "Ping-pong"],
  ["pingpong-reverse", "Ping-pong, reversed"],
];

const chosen = () => /** @type {Animation} */ (currentAnimation());

/** @param {string} text */
function setRate(text) {
  const fps = Number(text);
  if (text === "") {
    return chosen().fps !== null && setTiming({ fps: null });
  }
  if (fps < 0.001 || fps > FASTEST_RATE) {
    refuse(`Type a rate above 0, and up to ${FASTEST_RATE} frames a second.`);
  }
  return setTiming({ fps });
}

/** @param {string} text */
function setRepeat(text) {
  const repeat = Number(text);
  if (!Number.isInteger(repeat) || repeat < 0 || repeat > MOST_REPEATS) {
    refuse("Type a whole number of times, up to a million. To play for ever, turn on “Loop”.");
  }
  return setTiming(repeat === 0 ? { loop: true } : { repeat });
}

async function deleteChosen() {
  const animation = chosen();
  await removeAnimation(animation);
  toast("check", `Deleted the animation “${animation.name}”. Its sprites stay.`);
}

/** @param {Animation} animation */
function describe(animation) {
  const seconds = `${Number((lengthOf(animation) / 1000).toFixed(2)).toLocaleString("en")} s`;
  if (animation.loop) {
    return `A round takes ${seconds}.`;
  }
  return `It ends after ${seconds}.${turns(animation) ? " Each leg of a ping-pong counts as one." : ""}`;
}

function timing() {
  const fps = field({ type: "number", min: "1", step: "any" }, setRate);
  const duration = field({ type: "number", min: "1", onfocus: () => store.playing && stepFrame(0) }, (text) =>
    setDuration(text),
  );
  const durationLabel = labelled("", duration.input);
  const repeat = field({ type: "number", min: "1", placeholder: "For ever" }, setRepeat);
  const direction = dropdown("Direction", DIRECTIONS, (value) => setTiming({ direction: value }));
  const loop = toggleSwitch("Loop", (on) => setTiming({ loop: on }));
  const summary = h("small", "muted");
  const missingText = h("small", "muted");
  const forget = button("Forget", forgetMissingFrames, {
    kind: "link",
    title: "They will not rejoin it if they come back",
  });
  const missing = h("div", "row spread", missingText, forget);
  const element = h(
    "fieldset",
    "stack",
    h("div", "pair", labelled("Frames a second", fps.input), durationLabel),
    h("div", "pair", labelled("Direction", direction), labelled("Repeat count", repeat.input)),
    h("div", "row spread", summary, h("label", "row loop", "Loop", loop)),
    missing,
  );
  /** @param {Animation} animation */
  const show = (animation) => {
    const positions = chosenPositions(animation);
    const durations = new Set(positions.map((position) => durationText(animation, position)));
    fps.show(animation.fps);
    fps.input.placeholder = animation.durations ? "Per frame" : `Shown at ${UNTIMED_FPS}`;
    durationLabel.children[0].textContent = `${positions.length > 1 ? `${positions.length} frames` : "This frame"}, in ms`;
    duration.show(store.playing || durations.size > 1 ? "" : [...durations][0]);
    duration.input.placeholder = durations.size > 1 ? "Mixed" : "";
    repeat.show(animation.loop ? "" : passesOf(animation));
    direction.value = animation.direction;
    loop.checked = animation.loop;
    summary.textContent = describe(animation);
    missing.hidden = animation.missing === 0;
    missingText.textContent = `It skips ${counted(animation.missing, "frame")} that the atlas lacks.`;
  };
  return { element, show };
}

export function animationPanel() {
  const chooser = dropdown("Animation", [], (name) => {
    const animation = animationNamed(name);
    return animation && openAnimation(animation);
  });
  // A dropdown would cut a long name at its end, so this lies over it.
  const name = h("span", { className: "label", ariaHidden: "true" });
  const rename = iconButton("pencil", "Rename the animation", () => askToRename(chosen()));
  const remove = iconButton("remove", "Delete the animation", deleteChosen);
  const fields = timing();
  const body = h("div", "section", h("div", "animation-chooser", chooser, name), fields.element);
  const element = h(
    "section",
    { ariaLabel: "Timing" },
    h(
      "header",
      "panel-header",
      h("h2", {}, "Animation"),
      h("span", "spacer"),
      iconButton("add", "New animation", askForNewAnimation, "A"),
      rename,
      remove,
    ),
    body,
  );
  const rebuild = whenChanged();
  watch(["view", "state", "current", "animation", "playing", "busy", "rangeEnd", "playhead"], () => {
    const { animations } = store.state;
    element.hidden = store.view !== "animation";
    if (element.hidden) {
      return;
    }
    const animation = currentAnimation();
    const names = animations.map((each) => each.name);
    rebuild(names, () => fill(chooser, ...names.map((each) => new Option(each, each))));
    chooser.value = chooser.title = animation?.name ?? "";
    name.textContent = animation?.name ?? "Choose one…";
    body.hidden = animations.length === 0;
    fields.element.hidden = rename.disabled = remove.disabled = !animation;
    if (animation && store.busy === 0) {
      fields.show(animation);
    }
  });
  return element;
}
