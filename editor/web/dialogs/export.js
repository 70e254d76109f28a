// Export Pack + Data.
/** @import {Address} from "../model/api.js" */
/** @import {Outputs, Project} from "../model/types.js" */
import { addressOf, post, wouldReplace } from "../model/api.js";
import { allMessages } from "../model/checks.js";
import { host } from "../model/host.js";
import { inTurn, send } from "../model/session.js";
import { store } from "../model/store.js";
import { dropdown, labelled } from "../widgets/controls.js";
import { askToReplace, plainList, showDialog } from "../widgets/dialog.js";
import { h, whenChanged } from "../widgets/dom.js";
import { toast } from "../widgets/toasts.js";
import { byteSize, counted, joinPath, lastPart, sentence } from "../widgets/words.js";
import { exportPreview } from "./export-preview.js";
import { folderBrowser } from "./folder-browser.js";

/** @typedef {{folder: string, name: string, format: string}} Choice */

const AS_DOWNLOAD = "The pages and their data are downloaded as one zip. Unpack it into your game.";

/** @type {Map<string, Choice>} The last export, for as long as the project's own output stays the same. */
const lastChoices = new Map();

/**
 * @param {Choice & {replace?: boolean}} choice
 * @param {Address} address
 * @param {AbortSignal} signal
 * @returns {Promise<Outputs | null>} null if the user cancels, or keeps the files in its way
 */
async function write(choice, address, signal) {
  const job = 1 + Math.floor(Math.random() * 2 ** 30);
  const cancel = () => post("cancel", { job });
  signal.addEventListener("abort", cancel);
  try {
    return await inTurn(async () => (signal.aborted ? null : post("export", { ...choice, job }, address)));
  } catch (error) {
    if (signal.aborted) {
      return null;
    }
    if (!wouldReplace(error)) {
      throw error;
    }
    const intro = `These are not from the atlas “${address.atlas}”. Replacing them cannot be undone.`;
    const agreed = await askToReplace(error.files, intro, "Cancel");
    return agreed ? await write({ ...choice, replace: true }, address, signal) : null;
  } finally {
    signal.removeEventListener("abort", cancel);
  }
}

/**
 * @param {Project} project
 * @param {Choice} own what the project has
 * @param {Choice} choice
 */
function makeDefault(project, own, { folder, name, format }) {
  const inside = joinPath(project.folder, "");
  const path = joinPath(folder, name);
  const edits = [
    path !== joinPath(own.folder, own.name) && {
      name: "output",
      value: path.startsWith(inside) ? path.slice(inside.length) : host.lastingPath(path),
    },
    format !== own.format && { name: "format", value: format.split(",") },
  ].flatMap((edit) => (edit ? [{ op: "option", ...edit }] : []));
  return send("edit", { edits }, addressOf(project));
}

/**
 * @param {Outputs} outputs
 * @param {string} folder
 * @param {boolean} wasCancelled too late
 */
function report({ files, bytes, messages }, folder, wasCancelled) {
  const names = files.map((file) => lastPart(file.path));
  const known = new Set(allMessages().map(({ message }) => message));
  const news = messages.map(({ message }) => message).filter((message) => !known.has(message));
  const summary = `Exported ${names.length <= 2 ? names.join(" and ") : counted(names.length, "file")} (${byteSize(bytes ?? 0)}) ${host.hasFolders() ? `to ${folder}` : "as a zip. It is among your downloads"}`;
  if (wasCancelled) {
    toast("note", `It was too late to cancel. ${summary}`);
  } else if (news.length > 0) {
    showDialog({
      title: `Exported, with ${counted(news.length, "note")}`,
      intro: summary,
      content: [plainList(news.map(sentence))],
      decline: "Close",
    });
  } else {
    toast("check", summary);
  }
}

export async function exportAtlas() {
  const { project, settings, frames } = store.state;
  if (!project || frames.length === 0) {
    return;
  }
  const own = { ...project.export, format: [settings.format ?? []].flat().join(",") };
  const key = JSON.stringify([own, project.path, project.atlas]);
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
  const address = addressOf(project);
  const preview = exportPreview(address);
  const chosen = () => ({ folder: browser.path.value, name: name.value.trim(), format: format.value });
  const whenChosen = whenChanged();
  function describe() {
    const described = formats.filter((each) => format.value.split(",").includes(each.name));
    about.textContent = described.map((each) => `${each.description} (${each.extension})`).join("; ");
    whenChosen(chosen(), () => preview.show(chosen()));
  }
  format.value = start.format;
  name.oninput = describe;
  ["input", "change"].forEach((type) => browser.path.addEventListener(type, describe));
  describe();
  name.select();

  const hasFolders = host.hasFolders();
  const choices = [
    h("div", "pair", labelled("Name", name), labelled("Format", format)),
    about,
    preview.element,
  ];
  const keeping = h("label", "row", keep, "Make this the project’s output");
  await showDialog({
    title: project.atlases.length > 1 ? `Export “${address.atlas}”` : "Export Pack + Data",
    intro: hasFolders ? undefined : AS_DOWNLOAD,
    content: hasFolders
      ? [h("div", "export", h("div", "stack", browser.element, keeping), h("div", "stack", ...choices))]
      : [...choices, keeping],
    accept: "Export",
    wide: hasFolders,
    async run(signal) {
      const choice = chosen();
      const outputs = await write(choice, address, signal);
      if (!outputs) {
        return false;
      }
      lastChoices.set(key, choice);
      report(outputs, choice.folder, signal.aborted);
      if (keep.checked && !signal.aborted) {
        await makeDefault(project, own, choice);
      }
      return true;
    },
  });
}
