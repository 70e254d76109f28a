// Opening and creating projects, and adding art where it lies.
import { bringIn } from "../actions/membership.js";
import { host } from "../model/host.js";
import { openProject } from "../model/session.js";
import { store } from "../model/store.js";
import { labelled } from "../widgets/controls.js";
import { showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { joinPath } from "../widgets/words.js";
import { folderBrowser } from "./folder-browser.js";

export function chooseProject() {
  const { element, path } = folderBrowser({ choosable: "projects" });
  path.autofocus = true;
  return showDialog({
    title: "Open a project",
    intro: "Choose a project file, any folder of images, an old atlas or a TexturePacker project.",
    content: [element],
    accept: "Open",
    run: async () => void (await openProject({ path: path.value })),
  });
}

export function projectNameField() {
  const name = h("input", {
    className: "field",
    value: "my-atlas",
    required: true,
    autofocus: true,
    spellcheck: false,
  });
  name.select();
  return name;
}

export function createProject() {
  const name = projectNameField();
  const start = store.state.project?.folder.replace(/(.)\/[^/]*$/, "$1");
  const { element, path } = folderBrowser({ start });
  return showDialog({
    title: "New project",
    intro: "A project is a folder for your art and its settings. Choose where it goes.",
    content: [labelled("Name", name), element],
    accept: "Create",
    run: async () => {
      const typed = name.value.trim();
      if (!/^[^/\\]*[^/\\.]$/.test(typed)) {
        refuse("The name becomes a folder’s, so it cannot be blank, hold a slash or end in a dot.");
      }
      await openProject({ path: joinPath(path.value, typed), new: true }).catch((error) => {
        name.focus();
        name.select();
        throw error;
      });
    },
  });
}

/** For files that come with no project open. False if the user would rather have none. */
export const ensureProject = async () =>
  Boolean(store.state.project) || (host.createProject ?? createProject)();

export function addInPlace() {
  const { element, path } = folderBrowser({ choosable: "images" });
  path.autofocus = true;
  return showDialog({
    title: "Add in place",
    intro: "The folder or image stays where it is, and changes to it show up here.",
    content: [element],
    accept: "Add",
    run: () => bringIn({ op: "add", path: host.lastingPath(path.value) }),
  });
}
