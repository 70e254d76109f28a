// The packer's errors, warnings and notes, and the faults found in the art, each linked to its sprite.
/** @import {Message} from "../model/types.js" */
import { cutSheet } from "../dialogs/sheet-cutter.js";
import { allMessages, isChecking } from "../model/checks.js";
import { select } from "../model/selection.js";
import { store, update, watch } from "../model/store.js";
import { button, iconButton } from "../widgets/controls.js";
import { fill, h, whenChanged } from "../widgets/dom.js";
import { icon } from "../widgets/icons.js";
import { counted, sentence } from "../widgets/words.js";

const SEVERITIES = /** @type {const} */ (["error", "warning", "note"]);
const MOST_LISTED = 300;

/** @param {Message} message */
const severityOf = ({ severity }) => SEVERITIES.find((each) => each === severity) ?? "note";

/** @param {Message} message */
function spriteOf({ sprite, file }) {
  return (
    store.frames.get(sprite ?? "") ??
    (file ? store.state.frames.find((frame) => frame.file === file) : undefined)
  );
}

/** @param {Message} message */
function cutButton({ file, line, message }) {
  const isAboutCutting = /does not fit on a page|“(Grid|Island gap|Colour key)|its region|by a grid/.test(
    message,
  );
  return file && !line && isAboutCutting && button("Cut it…", () => cutSheet(file), { kind: "link" });
}

/** @param {Message} message */
function item(message) {
  const { file, line } = message;
  const frame = spriteOf(message);
  const reveal = (/** @type {string} */ name) => {
    update({ search: "" });
    select([name]);
  };
  const place = frame
    ? button(frame.name, () => reveal(frame.name), { kind: "link", title: "Select this sprite" })
    : file && h("span", "muted", line ? `${file}:${line}` : file);
  const kind =
    message.kind &&
    h("span", { className: "badge", title: "Name it in “Allow” if it is meant" }, message.kind);
  const text = h("span", "text", sentence(message.message), " ", kind);
  return h("li", severityOf(message), icon(severityOf(message)), text, cutButton(message), place);
}

export function problemsPanel() {
  const list = h("ul");
  const close = iconButton("close", "Hide the messages", () => update({ showProblems: false }));
  const element = h("section", { className: "problems", ariaLabel: "Messages" }, list, close);
  const [rebuild, onNewErrors] = [whenChanged(), whenChanged()];
  watch(["state", "checks", "showProblems"], () => {
    const all = allMessages();
    const messages = SEVERITIES.flatMap((severity) => all.filter((each) => severityOf(each) === severity));
    const errors = messages.filter(({ severity }) => severity === "error");
    onNewErrors(errors, () => errors.length > 0 && update({ showProblems: true }));
    element.hidden = !store.showProblems || messages.length === 0;
    rebuild(messages, () => {
      const more =
        messages.length > MOST_LISTED && h("li", "muted", `and ${messages.length - MOST_LISTED} more`);
      fill(list, ...messages.slice(0, MOST_LISTED).map(item), more);
    });
  });
  return element;
}

function nothingKnown() {
  if (isChecking()) {
    return h("span", {}, "Checking…");
  }
  const isEmpty = store.state.frames.length === 0;
  return isEmpty ? h("span", {}, "Nothing to export") : h("span", "check", icon("check"), "No warnings");
}

/** Counts the messages, and shows or hides them. */
export function problemsButton() {
  const element = h("button", {
    className: "problems-button",
    onclick: () => update({ showProblems: !store.showProblems }),
  });
  watch(["state", "checks", "showProblems"], () => {
    const messages = allMessages();
    const counts = SEVERITIES.map((severity) => {
      const count = messages.filter((each) => severityOf(each) === severity).length;
      return count > 0 && h("span", severity, icon(severity), counted(count, severity));
    });
    fill(element, ...counts, messages.length === 0 && nothingKnown());
    element.disabled = messages.length === 0;
    element.ariaExpanded = String(store.showProblems && messages.length > 0);
  });
  return element;
}
