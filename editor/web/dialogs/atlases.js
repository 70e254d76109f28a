// Adding, renaming and removing atlases, and moving sprites between them.
import { addressOf } from "../model/api.js";
import { send, showAtlas } from "../model/session.js";
import { store } from "../model/store.js";
import { dropdown, labelled } from "../widgets/controls.js";
import { plainList, showDialog } from "../widgets/dialog.js";
import { h } from "../widgets/dom.js";
import { refuse } from "../widgets/refusals.js";
import { toast } from "../widgets/toasts.js";
import { counted } from "../widgets/words.js";

const atlasNames = () => store.state.project?.atlases ?? [];

/** @param {string} value */
function nameField(value) {
  const input = h("input", { className: "field", value, required: true, autofocus: true, spellcheck: false });
  input.select();
  return input;
}

export function addAtlas() {
  const address = addressOf();
  const name = nameField("");
  return showDialog({
    title: "New atlas",
    intro: "It starts empty. Add art to it, or move sprites here from another atlas.",
    content: [labelled("Name", name)],
    accept: "Create",
    async run() {
      await send("edit", { edits: [{ op: "add-atlas", name: name.value.trim() }] }, address);
      await showAtlas(atlasNames().length - 1);
    },
  });
}

export function renameAtlas() {
  const address = addressOf();
  const name = nameField(address.atlas);
  const written = store.state.project?.export.name;
  const unnumbered = written?.replace(/^\{n1?\}[-_. ]?|[-_. ]?\{n1?\}/, "");
  const files = h("input", { type: "checkbox", checked: unnumbered === address.atlas });
  return showDialog({
    title: `Rename “${address.atlas}”`,
    content: [
      labelled("Name", name),
      h("label", "row", files, `Export under the new name too, in place of “${written}”`),
    ],
    accept: "Rename",
    run: () =>
      send(
        "edit",
        { edits: [{ op: "rename-atlas", name: name.value.trim(), files: files.checked }] },
        address,
      ),
  });
}

export function removeAtlas() {
  const address = addressOf();
  const sprites = counted(store.state.frames.length, "sprite");
  return showDialog({
    title: `Remove “${address.atlas}”?`,
    intro: `Its settings leave the project, with its ${sprites} and their pivots, boxes and timings. No file is deleted, and Undo brings it back.`,
    content: [],
    accept: "Remove",
    risky: true,
    async run() {
      await send("edit", { edits: [{ op: "remove-atlas" }] }, address);
      toast("check", `Removed the atlas “${address.atlas}”.`);
    },
  });
}

/** The selection, and the other sprites of its files. */
function movers() {
  const files = new Set([...store.selection].map((name) => store.frames.get(name)?.file));
  return store.state.frames.filter(({ file }) => files.has(file)).map(({ name }) => name);
}

/** @param {Set<string>} names */
function splitAnimations(names) {
  const { frames, animations } = store.state;
  return animations
    .filter((each) => new Set(each.frames.map((index) => names.has(frames[index].name))).size > 1)
    .map(({ name }) => `“${name}”`);
}

export function moveSelection() {
  const names = movers();
  if (names.length === 0) {
    refuse("Select the sprites to move first.");
  }
  const address = addressOf();
  const others = [...atlasNames().entries()].filter(([index]) => String(index) !== address.index);
  const name = nameField("");
  const naming = labelled("Name of the new atlas", name);
  const showNaming = () => (naming.hidden = name.disabled = target.value !== "new");
  /** @type {HTMLSelectElement} */
  const target = dropdown(
    "To the atlas",
    [
      ...others.map(([index, text]) => /** @type {[string, string]} */ ([String(index), text])),
      ["new", "A new atlas…"],
    ],
    showNaming,
  );
  target.autofocus = others.length > 0;
  showNaming();
  const split = splitAnimations(new Set(names));
  const remarks = [
    names.length > store.selection.size && "All the sprites of one file move together.",
    split.length > 0 &&
      `Some frames of ${split.slice(0, 5).join(", ")} stay behind. An animation plays only those in its own atlas.`,
  ];
  return showDialog({
    title: `Move ${counted(names.length, "sprite")}`,
    intro: "They keep their names, pivots, boxes and timings. Their files stay where they are.",
    content: [
      labelled("To the atlas", target),
      naming,
      ...remarks.map((remark) => remark && h("p", {}, remark)),
      plainList(names),
    ],
    accept: "Move",
    async run() {
      const isNew = target.value === "new";
      const index = isNew ? atlasNames().length : Number(target.value);
      const to = isNew ? name.value.trim() : target.selectedOptions[0].text;
      await send("move", { names, to, index, create: isNew }, address);
      toast("check", `Moved ${counted(names.length, "sprite")} to “${to}”.`, {
        label: "Show",
        run: () => showAtlas(index),
      });
    },
  });
}
