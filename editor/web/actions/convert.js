// Takes in a dropped atlas or TexturePacker project.
/** @import {Incoming} from "./import.js" */
import { ensureProject } from "../dialogs/projects.js";
import { Refusal } from "../model/api.js";
import { importTogether } from "../model/session.js";
import { store } from "../model/store.js";
import { dropdown, labelled } from "../widgets/controls.js";
import { plainList, showDialog } from "../widgets/dialog.js";
import { toast, toastOutcome } from "../widgets/toasts.js";
import { counted, reasonOf } from "../widgets/words.js";

export const DATA_EXTENSIONS = [".json", ".atlas", ".pack", ".plist", ".xml", ".tpinfo"];

/** @param {Incoming} file */
const isProject = ({ name }) => name.toLowerCase().endsWith(".tps");

/**
 * As when packing, an atlas inside a folder does not count.
 * @param {Incoming} file
 */
const mayBeAtlas = ({ name }) =>
  !name.includes("/") && DATA_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension));

/** @param {Incoming} project */
const askToConvert = ({ name }) =>
  showDialog({
    title: "Import the TexturePacker project?",
    intro: `${name} and its art can be copied into this project, with its settings and pivots.${
      store.state.settings.input?.length ? " It becomes an atlas of its own." : ""
    }`,
    content: [],
    accept: "Import it",
    decline: "Only add the images",
  });

/**
 * @param {Incoming[]} projects
 * @returns {Promise<Incoming | null>}
 */
async function askWhich(projects) {
  const choice = dropdown(
    "Project",
    projects.map(({ name }) => [name, name]),
    () => {},
  );
  const isChosen = await showDialog({
    title: "Which TexturePacker project?",
    intro: `The drop holds ${projects.length}. Drop it again for each further one.`,
    content: [labelled("Project", choice)],
    accept: "Next",
  });
  return isChosen ? projects[choice.selectedIndex] : null;
}

/**
 * A browser shows no file but those dropped, so only their numbers can tell that a page is missing.
 * @param {Incoming[]} data
 */
async function wantsSomePages(data) {
  const pages = data
    .map(({ name }) => /^(.+)-(\d{1,3})(\.[^.]+)$/.exec(name))
    .filter((page) => page !== null);
  for (const [base, own] of Map.groupBy(pages, (page) => page[1])) {
    const numbers = own.map((page) => Number(page[2]));
    const hasFirst = data.some(({ name }) => name === base + own[0][3]);
    const count = numbers.length + Number(hasFirst);
    if (count === 1 || Math.max(...numbers) !== count - 1) {
      const names = own.map(([name]) => name);
      return showDialog({
        title: "Add only part of the atlas?",
        intro: `By its name, ${names[0]} is one page of several. To have them all, drop every page’s data and image together, or choose any one of them with Open.`,
        content: [plainList(names)],
        accept: names.length === 1 ? "Add only this page" : "Add only these pages",
        risky: true,
      });
    }
  }
  return true;
}

/**
 * @param {Incoming[]} files
 * @param {Incoming[]} images those of them that are
 * @returns {Promise<boolean>} false if they are to be taken as plain images
 */
export async function convertFiles(files, images) {
  const projects = files.filter(isProject);
  const project = projects.length > 1 && images.length > 0 ? await askWhich(projects) : projects.at(0);
  if (project === null) {
    return true;
  }
  const data = project ? [project] : files.filter(mayBeAtlas);
  if (data.length === 0 || (project && images.length > 0 && !(await askToConvert(project)))) {
    return false;
  }
  if (images.length === 0) {
    const partner = project ? "art" : "image";
    toast(
      "error",
      `No images came with ${data[0].name}. Drop it with its ${partner}, or choose it with Open.`,
    );
    return true;
  }
  if (!(await wantsSomePages(project ? [] : data)) || !(await ensureProject())) {
    return true;
  }
  try {
    const all = [...data, ...images];
    const before = project ? 0 : store.frames.size;
    const notes = await importTogether(
      await Promise.all(all.map(async ({ name, read }) => ({ name, body: await read() }))),
    );
    const count = store.frames.size - before;
    const source = data.length > 1 ? counted(data.length, "file") : data[0].name;
    const done = `Added ${counted(count, "sprite")} from ${source}.`;
    if (notes && count > 0) {
      toast("note", done);
    } else {
      toastOutcome(
        count,
        done,
        `${source} was copied, but gave no sprites. See the warnings, and “Taken out”.`,
      );
    }
  } catch (error) {
    if (error instanceof Refusal && error.code === "USAGE" && !project) {
      return false;
    }
    const title = `${data[0].name} could not be added`;
    showDialog({ title, content: [plainList([reasonOf(error)])], decline: "Close" });
  }
  return true;
}
