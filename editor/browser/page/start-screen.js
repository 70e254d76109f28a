// The ways to start, and the projects that this browser knows.
/** @import {ProjectRecord} from "../types.js" */
import { projectNameField } from "../../web/dialogs/projects.js";
import { store } from "../../web/model/store.js";
import { card } from "../../web/panels/welcome.js";
import { button, iconButton, labelled } from "../../web/widgets/controls.js";
import { showDialog } from "../../web/widgets/dialog.js";
import { fill, h } from "../../web/widgets/dom.js";
import { icon } from "../../web/widgets/icons.js";
import { attempt, refuse } from "../../web/widgets/refusals.js";
import { chooseFolder, chooseZip } from "./arrivals.js";
import { forgetEdits } from "./pending-edits.js";
import { canOpenFolders, keepInBrowser, knownProjects, openDemo, openKnown } from "./projects.js";
import { database } from "./site.js";

export function createProject() {
  const name = projectNameField();
  return showDialog({
    title: "New project",
    intro: `It is kept in this browser.${canOpenFolders ? " To keep one on disk, open an empty folder instead." : ""}`,
    content: [labelled("Name", name)],
    accept: "Create",
    run: async () => {
      const typed = name.value.trim();
      if (!/^(?!\.)[^/\\]*[^/\\.]$/.test(typed)) {
        refuse(
          "The name becomes a folder’s, so it cannot be blank, hold a slash, or start or end with a dot.",
        );
      }
      return keepInBrowser(typed, []);
    },
  });
}

/** A folder's own files are never touched. @param {ProjectRecord} record */
async function forget({ id, name, handle }) {
  const losesWork = !handle || (await database.countFiles(id)) > 0;
  const intro = handle
    ? "Some edits have not been saved in the folder yet, and would be lost. Open it to save them."
    : "Its pivots, settings and copy of the art are kept only in this browser. This cannot be undone.";
  const question = { title: `${handle ? "Forget" : "Delete"} “${name}”?`, intro, content: [], risky: true };
  if (!losesWork || (await showDialog({ ...question, accept: handle ? "Forget" : "Delete" }))) {
    await database.remove(id);
    forgetEdits(id);
  }
}

/** All of them, since a stored project can be reached in no other way. */
function projectList() {
  const list = h("ul");
  const section = h(
    "section",
    { className: "recent", ariaLabel: "Recent projects", hidden: true },
    h("h3", {}, "Recent"),
    list,
  );

  /** @param {ProjectRecord} record @param {number} index */
  function row(record, index) {
    const { name, handle } = record;
    const day = new Date(record.opened).toLocaleDateString("en-GB", { dateStyle: "medium" });
    const open = h(
      "button",
      "open",
      icon(handle ? "folder" : "atlas"),
      h("strong", {}, name),
      h("span", "muted", h("bdi", {}, `${handle ? "A folder on disk" : "In this browser"} · ${day}`)),
    );
    open.onclick = () => attempt(open, () => openKnown(record));
    const remove = iconButton(
      "close",
      handle ? `Remove ${name} from the list` : `Delete ${name}`,
      async () => {
        await forget(record);
        await show();
        (list.children[index] ?? list.lastElementChild ?? section.parentElement)
          ?.querySelector("button")
          ?.focus();
      },
    );
    return h("li", {}, open, remove);
  }

  async function show() {
    const records = await knownProjects();
    fill(list, ...records.map(row));
    section.hidden = records.length === 0;
  }

  if (!store.state.project) {
    show();
  }
  return section;
}

export const startChoices = () => [
  h(
    "div",
    "pair",
    card(
      "folder",
      "Open a folder",
      canOpenFolders ? "Edits and exports are saved in it." : "A copy is kept in this browser.",
      chooseFolder,
    ),
    card("play", "Try the demo", "A small game’s art, ready to edit.", openDemo),
  ),
  h(
    "div",
    "row other-starts",
    button("Open a zip…", chooseZip, { kind: "link" }),
    button("New project…", createProject, { kind: "link" }),
    h("span", "spacer"),
    h("span", "muted", "Your art never leaves this computer."),
  ),
  projectList(),
];
