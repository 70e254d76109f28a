// A project in a folder on disk. A change goes first into the database, and leaves it once it is on disk, so
// that it outlasts a closed tab or a withdrawn permission.
/** @import {Change, ProjectRecord, Trouble} from "../types.js" */
/** @import {Entry} from "./mirror.js" */
import { childOf, liesIn, nameOf, parentOf } from "../names.js";
import { causeOf, Conflict, kindOf, Refused } from "./failure.js";
import { handleAt, writeToFolder } from "./folder-writes.js";
import { areEqual, entryOfHandle, fileOf, handlesIn, inParallel, stampOf, whenLoaded } from "./mirror.js";
import { Project } from "./project.js";

/** @typedef {Map<string, Promise<Set<string>>>} Listings the names in each folder, so that it is listed once */

/** Failures that the user can mend. @type {Record<string, Trouble["kind"] | undefined>} */
const TROUBLES = {
  NotAllowedError: "permission",
  SecurityError: "permission",
  QuotaExceededError: "full",
  NotFoundError: "gone",
};

/** @type {Partial<Record<Trouble["kind"], string>>} */
const REMEDIES = {
  permission: "the browser does not let inlay save in this folder. Press “Allow saving”, and try again",
  full: "the disk is full. Make room, and try again",
  gone: "the folder has been moved or removed. Put it back, or download the project",
};

export class FolderProject extends Project {
  /** The project file, which is looked at before every edit. */
  file = "";

  /** @param {string} path */
  mayWrite = (path) => liesIn(path, this.top) && path !== this.top;

  get #handle() {
    return /** @type {FileSystemDirectoryHandle} */ (this.record.handle);
  }

  async mount() {
    const trouble = await this.#access("read");
    if (trouble) {
      const remedy =
        trouble.kind === "gone" ? "it has been moved or removed" : "the browser does not allow it";
      throw new Refused(
        "NOT_FOUND",
        `the folder “${this.record.name}” cannot be opened: ${remedy}. Choose it again`,
      );
    }
    this.mirror.put(this.top, entryOfHandle(this.#handle));
    await this.#takeUpWaiting();
  }

  /** @param {"read" | "readwrite"} mode @returns {Promise<Trouble | null>} */
  async #access(mode) {
    try {
      await this.#handle.keys().next();
    } catch (error) {
      return { kind: TROUBLES[kindOf(error)] ?? "failed", detail: causeOf(error) };
    }
    const state = await this.#handle.queryPermission?.({ mode });
    return state && state !== "granted" ? { kind: "permission" } : null;
  }

  /**
   * Takes up the changes that another tab, or an earlier one, could not write.
   * @returns {Promise<string[]>} the paths that no longer wait
   */
  async #takeUpWaiting() {
    const { id, handle, revision } = this.record;
    const stored = await this.database.read(id, -1).catch(() => null);
    const isKnown = stored?.record?.revision === revision && this.file;
    this.record = { ...(stored?.record ?? this.record), handle, revision: stored?.record?.revision ?? 0 };
    if (!stored?.record || isKnown || !this.isSafe) {
      return [];
    }
    const before = [...this.unsaved.keys()];
    this.unsaved = new Map(stored.changes.map(({ path, content, base }) => [path, { path, content, base }]));
    for (const change of this.unsaved.values()) {
      // If its folder cannot be listed now, the file shows up once it is written.
      await whenLoaded(() => this.mirror.apply(change)).catch(() => {});
    }
    return before.filter((path) => !this.unsaved.has(path));
  }

  /** @returns {Promise<string[]>} */
  async findSuspects() {
    /** @type {string[]} */
    const suspects = [];
    /** @type {(known: [string, Entry]) => Promise<void>} */
    const look = async ([path, { handle, children, stamp }]) => {
      if (handle && children) {
        const found = new Map(
          (await handlesIn(handle)).map((each) => [each.name, each.kind === "directory"]),
        );
        const names = new Set([...found.keys(), ...children.keys()]);
        names.forEach(
          (name) => found.get(name) === children.get(name)?.isFolder || suspects.push(childOf(path, name)),
        );
      } else if (handle && stamp && stampOf(await fileOf(handle)) !== stamp) {
        suspects.push(path);
      }
    };
    await inParallel(this.mirror.walk(this.top), (known) => look(known).catch(() => suspects.push(known[0])));
    return suspects;
  }

  /**
   * On Windows and macOS a file also answers to its name in another case or Unicode form.
   * @param {string} path
   * @param {Listings} listings
   */
  async #isSpeltSo(path, listings) {
    const parent = parentOf(path);
    if (!listings.has(parent)) {
      const handles = handleAt(this.#handle, parent).then((folder) => (folder ? handlesIn(folder) : []));
      listings.set(
        parent,
        handles.then((all) => new Set(all.map(({ name }) => name))),
      );
    }
    return (await listings.get(parent))?.has(nameOf(path));
  }

  /**
   * Makes the mirror agree with the disk.
   * @param {string} path
   * @param {Listings} listings
   * @returns {Promise<boolean>} whether it did not
   */
  async #reload(path, listings) {
    if (this.unsaved.has(path) || !this.mirror.known(parentOf(path))?.children) {
      return false;
    }
    const [known, found] = [this.mirror.known(path), await handleAt(this.#handle, path)];
    // One that is not known yet is taken, so that the core sees what a write has just run into.
    const mayBeAlias = found && known && path !== this.file && path !== this.top;
    const handle = mayBeAlias && !(await this.#isSpeltSo(path, listings)) ? undefined : found;
    if (!handle && [...this.unsaved.keys()].some((other) => liesIn(other, path))) {
      return false;
    }
    if (handle?.kind === "directory" && known?.isFolder) {
      known.handle = handle;
      return false;
    }
    if (
      handle?.kind === "file" &&
      known &&
      !known.isFolder &&
      (await this.#isUnchanged(path, known, handle))
    ) {
      return false;
    }
    this.mirror.put(path, handle && entryOfHandle(handle));
    return Boolean(known ?? handle);
  }

  /** Some disks keep times to two seconds, so the project file is compared in full. @param {string} path @param {Entry} known @param {FileSystemHandle} handle */
  async #isUnchanged(path, known, handle) {
    const file = await fileOf(handle);
    const isSame =
      known.bytes && (path === this.file || !known.handle)
        ? areEqual(known.bytes, new Uint8Array(await file.arrayBuffer()))
        : known.stamp === stampOf(file);
    return isSame && Boolean(Object.assign(known, { handle, stamp: stampOf(file) }));
  }

  /** @param {string[]} [suspects] */
  async catchUp(suspects = []) {
    const [before, waiting] = [this.trouble, this.unsaved];
    // Even if the folder is out of reach, or the next edit would not build on another tab's.
    const paths = new Set([this.file, ...suspects, ...(await this.#takeUpWaiting())]);
    let hasChanged = this.unsaved !== waiting && this.unsaved.size + waiting.size > 0;
    // What cannot be read has not been removed.
    const unreadable = await this.#access("read");
    if (unreadable) {
      this.trouble = unreadable;
      return hasChanged;
    }
    const listings = new Map();
    await inParallel(paths, async (path) => {
      if (path && (await this.#reload(path, listings).catch(() => false))) {
        hasChanged = true;
      }
    });
    const stillHolds = this.unsaved.size > 0 && before?.kind !== "permission" && before?.kind !== "gone";
    this.trouble = (await this.#access("readwrite")) ?? (stillHolds ? before : null);
    if (!this.trouble && this.unsaved.size > 0) {
      await this.save([]);
    }
    return hasChanged;
  }

  /**
   * The disk is tried even if this fails.
   * @param {ProjectRecord} record
   * @param {Iterable<Change>} changes
   * @param {Iterable<string>} [dropped]
   */
  async #note(record, changes, dropped) {
    const stored = await this.database.write(record, changes, dropped).catch(() => null);
    this.record = stored ?? record;
    this.isSafe = Boolean(stored) || this.unsaved.size === 0;
  }

  /** @param {Change[]} changes @param {{ticket?: string | null, mayWait?: boolean}} [how] */
  async save(changes, { ticket, mayWait = true } = {}) {
    const [earlier, { tickets }] = [this.unsaved, this.record];
    const own = changes.map((change) => ({ ...change, base: earlier.get(change.path)?.base ?? change.base }));
    this.unsaved = new Map([
      ...earlier,
      ...own.map((change) => /** @type {const} */ ([change.path, change])),
    ]);
    await this.#note(this.recordWith(ticket), this.isSafe ? own : this.unsaved.values());
    const paths = [...this.unsaved.keys()];
    const failure = await this.#write();
    if (!failure) {
      this.unsaved = new Map();
      this.trouble = await this.#access("readwrite");
      await inParallel(paths, (path) => this.#learnStamp(path).catch(() => {}));
      return paths.length > 0 ? this.#note(this.record, [], paths) : undefined;
    }
    const { error, path } = failure;
    const kind = error instanceof Conflict ? "conflict" : (TROUBLES[kindOf(error)] ?? "failed");
    const isLasting = earlier.has(path) || (kind !== "conflict" && kind !== "failed");
    if (isLasting) {
      this.trouble = {
        kind,
        detail: kind === "conflict" ? path.slice(1) : `${path.slice(1)}: ${causeOf(error)}`,
      };
    }
    if (!isLasting || !mayWait) {
      this.unsaved = earlier;
      await this.#note({ ...this.record, tickets }, earlier.values(), paths);
      const cause =
        REMEDIES[kind] ??
        `${causeOf(error)} See that no other program holds it, and that it is not read-only`;
      throw error instanceof Conflict
        ? error
        : new Refused(
            "CANNOT_WRITE",
            `${path.slice(1)}: cannot be written, so nothing was changed: ${cause}`,
          );
    }
  }

  /** Two projects may share files, so all tabs take turns. */
  async #write() {
    const changes = [...this.unsaved.values()];
    const trouble = changes.length > 0 && (await this.#access("readwrite"));
    if (trouble && trouble.kind === "permission") {
      return { error: new DOMException("", "NotAllowedError"), path: changes[0].path };
    }
    return navigator.locks.request("inlay writes to disk", () => writeToFolder(this.#handle, changes));
  }

  /** If the file has changed again already, the stamp is one that the next look finds wrong. @param {string} path */
  async #learnStamp(path) {
    const [entry, handle] = [this.mirror.known(path), await handleAt(this.#handle, path)];
    if (entry && handle && (entry.isFolder || !(await this.#isUnchanged(path, entry, handle)))) {
      Object.assign(entry, { handle, stamp: entry.isFolder ? undefined : "changed" });
    }
  }

  /**
   * Ends a conflict between the changes that wait and the disk.
   * @param {boolean} keepsOwn
   */
  async settleConflict(keepsOwn) {
    const path = `/${this.trouble?.detail}`;
    const [change, handle] = [this.unsaved.get(path), await handleAt(this.#handle, path)];
    if (change && keepsOwn && handle?.kind !== "directory") {
      change.base = handle ? stampOf(await fileOf(handle)) : "";
      await this.#note(this.record, [change]);
    } else if (change) {
      this.unsaved.delete(path);
      await this.#note(this.record, [], [path]);
      this.mirror.put(path, handle && entryOfHandle(handle));
    }
  }
}
