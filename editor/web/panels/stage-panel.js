// The middle of the window: the canvas, its tools, and what it says when there is nothing to draw.
import { pickFolder, pickImages } from "../actions/import.js";
import { askForNewAnimation } from "../dialogs/animations.js";
import { addInPlace } from "../dialogs/projects.js";
import { openAnimation } from "../model/playback.js";
import { currentAnimation } from "../model/selection.js";
import { host } from "../model/host.js";
import { EDITED, store, update, watch } from "../model/store.js";
import { nextBackdrop, runStage, viewport, zoomToSelection } from "../stage/stage.js";
import { button, iconButton, segmented } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { dimensions } from "../widgets/words.js";
import { problemsPanel } from "./problems.js";
import { timeline } from "./timeline.js";
import { imageKinds } from "./welcome.js";

const SNAPS = [
  { value: 1, label: "1 px" },
  { value: 0.5, label: "½ px" },
  { value: 0, label: "Off" },
];

function pageTabs() {
  const element = h("div", "page-tabs");
  const rebuild = whenChanged();
  const reveal = whenChanged();
  let tabs = segmented("Pages", [{ value: 0, label: "" }], () => {});
  watch(["state", "page", "view"], () => {
    const { pages, frames } = store.state;
    const count = pages.filter(({ scale, companion }) => scale === 1 && !companion).length;
    /** @type {(image: string, index: number) => string} */
    const plainLabel = (image, index) =>
      count === 1 ? image : `${count > 4 && index > 0 ? "" : "Page "}${index + 1}`;
    const choices = pages.map(({ image, w, h }, value) => ({
      value,
      label: value < count ? plainLabel(image, value) : image,
      title: `${image}, ${dimensions([w, h])}`,
    }));
    rebuild(choices, () => {
      tabs = segmented("Pages", choices, (page) => update({ page }), "tab");
      fill(element, tabs.element);
    });
    tabs.show(store.page);
    element.hidden = store.view !== "atlas" || frames.length === 0;
    // It makes the browser lay out the whole page at once.
    reveal([store.page, pages.length, element.hidden], () =>
      tabs.buttons[store.page]?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    );
  });
  return element;
}

function toolbar() {
  const snap = segmented("Snap", SNAPS, (value) => update({ snap: value }));
  const snapping = h("div", "row", h("span", "muted", "Snap"), snap.element);
  const bounds = iconButton(
    "bounds",
    "Show trimmed bounds",
    () => update({ showBounds: !store.showBounds }),
    "B",
  );
  const zoom = h("button", {
    className: "button quiet zoom",
    title: "Actual size (0)",
    onclick: () => viewport.zoomTo(1),
  });
  const closeIn = iconButton("target", "Zoom to the selection", zoomToSelection, "Z");
  viewport.onDraw = () => {
    const text = `${Math.round(viewport.camera.zoom * 100)}%`;
    if (zoom.textContent !== text) {
      zoom.textContent = text;
    }
  };
  watch(["snap", "view", "showBounds", "current"], () => {
    closeIn.hidden = store.view !== "atlas";
    closeIn.disabled = store.current === null;
    snap.show(store.snap);
    snapping.hidden = store.view === "atlas";
    bounds.ariaPressed = String(store.showBounds);
  });
  return h(
    "div",
    "panel-header",
    pageTabs(),
    snapping,
    h(
      "div",
      "tools",
      bounds,
      iconButton("contrast", "Dark, grey or light ground", nextBackdrop, "G"),
      h("span", "rule"),
      iconButton("minus", "Zoom out", () => viewport.zoomTo(viewport.camera.nextZoom(-1)), "-"),
      zoom,
      iconButton("add", "Zoom in", () => viewport.zoomTo(viewport.camera.nextZoom(1)), "+"),
      closeIn,
      iconButton("fit", "Fit", () => viewport.fit(), "F"),
    ),
  );
}

/** @type {(title: string, text: string) => HTMLElement[]} */
const saying = (title, text) => [h("h2", {}, title), h("p", "muted", text)];

const BLANKS = {
  sprites: () => [
    icon("import"),
    ...saying("Drop images or folders here", "They are copied into the project and packed at once."),
    h(
      "div",
      "row",
      button("Choose images…", pickImages, { kind: "primary" }),
      host.hasFolders()
        ? button("Add a folder in place…", addInPlace)
        : button("Choose a folder…", pickFolder),
    ),
    h("small", "muted", imageKinds()),
  ],
  selection: () => [
    icon("sprite"),
    ...saying("No sprite is selected", "Choose one in the list, to place its pivot, points and boxes."),
  ],
  animations: () => [
    icon("animation"),
    ...saying(
      "No animations",
      "Sprites with numbered names, such as run_1 and run_2, make one. So can any that you select.",
    ),
    button("New animation…", askForNewAnimation),
  ],
  animation: () => [
    icon("animation"),
    ...saying("No animation is selected", "Choose one of its frames in the list."),
    h(
      "div",
      "row",
      button("Play the first animation", () => openAnimation(store.state.animations[0])),
      button("New animation…", askForNewAnimation),
    ),
  ],
};

/** @returns {keyof typeof BLANKS | null} */
function whatIsMissing() {
  const { frames, animations } = store.state;
  if (frames.length === 0) {
    return "sprites";
  }
  if (store.view === "animation" && !currentAnimation()) {
    return animations.length === 0 ? "animations" : "animation";
  }
  return store.view === "sprite" && store.current === null ? "selection" : null;
}

function blank() {
  const element = h("div", "blank");
  const rebuild = whenChanged();
  watch([...EDITED, "view"], () => {
    const missing = whatIsMissing();
    element.hidden = !missing;
    rebuild(missing, () => fill(element, ...(missing ? BLANKS[missing]() : [])));
  });
  return element;
}

function banner() {
  const text = h("span");
  const element = h("div", { className: "banner", role: "alert" }, icon("error"), text);
  watch(["online", "state"], () => {
    element.hidden = store.online && !store.state.stale;
    text.textContent = store.online
      ? `The project cannot be packed; see below.${store.state.frames.length > 0 ? " This is the last atlas that could be." : ""}`
      : host.whenStopped;
  });
  return element;
}

export function stagePanel() {
  runStage();
  return h(
    "main",
    "stage",
    h("div", "canvas-area", viewport.canvas, blank()),
    toolbar(), // shown above the canvas, but not between it and the pivot's controls for the Tab key
    banner(),
    timeline(),
    problemsPanel(),
  );
}
