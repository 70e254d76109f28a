// The projects that were opened last, on the start screen.
import { get, post } from "../model/api.js";
import { openProject } from "../model/session.js";
import { store } from "../model/store.js";
import { iconButton } from "../widgets/controls.js";
import { fill, h } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { attempt } from "../widgets/refusals.js";
import { lastPart } from "../widgets/words.js";

/** @typedef {{home: string | null, projects: {path: string, isFolder: boolean}[]}} Recent */

const MOST_SHOWN = 8;

/**
 * A project under the usual name goes by its folder's.
 * @param {string} path
 * @param {string | null} home
 */
function describe(path, home) {
  const shown = path.replace(/[./]inlay\.json$/, "");
  const name = lastPart(shown);
  const folder = shown.slice(0, -name.length).replace(/(.)\/$/, "$1");
  const isAtHome = home && `${folder}/`.startsWith(`${home}/`);
  return { name, folder: isAtHome ? `~${folder.slice(home.length)}` : folder };
}

export function recentProjects() {
  const list = h("ul");
  const section = h(
    "section",
    { className: "recent", ariaLabel: "Recent projects", hidden: true },
    h("h3", {}, "Recent"),
    list,
  );

  /**
   * @param {string} path
   * @param {number} index
   */
  async function forget(path, index) {
    show(await post("recent", { forget: path }));
    const heir = list.children[index] ?? list.lastElementChild ?? section.parentElement;
    heir?.querySelector("button")?.focus();
  }

  /** @param {Recent} recent */
  function show({ home, projects }) {
    const items = projects.slice(0, MOST_SHOWN).map(({ path, isFolder }, index) => {
      const { name, folder } = describe(path, home);
      const open = h(
        "button",
        { className: "open", title: path },
        icon(isFolder ? "folder" : "atlas"),
        h("strong", {}, name),
        h("span", "muted", h("bdi", {}, folder)),
      );
      open.onclick = () => attempt(open, () => openProject({ path }));
      return h(
        "li",
        {},
        open,
        iconButton("close", `Remove ${name} from the list`, () => forget(path, index)),
      );
    });
    fill(list, ...items);
    section.hidden = items.length === 0;
  }

  if (!store.state.project) {
    get("recent").then(show, () => {}); // the screen works without it
  }
  return section;
}
