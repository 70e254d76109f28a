// The browser's storage: the list of projects, and their files. For a folder on disk it holds only the
// changes that have not reached the disk yet.
/** @import {Change, ProjectRecord} from "./types.js" */

/** Another tab has changed or deleted the project since it was read. */
export class Overtaken extends Error {}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** An array sorts after every text and number. @param {string} id @param {number} [from] */
const rangeOf = (id, from = -1) => IDBKeyRange.bound([id, from], [id, []], true);

export class Database {
  /** @type {Promise<IDBDatabase> | undefined} */
  #connection;

  /** @param {string} site the path of the page's folder, so that copies on one origin keep apart */
  constructor(site) {
    this.name = `inlay ${site}`;
  }

  async #connect() {
    const request = indexedDB.open(this.name, 1);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("projects", { keyPath: "id" });
      const files = request.result.createObjectStore("files", { keyPath: ["id", "path"] });
      files.createIndex("revision", ["id", "revision"]);
    };
    const connection = await resultOf(request);
    connection.onclose = connection.onversionchange = () => {
      connection.close();
      this.#connection = undefined;
    };
    return connection;
  }

  /**
   * Does all of the work or none, and ends once that is on disk.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(projects: IDBObjectStore, files: IDBObjectStore) => Promise<T>} work
   */
  async #transact(mode, work) {
    const connection = await (this.#connection ??= this.#connect()).catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    const transaction = connection.transaction(["projects", "files"], mode, { durability: "strict" });
    const end = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    let result;
    try {
      result = await work(transaction.objectStore("projects"), transaction.objectStore("files"));
    } catch (error) {
      if (!transaction.error) {
        transaction.abort();
      }
      throw transaction.error ?? error;
    }
    if ((await end).type === "abort") {
      throw transaction.error ?? new Error("the browser gave up storing it");
    }
    return result;
  }

  /** @returns {Promise<ProjectRecord[]>} the last opened first */
  async list() {
    const records = await this.#transact("readonly", (projects) => resultOf(projects.getAll()));
    return records.sort((a, b) => b.opened - a.opened);
  }

  /**
   * @param {string} id
   * @param {number} since a revision; -1 for all the files
   * @returns {Promise<{record?: ProjectRecord, changes: Change[]}>}
   */
  read(id, since) {
    return this.#transact("readonly", async (projects, files) => {
      const record = await resultOf(projects.get(id));
      const hasNews = record && record.revision !== since;
      const source = since < 0 ? files : files.index("revision");
      return { record, changes: hasNews ? await resultOf(source.getAll(rangeOf(id, since))) : [] };
    });
  }

  /**
   * Fails unless the stored project is still at the record's revision, or is new at 0.
   * @param {ProjectRecord} record
   * @param {Iterable<Change>} changes
   * @param {Iterable<string>} [dropped] the paths of changes that need no longer be kept
   * @returns {Promise<ProjectRecord>} at its new revision
   */
  write(record, changes, dropped = []) {
    const { id } = record;
    const revision = record.revision + 1;
    return this.#transact("readwrite", async (projects, files) => {
      if (((await resultOf(projects.get(id)))?.revision ?? 0) !== record.revision) {
        throw new Overtaken();
      }
      for (const path of dropped) {
        files.delete([id, path]);
      }
      for (const change of changes) {
        files.put({ ...change, id, revision });
      }
      projects.put({ ...record, revision });
      return { ...record, revision };
    });
  }

  /** @param {string} id */
  countFiles(id) {
    return this.#transact("readonly", (_, files) => resultOf(files.count(rangeOf(id))));
  }

  /** @param {string} id */
  remove(id) {
    return this.#transact("readwrite", async (projects, files) => {
      projects.delete(id);
      files.delete(rangeOf(id));
    });
  }
}
