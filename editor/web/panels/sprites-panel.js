// The left panel: adding and finding sprites, their list, those taken out, and the pivot.
import { pickFolder, pickImages } from "../actions/import.js";
import { putBack, takeOutSelection } from "../actions/membership.js";
import { askForNewAnimation } from "../dialogs/animations.js";
import { addInPlace } from "../dialogs/projects.js";
import { host } from "../model/host.js";
import { search } from "../model/selection.js";
import { cutCurrent } from "../dialogs/sheet-cutter.js";
import { store, watch } from "../model/store.js";
import { matching } from "../model/tree.js";
import { button, iconButton } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { withMenu } from "../widgets/menu.js";
import { pivotPanel } from "./pivot-panel.js";
import { SpriteList } from "./sprite-list.js";

/** @type {import("../widgets/menu.js").MenuItem} */
const IN_PLACE = {
  label: "In place…",
  detail: "A folder or image stays where it is",
  icon: "link",
  run: addInPlace,
};

/** @param {SpriteList} list */
function searchBox(list) {
  const input = h("input", {
    id: "search",
    type: "search",
    placeholder: "Search",
    ariaLabel: "Search sprites",
    spellcheck: false,
    autocomplete: "off",
  });
  input.oninput = () => search(input.value);
  input.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === "ArrowDown") {
      event.preventDefault();
      list.enter();
    }
  };
  watch(["search"], () => input.value === store.search || (input.value = store.search));
  return h("label", "field prefixed", icon("search"), input);
}

/** @param {SpriteList} sprites takes the focus from a row that is put back */
function takenOut(sprites) {
  const count = h("span", "badge");
  const list = h("ul");
  const element = h("details", "taken-out", h("summary", {}, icon("chevron"), "Taken out", count), list);
  const rebuild = whenChanged();
  const show = () => {
    const excluded = store.state.excluded.filter(({ moved }) => !moved);
    element.hidden = excluded.length === 0;
    count.textContent = String(excluded.length);
    rebuild(element.open && excluded, () => {
      /** @type {(label: string, text: string, patterns: string[]) => HTMLElement} */
      const row = (label, text, patterns) => {
        const back = button(text, () => putBack(patterns).then(() => sprites.element.focus()), {
          kind: "link",
        });
        back.ariaLabel = `${text} ${label}`.trim();
        return h("li", {}, h("span", { className: "label", title: label }, label), back);
      };
      const all =
        excluded.length > 1 &&
        row(
          "",
          "Put all back",
          excluded.map(({ pattern }) => pattern),
        );
      fill(
        list,
        ...(element.open
          ? [...excluded.map(({ label, pattern }) => row(label, "Put back", [pattern])), all]
          : []),
      );
    });
  };
  element.ontoggle = show;
  watch(["state"], show);
  return element;
}

export function spritesPanel() {
  const list = new SpriteList();
  const count = h("span", "badge");
  const nothing = h("p", "muted nothing-listed");
  const animate = iconButton("animation", "Make an animation of the selection", askForNewAnimation, "A");
  const cut = iconButton("cut", "Cut into sprites", cutCurrent, "X");
  const takeOut = iconButton(
    "remove",
    "Take out of the atlas",
    async () => {
      await takeOutSelection();
      list.element.focus();
    },
    "Delete",
  );
  const add = withMenu(
    button("Add", () => {}, { icon: "add" }),
    () => [
      { label: "Images…", detail: "Copied into the project", icon: "image", run: pickImages },
      { label: "A folder…", detail: "Copied into the project", icon: "folder", run: pickFolder },
      ...(host.hasFolders() ? [IN_PLACE] : []),
    ],
  );
  watch(["state", "search"], () => {
    const { frames } = store.state;
    const found = store.search ? `${matching(frames, store.search).length.toLocaleString("en")} of ` : "";
    count.textContent = found + frames.length.toLocaleString("en");
    nothing.hidden = !list.isEmpty;
    nothing.textContent = frames.length > 0 ? "No sprite has that in its name." : "No sprites yet.";
  });
  watch(
    ["selection"],
    () => (cut.disabled = animate.disabled = takeOut.disabled = store.selection.size === 0),
  );
  return h(
    "aside",
    { className: "panel left", ariaLabel: "Sprites and pivot" },
    h("header", "panel-header", h("h2", {}, "Sprites"), count, h("span", "spacer"), takeOut, add),
    h(
      "div",
      "row search",
      searchBox(list),
      cut,
      animate,
      iconButton("collapse", "Close or open all folders", () => list.toggleFolders()),
    ),
    nothing,
    list.element,
    takenOut(list),
    pivotPanel(),
  );
}
