// Copies dropped or picked files into the project's art folder.
import { ensureProject } from "../dialogs/projects.js";
import { cutSheet } from "../dialogs/sheet-cutter.js";
import { request, wouldReplace } from "../model/api.js";
import { select } from "../model/selection.js";
import { inTurn, refresh } from "../model/session.js";
import { store, update } from "../model/store.js";
import { askToReplace, plainList, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { toast, toastOutcome, toasts } from "../widgets/toasts.js";
import { artFolder, counted, lastPart, reasonOf } from "../widgets/words.js";
import { convertFiles, DATA_EXTENSIONS } from "./convert.js";
import { askToDisplace } from "./membership.js";

/** @typedef {{name: string, read: () => Promise<Blob>}} Incoming its name is a path below the art folder */
/** @typedef {{file: Incoming, old: string[]}} Clash the old files are those that it would displace */

/**
 * @typedef {object} Outcome
 * @property {string[]} paths of those that were copied
 * @property {string[]} sheets those of them that fit no page
 * @property {string[]} failures
 */

const extensions = () => store.tables.images.flatMap((image) => image.extensions);

/** @param {Incoming} file */
const isImage = ({ name }) => extensions().some((extension) => name.toLowerCase().endsWith(extension));

/** @param {string} name */
const stemOf = (name) => name.replace(/\.[^./]*$/, "");

/** @param {string} name */
const isWorkingFile = (name) =>
  store.tables.images.some(
    (image) => image.working && image.extensions.some((extension) => name.toLowerCase().endsWith(extension)),
  );

/**
 * A working file and its export that come together are meant to lie side by side.
 * @param {Incoming[]} files
 * @returns {Map<string, string>} for each such file, the other's name
 */
function partnersAmong(files) {
  const partners = new Map();
  for (const namesakes of Map.groupBy(files, ({ name }) => stemOf(name)).values()) {
    for (const { name } of namesakes) {
      const partner = namesakes.find((other) => isWorkingFile(other.name) !== isWorkingFile(name));
      partners.set(name, lastPart(partner?.name ?? ""));
    }
  }
  return partners;
}

/**
 * @param {Incoming[]} files
 * @param {boolean} replace
 * @param {Outcome} outcome
 * @param {Map<string, string>} partners
 * @returns {Promise<Clash[]>}
 */
async function copy(files, replace, outcome, partners) {
  const clashes = [];
  const headers = { "Content-Type": "application/octet-stream" };
  for (const [index, file] of files.entries()) {
    if (files.length > 10 && index % 10 === 0) {
      toast("import", `Copying ${index + 1} of ${counted(files.length, "image")}…`);
    }
    const query = Object.entries({ name: file.name, replace, along: partners.get(file.name) ?? "" })
      .map(([key, value]) => `${key}=${encodeURIComponent(value)}`)
      .join("&");
    try {
      const response = await request(`upload?${query}`, { method: "POST", headers, body: await file.read() });
      const { path, needsCutting } = await response.json();
      outcome.paths.push(path);
      outcome.sheets.push(...(needsCutting ? [path] : []));
    } catch (error) {
      const reason = reasonOf(error);
      if (wouldReplace(error)) {
        clashes.push({ file, old: error.files });
      } else {
        outcome.failures.push(reason.includes(file.name) ? reason : `${file.name}: ${reason}`);
      }
    }
  }
  return clashes;
}

/**
 * Overwriting a file and taking out another's sprites are separate questions, as only one can be undone.
 * @param {Clash[]} clashes
 * @returns {Promise<Incoming[]>} those that the user wants after all
 */
async function askAbout(clashes) {
  const { art = "." } = store.state.project ?? {};
  /** @param {Clash} clash */
  const others = ({ file, old }) =>
    old.filter((path) => path !== (art === "." ? file.name : `${art}/${file.name}`));
  const overwriting = clashes.filter((clash) => others(clash).length < clash.old.length);
  const intro = `These are already in ${artFolder(art)}. Replacing them cannot be undone.`;
  const names = overwriting.map(({ file }) => file.name);
  const overwrites = names.length > 0 && (await askToReplace(names, intro, "Keep the old"));
  const wanted = clashes.filter((clash) => overwrites || !overwriting.includes(clash));

  const displacing = wanted.filter((clash) => others(clash).length > 0);
  const lines = displacing.map((clash) => `${clash.file.name} in place of ${others(clash).join(", ")}`);
  const displaces = lines.length > 0 && (await askToDisplace(lines));
  return wanted.filter((clash) => displaces || !displacing.includes(clash)).map(({ file }) => file);
}

/**
 * @param {string} path of a copy that gave no sprite
 * @param {Outcome} outcome
 */
function whyUnseen(path, { paths, sheets }) {
  if (sheets.includes(path)) {
    return "it is larger than a page. Cut it into sprites, or raise “Max size”";
  }
  if (isWorkingFile(path) && paths.some((other) => other !== path && stemOf(other) === stemOf(path))) {
    return null;
  }
  const { messages, settings } = store.state;
  const suffixes = ["normal", "emissive", "mask"].map((plane) => settings[`${plane}-suffix`]);
  const message = messages.find(({ file }) => file === path)?.message;
  if (!message && suffixes.some((suffix) => suffix && stemOf(path).endsWith(String(suffix)))) {
    return null;
  }
  return message ?? "an exclusion hides it. Put that back under “Taken out”";
}

/** @param {Outcome} outcome */
function report(outcome) {
  const { paths, failures } = outcome;
  const copied = new Set(paths);
  const added = store.state.frames.filter((frame) => copied.has(frame.file));
  if (added.length > 0) {
    update({ search: "" });
    select(added.map((frame) => frame.name));
  }
  const shown = new Set(added.map((frame) => frame.file));
  const unseen = paths
    .filter((path) => !shown.has(path))
    .map((path) => [path, whyUnseen(path, outcome)])
    .filter(([, reason]) => reason)
    .map(([path, reason]) => `${path} was copied, but is not in the atlas: ${reason}.`);
  const summary = `Copied ${counted(paths.length, "image")} to ${artFolder(store.state.project?.art)}.`;
  const faults = [...failures, ...unseen];
  if (faults.length === 0) {
    toastOutcome(paths.length, summary, "Nothing was copied.");
  } else if (failures.length === 0 && paths.length === 1) {
    toast("note", unseen[0]);
  } else {
    toasts.replaceChildren();
    const title = `${counted(faults.length, "file")} could not be added`;
    const intro = paths.length > 0 ? summary : "Nothing was copied.";
    showDialog({ title, intro, content: [plainList(faults)], decline: "Close" });
  }
}

/**
 * Other files in a folder are passed over in silence, as when packing.
 * @param {Incoming[]} files
 */
export async function importFiles(files) {
  const visible = files.filter(({ name }) => !/(^|\/)(\.|__MACOSX\/)/.test(name));
  const images = visible.filter(isImage);
  const strays = visible.filter((file) => !isImage(file) && !file.name.includes("/"));
  if (await convertFiles(visible, images)) {
    return;
  }
  if (images.length === 0) {
    toast("error", `No images among those files. inlay reads ${extensions().join(" ")}`);
    return;
  }
  if (!(await ensureProject())) {
    return;
  }
  /** @type {Outcome} */
  const outcome = {
    paths: [],
    sheets: [],
    failures: strays.map(({ name }) => `${name}: not a kind of image that inlay reads`),
  };
  const partners = partnersAmong(images);
  const wanted = await askAbout(await inTurn(() => copy(images, false, outcome, partners)));
  await inTurn(() => copy(wanted, true, outcome, partners));
  await refresh();
  report(outcome);
  for (const sheet of outcome.sheets) {
    if (!(await cutSheet(sheet, "This picture does not fit on a page. Cut it into sprites that do."))) {
      break;
    }
  }
}

/** @param {Partial<HTMLInputElement>} properties */
function pick(properties) {
  const input = h("input", { type: "file", ...properties });
  input.onchange = () =>
    importFiles(
      [...(input.files ?? [])].map((file) => ({
        name: file.webkitRelativePath || file.name,
        read: async () => file,
      })),
    );
  input.click();
}

export const pickImages = () =>
  pick({ multiple: true, accept: [...extensions(), ...DATA_EXTENSIONS].join(",") });
export const pickFolder = () => pick({ webkitdirectory: true });
