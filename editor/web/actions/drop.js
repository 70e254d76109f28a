// Files and folders dropped anywhere on the window.
/** @import {Incoming} from "./import.js" */
import { host } from "../model/host.js";
import { store } from "../model/store.js";
import { h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { toast } from "../widgets/toasts.js";
import { artFolder, reasonOf } from "../widgets/words.js";
import { importFiles } from "./import.js";

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Incoming[]>}
 */
async function filesBelow(entry) {
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    return [
      {
        name: entry.fullPath.slice(1),
        read: () => new Promise((resolve, reject) => file.file(resolve, reject)),
      },
    ];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  // A reader gives a hundred or so at a time.
  for (let count = -1; count < entries.length;) {
    count = entries.length;
    entries.push(...(await new Promise((resolve, reject) => reader.readEntries(resolve, reject))));
  }
  return (
    await Promise.all(entries.filter(({ name }) => !/^(\.|node_modules$)/.test(name)).map(filesBelow))
  ).flat();
}

/**
 * @param {DataTransferItem} item
 * @returns {() => Promise<Incoming[]>} it works after the event too, when the item is empty
 */
function listerOf(item) {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (entry?.isDirectory) {
    return () => filesBelow(entry);
  }
  return async () => (file ? [{ name: file.name, read: async () => file }] : []);
}

export function acceptDrops() {
  const where = h("p", "muted");
  const veil = h(
    "div",
    { className: "drop-veil", hidden: true },
    h("div", {}, icon("import"), h("h2", {}, "Drop to add"), where),
  );
  document.body.append(veil);

  /** @param {DragEvent} event */
  const invite = (event) => {
    if (event.dataTransfer?.types.includes("Files")) {
      const { project } = store.state;
      event.preventDefault();
      veil.hidden = document.querySelector("dialog[open]") !== null;
      event.dataTransfer.dropEffect = veil.hidden ? "none" : "copy";
      where.textContent =
        host.dropHint?.() ??
        (project ? `Images and folders are copied to ${artFolder(project.art)}` : "They start a new project");
    }
  };
  addEventListener("dragenter", invite);
  addEventListener("dragover", invite);
  addEventListener("dragleave", (event) => (veil.hidden ||= event.relatedTarget === null));
  addEventListener("drop", async (event) => {
    veil.hidden = true;
    if (event.dataTransfer?.types.includes("Files")) {
      event.preventDefault();
      const items = [...event.dataTransfer.items];
      const listers = items.map(listerOf);
      const list = async () => (await Promise.all(listers.map((lister) => lister()))).flat();
      const files = await (host.takeDrop?.(items, list) ?? list()).catch((error) =>
        toast("error", reasonOf(error)),
      );
      if (files) {
        await importFiles(files);
      }
    }
  });
}
