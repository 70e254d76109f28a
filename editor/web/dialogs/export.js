// Export Pack + Data.
/** @import {Outputs, Project} from "../model/types.js" */
import { addressOf, post, wouldReplace } from "../model/api.js";
import { edit, inTurn } from "../model/session.js";
import { store } from "../model/store.js";
import { dropdown, labelled } from "../widgets/controls.js";
import { askToReplace, plainList, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { toast } from "../widgets/toasts.js";
import { byteSize, counted, joinPath, lastPart } from "../widgets/words.js";
import { folderBrowser } from "./folder-browser.js";

/** @typedef {{folder: string, name: string, format: string}} Choice */

/** @type {Map<string, Choice>} The last export, for as long as the project's own output stays the same. */
const lastChoices = new Map();

/**
 * @param {Choice} choice
 * @param {Project} project
 * @returns {Promise<Outputs | null>} null if the user keeps the files in its way
 */
async function write(choice, project) {
  try {
    return await inTurn(() => post("export", choice, addressOf(project)));
  } catch (error) {
    if (!wouldReplace(error)) {
      throw error;
    }
    const agreed = await askToReplace(
      error.files,
      "These were not written by inlay for this atlas. Replacing them cannot be undone.",
      "Cancel",
    );
    return agreed ? inTurn(() => post("export", { ...choice, replace: true }, addressOf(project))) : null;
  }
}

/**
 * @param {Project} project
 * @param {Choice} choice
 */
function makeDefault(project, { folder, name, format }) {
  const inside = joinPath(project.folder, "");
  const path = joinPath(folder, name);
  return edit(
    { op: "option", name: "output", value: path.startsWith(inside) ? path.slice(inside.length) : path },
    { op: "option", name: "format", value: format.split(",") },
  );
}

/**
 * @param {Outputs} outputs
 * @param {string} folder
 */
function report({ files, bytes, messages }, folder) {
  const names = files.map((file) => lastPart(file.path));
  const known = new Set(store.state.messages.map(({ message }) => message));
  const news = messages.map(({ message }) => message).filter((message) => !known.has(message));
  const summary = `Exported ${names.length <= 2 ? names.join(" and ") : counted(names.length, "file")} (${byteSize(bytes ?? 0)}) to ${folder}`;
  if (news.length > 0) {
    showDialog({
      title: `Exported, with ${counted(news.length, "note")}`,
      intro: summary,
      content: [plainList(news)],
      decline: "Close",
    });
  } else {
    toast("check", summary);
  }
}

export async function exportAtlas() {
  const { project, settings, frames, pages } = store.state;
  if (!project || frames.length === 0) {
    return;
  }
  const own = { ...project.export, format: [settings.format ?? []].flat().join(",") };
  const key = JSON.stringify(own);
  const start = lastChoices.get(key) ?? own;
  const { formats } = store.tables;
  const offered = new Set([own.format, start.format, ...formats.map(({ name }) => name)]);

  const browser = folderBrowser({ start: start.folder });
  const name = h("input", {
    className: "field",
    value: start.name,
    required: true,
    autofocus: true,
    spellcheck: false,
  });
  const format = dropdown(
    "Format",
    [...offered].map((each) => [each, each]),
    describe,
  );
  const about = h("p", "muted");
  const keep = h("input", { type: "checkbox" });
  function describe() {
    const described = formats.filter((each) => format.value.split(",").includes(each.name));
    const size = `${counted(frames.length, "sprite")} on ${counted(pages.length, "page")}`;
    about.textContent = `${size}. ${described.map((each) => `${each.description} (${each.extension})`).join("; ")}.`;
  }
  format.value = start.format;
  describe();
  name.select();

  await showDialog({
    title: "Export Pack + Data",
    content: [
      browser.element,
      h("div", "pair", labelled("Name", name), labelled("Format", format)),
      about,
      h("label", "row", keep, "Make this the project’s output"),
    ],
    accept: "Export",
    async run() {
      const choice = { folder: browser.path.value, name: name.value.trim(), format: format.value };
      const outputs = await write(choice, project);
      if (!outputs) {
        return false;
      }
      lastChoices.set(key, choice);
      if (keep.checked) {
        await makeDefault(project, choice);
      }
      report(outputs, choice.folder);
      return true;
    },
  });
}
