// The project, the views, undo and export.
/** @import {View} from "../model/store.js" */
/** @import {MenuItem} from "../widgets/menu.js" */
import { travel } from "../actions/history.js";
import { showShortcuts } from "../actions/shortcuts.js";
import { toggleTheme } from "../actions/theme.js";
import { addAtlas, moveSelection, removeAtlas, renameAtlas } from "../dialogs/atlases.js";
import { exportAtlas } from "../dialogs/export.js";
import { chooseProject, createProject } from "../dialogs/projects.js";
import { host } from "../model/host.js";
import { showAtlas } from "../model/session.js";
import { store, watch } from "../model/store.js";
import { showView } from "../model/views.js";
import { button, iconButton, segmented } from "../widgets/controls.js";
import { COMMAND_KEY, fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { withMenu } from "../widgets/menu.js";
import { capitalised, joinPath, lastPart } from "../widgets/words.js";

/** @type {View[]} */
const VIEWS = ["atlas", "sprite", "animation"];

function projectMenu() {
  const name = h("span");
  const menu = withMenu(
    h("button", "button quiet project", name, icon("down")),
    () =>
      host.projectItems?.() ?? [
        { label: "Open a project…", icon: "folder", run: chooseProject },
        { label: "New project…", icon: "add", run: createProject },
      ],
  );
  watch(["state"], () => {
    const { project } = store.state;
    name.textContent = project ? lastPart(project.folder) : "";
    menu.title = project ? joinPath(project.folder, project.file) : "";
    menu.ariaLabel = `Project ${name.textContent}`;
    const atlas = project && project.atlases.length > 1 && project.atlases[project.atlas];
    document.title = [atlas, name.textContent, "inlay"].filter(Boolean).join(" – ");
  });
  return menu;
}

/** @returns {MenuItem[]} */
function atlasItems() {
  const { atlases = [], atlas } = store.state.project ?? {};
  /** @type {(MenuItem | false)[]} */
  const items = [
    ...atlases.map((label, index) => ({
      label,
      icon: /** @type {const} */ ("atlas"),
      checked: index === atlas,
      run: () => showAtlas(index),
    })),
    { label: "New atlas…", icon: "add", run: addAtlas },
    { label: "Move the selection to another atlas…", icon: "export", run: moveSelection },
    { label: "Rename this atlas…", icon: "file", run: renameAtlas },
    atlases.length > 1 && { label: "Remove this atlas…", icon: "remove", run: removeAtlas },
  ];
  return items.flatMap((item) => item || []);
}

function atlasMenu() {
  const name = h("span");
  const menu = withMenu(h("button", "button quiet project", icon("atlas"), name, icon("down")), atlasItems);
  watch(["state"], () => {
    const { project } = store.state;
    name.textContent = project?.atlases[project.atlas] ?? "";
    menu.title = menu.ariaLabel = `Atlas: ${name.textContent}`;
  });
  return menu;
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
    projectMenu(),
    atlasMenu(),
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
