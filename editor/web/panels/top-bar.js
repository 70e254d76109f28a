// The project, the views, undo and export.
/** @import {View} from "../model/store.js" */
import { travel } from "../actions/history.js";
import { showShortcuts } from "../actions/shortcuts.js";
import { toggleTheme } from "../actions/theme.js";
import { exportAtlas } from "../dialogs/export.js";
import { chooseProject, createProject } from "../dialogs/projects.js";
import { showAtlas } from "../model/session.js";
import { store, watch } from "../model/store.js";
import { showView } from "../model/views.js";
import { button, dropdown, iconButton, segmented } from "../widgets/controls.js";
import { COMMAND_KEY, fill, h, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { withMenu } from "../widgets/menu.js";
import { capitalised, joinPath, lastPart } from "../widgets/words.js";

/** @type {View[]} */
const VIEWS = ["atlas", "sprite", "animation"];

function projectControls() {
  const name = h("span");
  const menu = withMenu(h("button", "button quiet project", name, icon("down")), () => [
    { label: "Open a project…", icon: "folder", run: chooseProject },
    { label: "New project…", icon: "add", run: createProject },
  ]);
  const atlases = h("span");
  const rebuild = whenChanged();
  watch(["state"], () => {
    const { project } = store.state;
    name.textContent = project ? lastPart(project.folder) : "";
    menu.title = project ? joinPath(project.folder, project.file) : "";
    menu.ariaLabel = `Project ${name.textContent}`;
    document.title = project ? `${name.textContent} – inlay` : "inlay";
    rebuild([project?.atlases, project?.atlas], () => {
      const choices = project?.atlases ?? [];
      const select = dropdown(
        "Atlas",
        choices.map((label, index) => [String(index), label]),
        (index) => showAtlas(Number(index)),
      );
      select.value = String(project?.atlas);
      fill(atlases, choices.length > 1 && select);
    });
  });
  return [menu, atlases];
}

function historyControls() {
  const undo = iconButton("undo", "Undo", () => travel("undo"), `${COMMAND_KEY}+Z`);
  const redo = iconButton("redo", "Redo", () => travel("redo"), `${COMMAND_KEY}+Shift+Z`);
  watch(["state"], () => {
    undo.disabled = !store.state.canUndo;
    redo.disabled = !store.state.canRedo;
  });
  return [undo, redo];
}

export function topBar() {
  const choices = VIEWS.map((view, index) => ({
    value: view,
    label: capitalised(view),
    icon: view,
    title: `${capitalised(view)} view (${index + 1})`,
  }));
  const views = segmented("View", choices, showView, "tab");
  const theme = iconButton("moon", "Dark theme", toggleTheme);
  const exporter = button("Export", exportAtlas, {
    icon: "export",
    kind: "primary",
    title: `${COMMAND_KEY}+E`,
  });
  exporter.ariaLabel = "Export Pack + Data";
  exporter.lastElementChild?.append(h("span", "more", " Pack + Data"));
  const ofProject = h(
    "div",
    "row",
    h("span", "rule"),
    ...projectControls(),
    h("span", "rule"),
    ...historyControls(),
  );
  watch(["view"], () => views.show(store.view));
  watch(["dark"], () => {
    theme.ariaPressed = String(store.dark);
    fill(theme, icon(store.dark ? "moon" : "sun"));
  });
  watch(["state"], () => {
    for (const element of [ofProject, views.element, exporter]) {
      element.hidden = !store.state.project;
    }
    exporter.disabled = store.state.frames.length === 0;
  });
  return h(
    "header",
    "top-bar",
    h(
      "div",
      "row",
      h(
        "h1",
        "brand",
        h("img", { src: "logo.svg", alt: "inlay" }),
        h("span", { ariaHidden: "true" }, "inlay"),
      ),
      ofProject,
    ),
    h("div", {}, views.element),
    h("div", "row end", iconButton("keys", "Keyboard shortcuts", showShortcuts, "?"), theme, exporter),
  );
}
