// Choosing an animation, and its timing.
import { durationOf, openAnimation, positionIn, stepFrame, UNTIMED_FPS } from "../model/playback.js";
import { currentAnimation } from "../model/selection.js";
import { edit } from "../model/session.js";
import { store, watch } from "../model/store.js";
import { dropdown, field, labelled, toggleSwitch } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";

/** @type {[string, string][]} */
const DIRECTIONS = [
  ["forward", "Forward"],
  ["reverse", "Reverse"],
  ["pingpong", "Ping-pong"],
  ["pingpong-reverse", "Ping-pong, reversed"],
];

/** @param {object} set */
const setTiming = (set) => edit({ op: "animation", name: currentAnimation()?.name, set });

/** @param {string} text */
function setDuration(text) {
  const animation = currentAnimation();
  if (!animation || text === "") {
    return null;
  }
  // Those that were given stay as they are; a rate's are rounded.
  const given = animation.fps === null ? animation.durations : null;
  const durations =
    given ?? animation.frames.map((_, position) => Math.round(durationOf(animation, position)));
  return setTiming({ fps: null, durations: durations.with(positionIn(animation), Number(text)) });
}

export function animationPanel() {
  const chooser = dropdown("Animation", [], (name) => {
    const animation = store.state.animations.find((each) => each.name === name);
    return animation && openAnimation(animation);
  });
  const fps = field({ type: "number", min: "1", step: "any" }, (text) =>
    setTiming({ durations: null, fps: text === "" ? null : Number(text) }),
  );
  const duration = field({ type: "number", min: "1", onfocus: () => stepFrame(0) }, setDuration);
  const direction = dropdown("Direction", DIRECTIONS, (value) => setTiming({ direction: value }));
  const loop = toggleSwitch("Loop", (on) => setTiming({ loop: on }));
  const timing = h(
    "fieldset",
    "stack",
    h("div", "pair", labelled("Frames a second", fps.input), labelled("This frame, in ms", duration.input)),
    h("div", "pair", direction, h("label", "row end", "Loop", loop)),
  );
  const element = h(
    "section",
    { ariaLabel: "Timing" },
    h("header", "panel-header", h("h2", {}, "Animation")),
    h("div", "section", chooser, timing),
  );
  const rebuild = whenChanged();
  watch(["view", "state", "current", "animation", "playing", "busy"], () => {
    const { animations } = store.state;
    element.hidden = store.view !== "animation" || animations.length === 0;
    if (element.hidden) {
      return;
    }
    const animation = currentAnimation();
    const names = animations.map(({ name }) => name);
    rebuild(names, () => fill(chooser, ...names.map((name) => new Option(name, name))));
    chooser.value = animation?.name ?? "";
    timing.hidden = !animation;
    if (animation && store.busy === 0) {
      fps.show(animation.fps);
      fps.input.placeholder = animation.durations ? "Per frame" : `Shown at ${UNTIMED_FPS}`;
      duration.show(store.playing ? "" : Math.round(durationOf(animation, positionIn(animation))));
      direction.value = animation.direction;
      loop.checked = animation.loop;
    }
  });
  return element;
}
