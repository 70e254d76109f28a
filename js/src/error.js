/** @typedef {import("./types.js").Message} Message */

/** As the command line words it. @param {Message} message */
function describe({ file, line, column, sprite, text }) {
  const place = [file, line, column].filter(Boolean).join(":");
  return [place, sprite && !file ? sprite : "", text].filter(Boolean).join(": ");
}

/** A pack or an unpack has failed. Files on disk are as they were. */
export class InlayError extends Error {
  name = "InlayError";

  /**
   * @param {object} failure
   * @param {string} failure.code
   * @param {number} failure.status
   * @param {Message[]} failure.messages
   * @param {string[]} [failure.inputs]
   */
  constructor({ code, status, messages, inputs = [] }) {
    super(
      messages
        .filter((message) => message.severity === "error")
        .map(describe)
        .join("\n"),
    );
    /** Such as "BAD_INPUT" or "NOT_FOUND". */
    this.code = code;
    /** The command line's exit status for it. */
    this.status = status <= 6 ? status : 4;
    this.messages = messages;
    /** As in a result, so that a watcher knows what may mend it. */
    this.inputs = inputs;
  }
}

/** @param {string} text @param {string} [file] */
export const misuse = (text, file) =>
  new InlayError({ code: "USAGE", status: 2, messages: [{ severity: "error", text, file }] });
