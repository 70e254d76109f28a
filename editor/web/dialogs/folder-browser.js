// Browses the disk through the server, since a browser's own picker never tells a path.
/** @import {Folder} from "../model/types.js" */
/** @import {IconName} from "../widgets/icons.js" */
import { get } from "../model/api.js";
import { iconButton } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { counted, joinPath, reasonOf } from "../widgets/words.js";

const MOST_FILES = 300;

/**
 * A path as file managers and terminals copy it: in quotes, as an address, or from the home folder.
 * @param {string} text
 * @param {string} [home]
 */
function plainPath(text, home) {
  const path = text.trim().replace(/^(["'])(.*)\1$/, "$2");
  if (path.startsWith("file:///")) {
    const escaped = path.replace(/^file:\/\/(\/(?=\w:))?/, "");
    return new URLSearchParams(`path=${escaped.replace(/[+&]/g, encodeURIComponent)}`).get("path") ?? path;
  }
  return home ? path.replace(/^~(?=\/)/, () => home) : path;
}

/**
 * @param {object} plan
 * @param {string} [plan.start] by default the project's folder. It need not exist
 * @param {"projects" | "images"} [plan.choosable] the files that are listed beside the folders
 */
export function folderBrowser({ start, choosable }) {
  const missing = choosable ? "Nothing has that path." : "This folder will be created.";
  /** @type {Folder | undefined} */
  let folder;
  let latest = 0;
  /** @type {string | undefined} */
  let homePath;
  const path = h("input", { className: "field", ariaLabel: "Folder", spellcheck: false, value: start ?? "" });
  const list = h("div", { className: "entries", role: "group", ariaLabel: "Contents of the folder" });
  const note = h("p", { className: "muted", role: "status" });
  const up = iconButton("up", "Parent folder", () =>
    go(folder?.parent ?? path.value.replace(/(.)\/[^/]*\/?$/, "$1")),
  );
  const home = iconButton("home", "Home folder", async () => go((folder ?? (await get("folder"))).home));

  /** @type {(name: string, kind: IconName, onclick: () => void) => HTMLButtonElement} */
  const entry = (name, kind, onclick) =>
    h("button", { type: "button", tabIndex: -1, onclick }, icon(kind), h("span", {}, name));

  /** @param {Folder} shown */
  function describe({ file, folders, images, projects }) {
    if (!file) {
      return `${counted(folders.length, "folder")} and ${counted(images.length, "image")} here`;
    }
    if (!choosable) {
      return `${file} is a file. Choose a folder.`;
    }
    const isKnown = projects.includes(file) || (choosable === "images" && images.includes(file));
    return isKnown
      ? `${file} is chosen`
      : `${file} is not ${choosable === "images" ? "an image" : "a project or an atlas"}`;
  }

  /** @param {Folder} shown */
  function listEntries(shown) {
    const hadFocus = list.contains(document.activeElement);
    const files = (choosable ? shown[choosable] : []).slice(0, MOST_FILES).map((name) => {
      const element = entry(name, choosable === "images" ? "image" : "atlas", () => {
        entries.forEach((each) => (each.ariaCurrent = String(each === element)));
        path.value = joinPath(shown.path, name);
        note.textContent = describe({ ...shown, file: name });
      });
      element.ariaCurrent = String(name === shown.file);
      element.ondblclick = () => path.form?.requestSubmit();
      return element;
    });
    const folders = shown.folders.map((name) => entry(name, "folder", () => go(joinPath(shown.path, name))));
    const entries = choosable === "projects" ? [...files, ...folders] : [...folders, ...files];
    fill(list, ...entries);
    list.scrollTop = 0;
    if (entries.length > 0) {
      entries[0].tabIndex = 0;
    }
    if (hadFocus) {
      (entries[0] ?? up).focus();
    }
  }

  /**
   * @param {string | undefined} target
   * @param {boolean} [typed] then the field is left as it is
   */
  async function go(target, typed = false) {
    const [request, before] = [++latest, path.value];
    const answer = await get("folder", target ? { path: target } : undefined).catch((error) => error);
    if (request !== latest) {
      return;
    }
    folder = answer instanceof Error ? undefined : answer;
    if (!typed && path.value === before) {
      path.value = folder?.path ?? target ?? "";
      path.dispatchEvent(new Event("change"));
    }
    up.disabled = folder?.parent === null;
    if (folder) {
      listEntries(folder);
      homePath = folder.home;
      note.textContent = describe(folder);
    } else {
      fill(list);
      note.textContent = answer.code === "NOT_FOUND" ? missing : reasonOf(answer);
    }
  }

  path.oninput = () => {
    const plain = plainPath(path.value, homePath);
    // A space that is being typed stays.
    if (plain !== path.value.trimEnd()) {
      path.value = plain;
    }
    go(path.value, true);
  };
  list.onkeydown = (event) => {
    const { previousElementSibling, nextElementSibling } = /** @type {Element} */ (event.target);
    const next = { ArrowUp: previousElementSibling, ArrowDown: nextElementSibling }[event.key];
    if (next instanceof HTMLElement) {
      event.preventDefault();
      next.focus();
    }
  };
  up.disabled = true; // until the first folder is known
  go(start);
  return { element: h("div", "browser", h("div", "row", up, home, path), list, note), path };
}
