// Modal dialogs.
/** @import {Child} from "./dom.js" */
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { counted, reasonOf, sentence } from "./words.js";

const MOST_LISTED = 200;

/**
 * @typedef {object} DialogPlan
 * @property {string} title
 * @property {string} [intro]
 * @property {Child[]} content
 * @property {string} [accept] the main button's label
 * @property {string} [decline]
 * @property {(signal: AbortSignal) => Promise<boolean | void>} [run] false, or an error, keeps the dialog open.
 * The signal says that it was closed meanwhile
 * @property {boolean} [risky] the focus starts on declining
 * @property {boolean} [wide]
 */

/**
 * @param {DialogPlan} plan
 * @returns {Promise<boolean>} whether it was accepted
 */
export function showDialog({ title, intro, content, accept, decline = "Cancel", run, risky, wide }) {
  const dialog = h("dialog", { className: wide ? "dialog wide" : "dialog", ariaLabel: title });
  const problem = h("p", { className: "problem", role: "alert" });
  const yes = h("button", `button ${risky ? "danger" : "primary"}`, accept);
  const closing = new AbortController();
  const close = () => {
    closing.abort();
    dialog.close();
  };
  const no = button(decline, close);
  no.autofocus = Boolean(risky) || !accept;
  const form = h(
    "form",
    {},
    h("header", {}, h("h2", {}, title), iconButton("close", "Close dialog", close)),
    h("div", "dialog-body", intro && h("p", "muted", intro), ...content),
    problem,
    h("footer", {}, no, accept && yes),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (yes.ariaBusy) {
      return;
    }
    yes.ariaBusy = "true";
    problem.textContent = "";
    try {
      if ((await run?.(closing.signal)) !== false) {
        dialog.close("accepted");
      }
    } catch (error) {
      if (!dialog.open) {
        throw error;
      }
      problem.textContent = sentence(reasonOf(error));
    }
    yes.ariaBusy = null;
  };
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      closing.abort();
      dialog.remove();
      resolve(dialog.returnValue === "accepted");
    };
  });
}

/** @param {string[]} lines */
export function plainList(lines) {
  const more = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  const items = [...lines.slice(0, MOST_LISTED), ...more].map((line) => h("li", {}, line));
  return h("ul", "plain-list", ...items);
}

/**
 * @param {string[]} files
 * @param {string} intro
 * @param {string} decline
 */
export function askToReplace(files, intro, decline) {
  const title = `Replace ${counted(files.length, "file")}?`;
  return showDialog({ title, intro, content: [plainList(files)], accept: "Replace", decline, risky: true });
}
