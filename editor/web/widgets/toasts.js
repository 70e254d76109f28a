// Short notices that leave by themselves.
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

const SHOWN_MS = { check: 6000, note: 10000, error: 15000 };

export const toasts = h("div", { className: "toasts", role: "status" });

/**
 * Replaces the notice before it.
 * @param {"check" | "note" | "error" | "import"} kind `check` only if something happened. `import` is progress, and stays
 * @param {string} text
 * @param {{label: string, run: () => unknown}} [action]
 */
export function toast(kind, text, action) {
  /** @type {() => void} */
  const dismiss = () => element.remove();
  const act = () => {
    dismiss();
    return action?.run();
  };
  const element = h(
    "div",
    `toast ${kind}`,
    icon(kind),
    h("span", {}, sentence(text)),
    action && button(action.label, act, { kind: "link" }),
    iconButton("close", "Dismiss", dismiss),
  );
  toasts.replaceChildren(element);
  if (kind !== "import") {
    setTimeout(dismiss, SHOWN_MS[kind]);
  }
}

/**
 * Reports success only if something happened.
 * @param {number} count how many things were done
 * @param {string} done
 * @param {string} whyNot
 */
export const toastOutcome = (count, done, whyNot) =>
  count > 0 ? toast("check", done) : toast("note", whyNot);
