// The program's messages in the screen's words: where one names a flag, the remedy here is a control.
import { optionLabel } from "../widgets/words.js";
import { store } from "./store.js";

/** @type {[RegExp, string][]} Remedies that are not a setting of the same name. */
const PHRASES = [
  [/--exclude (it|that one)\b/g, "take $1 out"],
  [/leave (it|them) out with --exclude(?!-)/g, "take $1 out"],
  [/replace it with --force/g, "replace it from the Export dialog"],
  [/, or use --no-cache/g, ""],
  [/(?:afresh with|Try) --repack/g, "$& (in a terminal)"],
  [/\b(?:drop|leave out) (?=--)/g, "reset "],
  [/\b(?:pass|add) (?=--)/g, "set "],
  [/\bAdd (?=--)/g, "Set "],
  [/\b([Ss]et --[a-z-]+) (?=\d)/g, "$1 to "],
  [/(--(?:texture|pixel-format) (?!and |or )[a-z][\w-]*) (?=--)/g, "$1 and "],
];

/** Quoted text is the user's, such as a sprite's name, and stays as it is. */
const QUOTE_OR_FLAG = /"[^"]*"|(?<=^|[\s(])--(no-)?([a-z][a-z-]*[a-z])/g;

/** @param {string} message */
export function inScreenWords(message) {
  const startsWithFormat = store.tables.formats.some(({ name }) => message.startsWith(`${name} `));
  const whole = (startsWithFormat ? `the format ${message}` : message).replace(
    /Give them by name, as \{.*\}$/s,
    "Check them in the timeline: typing one settles them all",
  );
  if (!whole.includes("--")) {
    return whole;
  }
  return PHRASES.reduce((text, [from, to]) => text.replace(from, to), whole).replace(
    QUOTE_OR_FLAG,
    (found, off, name) => {
      const option = store.tables.options.find((each) => each.name === name);
      return option && option.section !== "Running" ? `“${optionLabel(name)}”${off ? " off" : ""}` : found;
    },
  );
}

/**
 * An option's help, where the command line's names for its value would mean nothing.
 * @param {string} help
 */
export const helpInScreenWords = (help) =>
  inScreenWords(help.replaceAll("`", ""))
    .replace(/\bN (?=pixels|pages|vertices|colours|percent)/g, "this many ")
    .replace(/\b(N|TEXT)\b/g, "this")
    .replaceAll("PATH", "NAME");
