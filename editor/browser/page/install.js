// Makes the worker the page's host.
/** @import {Host} from "../../web/model/host.js" */
/** @import {MenuItem} from "../../web/widgets/menu.js" */
import { chooseProject } from "../../web/dialogs/projects.js";
import { host } from "../../web/model/host.js";
import { store } from "../../web/model/store.js";
import { reasonOf } from "../../web/widgets/words.js";
import { relative, tidy } from "../names.js";
import { chooseFolder, chooseZip, takeDrop } from "./arrivals.js";
import { downloadProject, showKeeping } from "./keeping.js";
import { call, link } from "./link.js";
import { holdCachedFiles, prepareForOffline } from "./offline.js";
import { noteEdit } from "./pending-edits.js";
import { askToWrite, closeProject, hasOwnProject, keepInBrowser, reopenLast } from "./projects.js";
import { createProject, startChoices } from "./start-screen.js";
import { fetchFromWorker, followWorker, hasWorkUnderWay } from "./transport.js";

/** @returns {MenuItem[]} */
function projectItems() {
  /** @type {(MenuItem | false)[]} */
  const items = [
    { label: "Open a folder…", icon: "folder", run: chooseFolder },
    { label: "Open a zip…", icon: "file", run: chooseZip },
    host.hasFolders() && { label: "Open a file in this folder…", icon: "atlas", run: chooseProject },
    { label: "New project…", icon: "add", run: createProject },
    { label: "Download the project", detail: "With its art, as a zip", icon: "import", run: downloadProject },
    {
      label: "Close the project",
      detail: "To the start screen, with the others",
      icon: "home",
      run: closeProject,
    },
  ];
  return items.flatMap((item) => item || []);
}

async function prepare() {
  try {
    await holdCachedFiles();
    await call("useAddresses", {});
    await reopenLast();
  } catch (error) {
    const advice = "It needs a recent Chrome, Edge or Firefox that lets this site store data.";
    document.querySelector(".loading")?.replaceChildren(`inlay cannot start: ${reasonOf(error)} ${advice}`);
    await new Promise(() => {});
  }
}

function decorate() {
  showKeeping();
  prepareForOffline();
  // It comes after the page's own, which saves the field that is being typed in.
  addEventListener("beforeunload", (event) => {
    if (hasWorkUnderWay() || link.keeping?.isSafe === false) {
      event.preventDefault();
    }
  });
}

/** @type {Required<Host>} */
const inBrowser = {
  async fetch(url, init) {
    if (url.startsWith("export?") && link.keeping?.trouble?.kind === "permission") {
      await askToWrite();
    }
    return fetchFromWorker(url, init);
  },
  follow: followWorker,
  whenStopped: "inlay has stopped. Your edits are kept; reload the page to go on.",
  hasFolders: () => Boolean(link.keeping?.isInPlace),
  // The browser never tells where a folder lies, so an absolute path would mean nothing to `inlay pack`.
  lastingPath(path) {
    const { folder = "/" } = store.state.project ?? {};
    return relative(tidy(path, folder), folder);
  },
  dropHint: () => (hasOwnProject() ? undefined : "A folder or a zip opens as a project"),
  foresee: (route, content, address) =>
    link.keeping && route !== "undo" ? noteEdit(link.keeping.id, route, content, address) : address,
  bitmapOf: ({ id, w, h }, query) =>
    call("bitmap", { id, w, h, query: String(new URLSearchParams(query)) }).catch((error) => {
      // The page passes over a refusal, as for a page that has been replaced, and reports anything else.
      throw error.code === "FAILED" ? new Error(error.message) : error;
    }),
  prepare,
  decorate,
  startChoices,
  projectItems,
  chooseProject: chooseFolder,
  createProject: () => keepInBrowser("my-atlas", []),
  takeDrop,
};

Object.assign(host, inBrowser);
