// Takes sprites out of the atlas, and puts them back.
import { select, selectedAndFound } from "../model/selection.js";
import { edit, send } from "../model/session.js";
import { store } from "../model/store.js";
import { plainList, showDialog } from "../widgets/dialog.js";
import { refuse } from "../widgets/refusals.js";
import { toast, toastOutcome } from "../widgets/toasts.js";
import { counted } from "../widgets/words.js";

/** @param {string[]} lines what would take the place of what */
export const askToDisplace = (lines) =>
  showDialog({
    title: "Replace the old sprites?",
    intro: "The atlas cannot hold both. If you use the new, the old are taken out, and their files stay.",
    content: [plainList(lines)],
    accept: "Use the new",
    decline: "Keep the old",
    risky: true,
  });

/**
 * The sprites that have gone, or whose names are now disputed.
 * @param {import("../model/types.js").State} before
 */
function displacedSince({ frames, messages }) {
  /** @param {typeof messages} list */
  const faulty = (list) =>
    new Set(list.filter((each) => each.severity === "error").map((each) => each.sprite));
  const [then, now] = [faulty(messages), faulty(store.state.messages)];
  return frames.filter(
    ({ name, file }) => store.frames.get(name)?.file !== file || (now.has(name) && !then.has(name)),
  );
}

/**
 * Selects the sprites that an edit brings in. It asks before they take the place of others.
 * @param {import("../model/types.js").Edit} addition
 * @returns {Promise<boolean>} false if the user would rather not
 */
export async function bringIn(addition) {
  const [state, before] = [store.state, store.frames];
  await edit(addition);
  const displaced = displacedSince(state);
  if (displaced.length > 0) {
    await send("undo");
    if (!(await askToDisplace(displaced.map(({ name, file }) => `${name}, from ${file}`)))) {
      return false;
    }
    await edit({ op: "exclude", names: displaced.map(({ name }) => name) }, addition);
  }
  const names = [...store.frames]
    .filter(([name, { file }]) => before.get(name)?.file !== file)
    .map(([name]) => name);
  if (names.length > 0) {
    select(names);
  }
  toastOutcome(
    names.length,
    `Added ${counted(names.length, "sprite")}.`,
    store.state.messages.length > state.messages.length
      ? "No sprite was added. The warnings say why."
      : "No sprite was added: there is no image there, or an exclusion hides it.",
  );
  return true;
}

/** @param {string[]} patterns */
export const putBack = (patterns) => bringIn({ op: "include", patterns });

export async function takeOutSelection() {
  if (store.selection.size === 0) {
    return;
  }
  const names = selectedAndFound();
  if (names.length === 0) {
    refuse("The search hides what is selected. Clear it, or select a sprite that it finds.");
  }
  const { frames, excluded } = store.state;
  await edit({ op: "exclude", names });
  const count = frames.length - store.frames.size;
  const earlier = new Set(excluded.map(({ pattern }) => pattern));
  const patterns = store.state.excluded
    .map(({ pattern }) => pattern)
    .filter((pattern) => !earlier.has(pattern));
  toast("check", `Took out ${counted(count, "sprite")}. No file was deleted.`, {
    label: "Put back",
    run: () => putBack(patterns),
  });
}
