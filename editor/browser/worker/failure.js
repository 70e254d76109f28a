// Failures that the page shows as they are.

export class Refused extends Error {
  /** @param {string} code as in docs/editor-routes.md @param {string} message @param {string[]} [files] */
  constructor(code, message, files = []) {
    super(message);
    this.code = code;
    this.details = { files };
  }
}

/** A file changed elsewhere after it was read, and has been left as it is. */
export class Conflict extends Refused {
  /** @param {string} path */
  constructor(path) {
    super(
      "CONFLICT",
      `${path.slice(1)}: it was just changed elsewhere, or a file's name differs from it only in case. Nothing was written; try again`,
    );
    this.path = path;
  }
}

/** The name of a DOMException. @param {unknown} error */
export const kindOf = (error) => (error instanceof Error ? error.name : "");

/** @param {unknown} error */
export const causeOf = (error) => (error instanceof Error ? error.message : String(error));
