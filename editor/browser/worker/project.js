// An open project's files, and which of them it needs. stored-project.js and folder-project.js keep them.
/** @import {Database} from "../database.js" */
/** @import {Change, Keeping, ProjectRecord, Trouble} from "../types.js" */
/** @import {Entry} from "./mirror.js" */
import { isClutter, liesIn, nameOf, parentOf, partsOf, tidy } from "../names.js";
import { Mirror } from "./mirror.js";

const MOST_TICKETS = 500;

/**
 * @typedef {object} Setting
 * @property {Database} database
 * @property {(name: string) => boolean} isImage
 */

/** By itself it stands for no project, with no files. */
export class Project {
  mirror = new Mirror();
  /** @type {Trouble | null} */
  trouble = null;
  /** Changes that are not yet where the project is kept, by path. @type {Map<string, Change>} */
  unsaved = new Map();
  isSafe = true;
  /** Where the project file lies. */
  folder = "/";
  /** @type {Set<string>} */
  #inputs = new Set();
  /** @type {Set<string>} */
  #outputs = new Set();
  /** Files, other than images, that a build has read. @type {Set<string>} */
  #others = new Set();

  /** @param {ProjectRecord} record @param {Setting} setting */
  constructor(record, { database, isImage }) {
    this.record = record;
    this.top = `/${record.name}`;
    this.database = database;
    this.isImage = isImage;
  }

  /** @param {string} _path */
  mayWrite = (_path) => false;

  /**
   * Takes up what was changed elsewhere.
   * @param {string[]} [_suspects] paths to look at on disk, beside the project file
   * @returns {Promise<boolean>} whether anything was
   */
  async catchUp(_suspects) {
    return false;
  }

  /** The paths that may have changed on disk. It can run beside a request. @returns {Promise<string[]>} */
  async findSuspects() {
    return [];
  }

  /**
   * Stores the changes, and any that wait. What cannot be stored for now waits, and sets `trouble`. If it
   * throws, they have not been taken.
   * @param {Change[]} _changes
   * @param {{ticket?: string | null, mayWait?: boolean}} [_how]
   */
  async save(_changes, _how) {}

  /** @param {string | null | undefined} ticket @returns {ProjectRecord} */
  recordWith(ticket) {
    const { record } = this;
    return ticket ? { ...record, tickets: [...record.tickets, ticket].slice(-MOST_TICKETS) } : record;
  }

  /** @returns {Keeping} */
  get keeping() {
    const { id, name, handle } = this.record;
    const { trouble, isSafe } = this;
    const hasInputOutside = [...this.#inputs].some((input) => !liesIn(input, this.top));
    return {
      id,
      name,
      isInPlace: Boolean(handle),
      trouble,
      hasUnsaved: this.unsaved.size > 0,
      hasInputOutside,
      isSafe,
    };
  }

  /** @param {string} path @returns {string | null} its whole path, if it is new */
  noteInput(path) {
    const whole = tidy(path, this.folder);
    return this.#inputs.size < this.#inputs.add(whole).size ? whole : null;
  }

  /** @param {string} path */
  noteOutput(path) {
    this.#outputs.add(tidy(path.endsWith("/") ? `${path}{name}` : path, this.folder));
  }

  /** @param {string} path */
  noteRead(path) {
    this.#others.add(tidy(path, this.folder));
  }

  /** @param {string} path */
  readAhead(path) {
    return this.mirror.readAhead(path, this.isImage);
  }

  /** What an export leaves for the next: its pages, data, lock and the like. @param {string} path */
  #isOutput(path) {
    return [...this.#outputs].some((output) => {
      const [folder, stem] = [parentOf(output), nameOf(output).replace(/[.{].*/, "")];
      const [first, ...rest] = liesIn(path, folder) ? partsOf(path.slice(folder.length)) : [];
      if (first?.startsWith(".")) {
        return first.endsWith(".inlay-files");
      }
      // Godot's resources lie in such folders as NAME.sprites.
      return first?.startsWith(rest.length > 0 ? `${stem}.` : stem) ?? false;
    });
  }

  /** Whether `inlay pack` could need it, for any atlas that has been packed. @param {string} path @param {Entry} entry */
  needs(path, entry) {
    if (entry.isFolder) {
      return this.#inputs.has(path);
    }
    const isInput = (/** @type {string} */ input) =>
      liesIn(path, input) && !partsOf(path.slice(input.length)).some(isClutter);
    return (
      this.#others.has(path) ||
      /(\.lua|\.tps|[./]inlay\.json)$/i.test(path) ||
      (this.isImage(path) && (entry.wasRead || [...this.#inputs].some(isInput))) ||
      this.#isOutput(path)
    );
  }

  outputFolders() {
    return [...this.#outputs].map(parentOf);
  }
}
