// The bottom line: messages, a hint or what is under the pointer, and whether all is saved.
import { store, watch } from "../model/store.js";
import { h } from "../widgets/dom.js";
import { problemsButton } from "./problems.js";

const HINTS = {
  atlas: "Click to select · Shift-drag for an area · Drag to pan · Scroll to zoom · Double-click to edit",
  sprite: "Drag the pivot, points, boxes and guides · Double-click to place the pivot · Arrow keys nudge",
  animation: "Drag a frame to line it up with the others · Arrow keys nudge · Space plays",
};

function saveStatus() {
  const { project } = store.state;
  if (!store.online) {
    return "Not connected";
  }
  if (store.busy > 0) {
    return "Working…";
  }
  if (store.unsaved) {
    return "Not saved";
  }
  return project?.saved ? `Saved in ${project.file}` : `The first edit creates ${project?.file}`;
}

export function statusBar() {
  const hint = h("span", "hint");
  const saved = h("span", "save-status");
  const element = h("footer", "status-bar", problemsButton(), hint, saved);
  watch(["view", "readout"], () => (hint.textContent = store.readout || HINTS[store.view]));
  watch(["state", "busy", "online", "unsaved"], () => {
    element.hidden = !store.state.project;
    saved.textContent = saveStatus();
    document.body.dataset.busy = String(store.busy > 0);
  });
  return element;
}
