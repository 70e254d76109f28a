// What a drop or a picker brings: a project to open, or art for the open one.
/** @import {Incoming} from "../../web/actions/import.js" */
/** @import {Arrival} from "../types.js" */
import { importFiles } from "../../web/actions/import.js";
import { store } from "../../web/model/store.js";
import { plainList, showDialog } from "../../web/widgets/dialog.js";
import { h } from "../../web/widgets/dom.js";
import { refuse } from "../../web/widgets/refusals.js";
import { toast, toasts } from "../../web/widgets/toasts.js";
import { counted, reasonOf } from "../../web/widgets/words.js";
import { isClutter, partsOf } from "../names.js";
import { link } from "./link.js";
import {
  askToWrite,
  canOpenFolders,
  hasOwnProject,
  keepInBrowser,
  knownProjects,
  openFolder,
  openKnown,
  unzip,
} from "./projects.js";

/** @typedef {Incoming & {bytes?: Arrival["body"]}} Found what was unzipped has its bytes at hand */

/** @param {{name: string}} file */
const isZip = ({ name }) => /^[^/]*\.zip$/i.test(name);

/** @param {{name: string}} file */
const isProjectFile = ({ name }) => /^([^/]*\.)?inlay\.json$/.test(name);

/** @param {Found} file */
const isImage = ({ name }) =>
  store.tables.images.some(({ extensions }) => extensions.some((end) => name.toLowerCase().endsWith(end)));

/** @param {Found[]} files @returns {string | null} the folder that holds them all */
function topFolderOf(files) {
  const [top] = partsOf(files[0]?.name ?? "");
  return top && files.every(({ name }) => name.startsWith(`${top}/`)) ? top : null;
}

/** @param {Found[]} files @param {string} folder @returns {Found[]} those in it, named from there */
const below = (files, folder) =>
  files
    .filter(({ name }) => name.startsWith(`${folder}/`))
    .map((file) => ({ ...file, name: file.name.slice(folder.length + 1) }));

/** @param {Found} zip @returns {Promise<Found[]>} */
async function filesInZip(zip) {
  toast("import", `Unpacking ${zip.name}…`);
  const { files, skipped } = await unzip(new File([await zip.read()], zip.name)).finally(() =>
    toasts.replaceChildren(),
  );
  if (skipped.length > 0) {
    const intro = `Their names lead out of ${zip.name}. To have them, zip them again from a folder that holds them all.`;
    const title = `${counted(skipped.length, "file")} left out`;
    await showDialog({ title, intro, content: [plainList(skipped)], decline: "Close" });
  }
  return files.map(({ name, body }) => ({ name, bytes: body, read: async () => new Blob([body]) }));
}

/** @param {string} name @param {Found[]} files */
async function startProject(name, files) {
  if (!files.some((file) => isImage(file) || isProjectFile(file))) {
    refuse(`There are no images in “${name}”. Drop the folder that holds your art.`);
  }
  /** @type {string[]} */
  const unreadable = [];
  const arrive = async (/** @type {Found} */ file) => ({
    name: file.name,
    body: file.bytes ?? (await file.read()),
  });
  const arrivals = await Promise.all(
    files.map((file) =>
      arrive(file).catch(
        (error) => void (isImage(file) && unreadable.push(`${file.name}: ${reasonOf(error)}`)),
      ),
    ),
  );
  if (
    (await keepInBrowser(
      name,
      arrivals.flatMap((each) => each ?? []),
    )) &&
    unreadable.length > 0
  ) {
    const title = `${counted(unreadable.length, "image")} could not be read`;
    showDialog({ title, content: [plainList(unreadable)], decline: "Close" });
  }
}

/** The folder that a stored project was made from, named as its art folder has them. @param {Found[]} files */
function asNewerArt(files) {
  const art = store.state.project?.art ?? ".";
  const inArt = below(files, art);
  return (inArt.length > 0 ? inArt : files).filter(isImage);
}

/** @param {string} name */
const askToUpdate = (name) =>
  showDialog({
    title: `Update the art of “${name}”?`,
    intro:
      "This browser keeps a project of that name. It can take the new art, and keep its pivots and settings.",
    content: [],
    accept: "Update it",
    decline: "Start another project",
  });

/**
 * @param {Found[]} dropped
 * @param {boolean} isToOpen even if a project is open
 * @returns {Promise<Incoming[] | null>} those to add to the open project
 */
async function receive(dropped, isToOpen) {
  const isLoneZip = dropped.length === 1 && isZip(dropped[0]);
  /** @type {Found[]} */
  let all = [];
  for (const file of dropped.filter(isZip)) {
    all = all.concat(await filesInZip(file));
  }
  all = all.concat(dropped.filter((file) => !isZip(file) && !partsOf(file.name).slice(1).some(isClutter)));
  const top = topFolderOf(all);
  const name = top ?? (isLoneZip ? dropped[0].name.replace(/\.zip$/i, "") : null);
  const files = top ? below(all, top) : all;
  const hasProject = files.some(isProjectFile);
  if (hasOwnProject() && !isToOpen && !hasProject) {
    return name === link.keeping?.name && !link.keeping.isInPlace ? asNewerArt(files) : all;
  }
  if (name === null && !hasProject) {
    return all;
  }
  const namesake = (await knownProjects()).find((record) => record.name === name && !record.handle);
  if (namesake && !hasProject && (await askToUpdate(namesake.name))) {
    return (await openKnown(namesake)) ? asNewerArt(files) : null;
  }
  await startProject(name ?? "my-atlas", files);
  return null;
}

/**
 * @param {DataTransferItem[]} items
 * @param {() => Promise<Incoming[]>} list
 */
export async function takeDrop(items, list) {
  const handle =
    canOpenFolders && items.length === 1 && (await items[0].getAsFileSystemHandle?.().catch(() => null));
  const folder = handle instanceof FileSystemDirectoryHandle ? handle : null;
  if (folder && (!hasOwnProject() || (await folder.getFileHandle("inlay.json").catch(() => null)))) {
    await openFolder(folder);
    askToWrite();
    return null;
  }
  return receive(await list(), false);
}

/** @param {Partial<HTMLInputElement>} properties */
function pick(properties) {
  const input = h("input", { type: "file", ...properties });
  input.onchange = async () => {
    const found = [...(input.files ?? [])].map((file) => ({
      name: file.webkitRelativePath || file.name,
      read: async () => file,
    }));
    const art = await receive(found, true);
    return art && importFiles(art);
  };
  input.click();
}

export const chooseZip = async () => pick({ accept: ".zip" });

export async function chooseFolder() {
  if (!canOpenFolders) {
    return pick({ webkitdirectory: true });
  }
  const handle = await showDirectoryPicker?.({ id: "inlay", mode: "readwrite" }).catch((error) =>
    error.name === "AbortError" ? null : refuse(`The browser did not open the folder: ${error.message}`),
  );
  if (handle) {
    await openFolder(handle);
  }
}
