// What the window shows with no project.
/** @import {IconName} from "../widgets/icons.js" */
import { chooseProject, createProject } from "../dialogs/projects.js";
import { host } from "../model/host.js";
import { store } from "../model/store.js";
import { h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { recentProjects } from "./recent-projects.js";

/** @type {(kind: IconName, title: string, text: string, run: () => unknown) => HTMLElement} */
export const card = (kind, title, text, run) =>
  h(
    "button",
    { className: "card", onclick: () => void run() },
    icon(kind),
    h("strong", {}, title),
    h("span", "muted", text),
  );

export const imageKinds = () => store.tables.images.map(({ name }) => name).join(" · ");

const startChoices = () => [
  h(
    "div",
    "pair",
    card("add", "New project", "Start empty, and drop your art in.", createProject),
    card("folder", "Open", "A project, or any folder of images.", chooseProject),
  ),
  recentProjects(),
];

export function welcome() {
  return h(
    "main",
    "welcome",
    h("img", { src: "logo.svg", alt: "" }),
    h("h2", {}, "Pack your sprites"),
    h("p", "muted", "One tight atlas, with the pivots, boxes and animations that your engine needs."),
    ...(host.startChoices ?? startChoices)(),
    h(
      "div",
      "drop-hint",
      icon("import"),
      h("span", {}, "Or drop images and folders here"),
      h("small", "muted", imageKinds()),
    ),
  );
}
