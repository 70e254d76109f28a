// Opening projects: one that the browser knows, a folder on disk, files to keep in the browser, and the demo.
/** @import {Answer, Arrival, ProjectRecord} from "../types.js" */
/** @import {Caller} from "./link.js" */
import { contentOf } from "../../web/model/api.js";
import { refresh, startAfresh } from "../../web/model/session.js";
import { inScreenWords } from "../../web/model/wording.js";
import { dropdown, labelled } from "../../web/widgets/controls.js";
import { showDialog } from "../../web/widgets/dialog.js";
import { Refusal, refuse } from "../../web/widgets/refusals.js";
import { toast, toasts } from "../../web/widgets/toasts.js";
import { reasonOf } from "../../web/widgets/words.js";
import { call, link } from "./link.js";
import { forgetAnswered, noteAnswer, takeOverEdits } from "./pending-edits.js";
import { database, download, randomId, SITE } from "./site.js";

/** @typedef {{record: ProjectRecord, files?: Arrival[], entry?: string}} Opening */

const LAST_OPEN = `inlay ${SITE} project`;
const DEMO = "demo";
const TO_WRITE = { mode: "readwrite" };

/** What opens this tab's project again. @type {Opening | null} */
let current = null;

/** The core must be able to wait for the disk, which WebAssembly can in every recent Chromium. */
export const canOpenFolders = Boolean(globalThis.showDirectoryPicker && WebAssembly.Suspending);

/** Someone who has tried the demo and then drops a folder means to start their own. */
export const hasOwnProject = () => link.keeping !== null && link.keeping.id !== DEMO;

export const knownProjects = () => database.list().catch(() => []);

/** @param {Caller} send @param {string} id @returns {Promise<number>} how many edits were waiting */
async function makePendingEdits(send, id) {
  const edits = takeOverEdits(id);
  for (const { ticket, request } of edits) {
    const error = await send("request", request).then(
      async (/** @type {Answer} */ answer) =>
        answer.status === 200 ? null : (await new Response(answer.body).json()).error,
      (refusal) => refusal,
    );
    noteAnswer(ticket, !error);
    if (error) {
      toast("error", `An edit that was under way could not be made: ${inScreenWords(error.message)}`);
    }
  }
  if (link.keeping?.isSafe) {
    forgetAnswered(id);
  }
  return edits.length;
}

link.restore = async (send) => {
  if (current) {
    await send("open", current);
    await makePendingEdits(send, current.record.id);
  }
};

/** @param {Opening} opening @returns {Promise<Answer>} */
async function openInWorker(opening) {
  const answer = await call("open", opening);
  const { record } = opening;
  current = link.keeping?.isSafe ? { record } : opening;
  sessionStorage.setItem(LAST_OPEN, record.id);
  return answer;
}

/** @param {string} folder @param {string[]} names @returns {Promise<string | null>} */
async function askWhichTps(folder, names) {
  const choice = dropdown(
    "Project",
    names.map((name) => [name, name]),
    () => {},
  );
  const isChosen = await showDialog({
    title: "Which TexturePacker project?",
    intro: `“${folder}” holds ${names.length}.`,
    content: [labelled("Project", choice)],
    accept: "Open",
  });
  return isChosen ? choice.value : null;
}

/** Leaving a project would lose the changes that are only in memory. */
export const mayLeave = async () =>
  link.keeping?.isSafe !== false ||
  showDialog({
    title: "Leave changes that are not saved?",
    intro: `“${link.keeping.name}” has changes that could not be stored. Download the project first to keep them.`,
    content: [],
    accept: "Leave",
    risky: true,
  });

/** @param {Opening} opening @returns {Promise<boolean>} false if the user would rather not */
async function open(opening) {
  const { name, id } = opening.record;
  if (!opening.entry && !(await mayLeave())) {
    return false;
  }
  toast("import", `Opening “${name}”…`);
  try {
    await startAfresh(async () => contentOf(new Response((await openInWorker(opening)).body)));
  } catch (error) {
    toasts.replaceChildren();
    if (!(error instanceof Refusal) || error.files.length < 2 || opening.entry) {
      throw error instanceof Refusal
        ? new Refusal({ code: error.code, message: inScreenWords(error.message) })
        : error;
    }
    const chosen = await askWhichTps(name, error.files);
    return chosen !== null && open({ ...opening, entry: `/${name}/${chosen}` });
  }
  toasts.replaceChildren();
  if (link.keeping?.hasInputOutside) {
    const then = opening.record.handle
      ? "and choose the project with “Open a file in this folder”"
      : "with the project file at its top";
    toast(
      "error",
      `Some of the project’s art lies outside “${name}”, where the browser cannot look. Open a folder that holds it all, ${then}.`,
    );
  }
  if ((await makePendingEdits(call, id)) > 0) {
    await refresh();
  }
  return true;
}

/** @param {string} wanted @param {Partial<ProjectRecord>} [members] @returns {ProjectRecord} */
function newRecord(wanted, members) {
  const name = wanted.replace(/[/\\]/g, "").replace(/^\.+/, "") || "art";
  return { id: randomId(), name, entry: `/${name}`, opened: 0, revision: 0, tickets: [], ...members };
}

/** The browser asks only right after a click or a key. By default it is for the open project. */
export const askToWrite = async (record = current?.record) =>
  record?.handle?.requestPermission?.(TO_WRITE).catch(() => "prompt");

/** @param {ProjectRecord} record */
export async function openKnown(record) {
  await askToWrite(record);
  return open({ record });
}

/** @param {FileSystemDirectoryHandle} handle */
export async function openFolder(handle) {
  for (const record of await knownProjects()) {
    if (await record.handle?.isSameEntry(handle).catch(() => false)) {
      return open({ record: { ...record, handle } });
    }
  }
  return open({ record: newRecord(handle.name, { handle }) });
}

/** @param {string} name @param {Arrival[]} files below its folder */
export async function keepInBrowser(name, files) {
  const taken = new Set((await knownProjects()).map((record) => record.name));
  const record = newRecord(name);
  let unused = record.name;
  for (let number = 2; taken.has(unused); number++) {
    unused = `${record.name}-${number}`;
  }
  const isOpen = await open({ record: newRecord(unused), files });
  // Otherwise the browser may clear the storage when its disk runs low.
  navigator.storage?.persist().catch(() => {});
  return isOpen;
}

/** @param {File} file @returns {Promise<{files: Arrival[], skipped: string[]}>} */
export const unzip = (file) => call("unzip", { file, language: navigator.language });

export async function openDemo() {
  const known = (await knownProjects()).find(({ id }) => id === DEMO);
  if (known) {
    return open({ record: known });
  }
  const zip = await download("demo").catch((error) => refuse(reasonOf(error)));
  return open({
    record: newRecord(DEMO, { id: DEMO }),
    files: (await unzip(new File([zip], "demo.zip"))).files,
  });
}

/** After a reload. A folder that needs asking for again is left to the start screen. */
export async function reopenLast() {
  const id = sessionStorage.getItem(LAST_OPEN);
  const record = id ? (await knownProjects()).find((each) => each.id === id) : undefined;
  const access = await record?.handle?.queryPermission?.({ mode: "read" });
  if (record && (access ?? "granted") === "granted") {
    await openInWorker({ record }).then(
      () => makePendingEdits(call, record.id),
      (error) => toast("error", reasonOf(error)),
    );
  }
}

export function closeProject() {
  sessionStorage.removeItem(LAST_OPEN);
  location.reload();
}
