// The player's buttons, those that edit an animation's frames, and the strip of the frames.
import { askForFrames } from "../dialogs/animations.js";
import { removeFrames, repeatFrames } from "../model/animations.js";
import { animationOnShow, passesOf, positionIn, stepFrame, togglePlaying } from "../model/playback.js";
import { store, update, watch } from "../model/store.js";
import { button, iconButton } from "../widgets/controls.js";
import { COMMAND_KEY, fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { timelineStrip } from "./timeline-strip.js";

export function timeline() {
  const play = h("button", {
    className: "icon-button play",
    title: "Play or pause (Space)",
    onclick: togglePlaying,
  });
  const counter = h("span", "muted counter");
  const pass = h("span", "badge pass");
  const onion = button("Onion skin", () => update({ onion: !store.onion }), {
    icon: "onion",
    kind: "quiet onion",
    title: "The frame before in red, and the one after in blue (O)",
  });
  onion.ariaLabel = "Onion skin";
  const controls = h(
    "div",
    "row",
    iconButton("previous", "Previous frame", () => stepFrame(-1), ","),
    play,
    iconButton("next", "Next frame", () => stepFrame(1), "."),
    counter,
    pass,
    h("span", "spacer"),
    iconButton("add", "Add frames", askForFrames),
    iconButton("copy", "Repeat the frame", repeatFrames, `${COMMAND_KEY}+D`),
    iconButton("minus", "Remove the frame from the animation", removeFrames, "Delete"),
    h("span", "rule"),
    onion,
  );
  const element = h("section", { className: "timeline", ariaLabel: "Player" }, controls);
  watch(["playing", "onion"], () => {
    play.ariaLabel = store.playing ? "Pause" : "Play";
    fill(play, icon(store.playing ? "pause" : "play"));
    onion.ariaPressed = String(store.onion);
  });
  watch(["view", "state", "current", "animation", "playhead", "playing", "pass"], () => {
    const animation = animationOnShow();
    element.hidden = !animation;
    if (animation) {
      counter.textContent = `${positionIn(animation) + 1} / ${animation.frames.length}`;
      pass.hidden = !store.playing || animation.loop || passesOf(animation) < 2;
      pass.textContent = `${store.pass + 1} of ${passesOf(animation)}`;
    }
  });
  // It measures itself, so it watches after the timeline has been shown.
  element.append(timelineStrip());
  return element;
}
