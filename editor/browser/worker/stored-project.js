// A project that is kept in the browser's storage.
/** @import {Arrival, Change} from "../types.js" */
import { Overtaken } from "../database.js";
import { childOf } from "../names.js";
import { causeOf, Conflict, kindOf, Refused } from "./failure.js";
import { bytesOf, inParallel, newEntry, newFolder } from "./mirror.js";
import { Project } from "./project.js";

export class StoredProject extends Project {
  /** An output may lie outside the project's folder. */
  mayWrite = () => true;

  /** @param {Arrival[]} [arrivals] its first files, unless it is stored already */
  async mount(arrivals) {
    this.mirror.put(this.top, newFolder());
    const { record, changes } = await this.database.read(this.record.id, -1).catch((error) => {
      if (!arrivals) {
        throw error;
      }
      return { record: undefined, changes: [] };
    });
    if (record) {
      this.record = record;
      changes.forEach((change) => this.mirror.apply(change));
    } else if (arrivals) {
      for (const { name, body } of arrivals) {
        this.mirror.put(
          childOf(this.top, name),
          newEntry(body instanceof Blob ? { blob: body } : { bytes: body }),
        );
      }
    } else {
      throw new Refused("NOT_FOUND", `“${this.record.name}” is no longer in this browser's storage`);
    }
  }

  /** Of the files that arrived, it keeps those that the project needs. They are stored by the next `save`. */
  async keepNeeded() {
    const entries = [...this.mirror.walk(this.top)].slice(1);
    const needed = new Map(entries.filter(([path, entry]) => this.needs(path, entry)));
    await inParallel(needed, async ([path, entry]) => {
      const content = entry.isFolder
        ? "folder"
        : await bytesOf(entry).catch((error) => {
            throw new Refused(
              "BAD_INPUT",
              `${path.slice(1)}: cannot be read: ${causeOf(error)} Drop it again`,
            );
          });
      this.unsaved.set(path, { path, content });
    });
    this.mirror.put(this.top, newFolder());
    needed.forEach((entry, path) => this.mirror.put(path, entry.isFolder ? newFolder() : entry));
  }

  async catchUp() {
    if (!this.isSafe) {
      return false;
    }
    const news = await this.database.read(this.record.id, this.record.revision).catch(() => null);
    if (news && !news.record) {
      this.#startAgain();
    }
    this.record = news?.record ?? this.record;
    news?.changes.forEach((change) => this.mirror.apply(change));
    return Boolean(news?.changes.length);
  }

  /** The stored project was deleted, by another tab or with the site's data. The next edit stores it anew. */
  #startAgain() {
    for (const [path, entry] of [...this.mirror.walk()].slice(1)) {
      this.unsaved.set(path, { path, content: entry.bytes ?? "folder" });
    }
    this.record = { ...this.record, revision: 0 };
    this.isSafe = false;
    this.trouble = { kind: "gone" };
  }

  /** @param {Change[]} changes @param {{ticket?: string | null}} [how] */
  async save(changes, { ticket } = {}) {
    const record = this.recordWith(ticket);
    const all = new Map([
      ...this.unsaved,
      ...changes.map((change) => /** @type {const} */ ([change.path, change])),
    ]);
    try {
      this.record = await this.database.write(record, all.values());
      [this.unsaved, this.isSafe, this.trouble] = [new Map(), true, null];
    } catch (error) {
      if (error instanceof Overtaken && this.isSafe && record.revision > 0) {
        throw new Conflict(changes[0]?.path ?? this.top);
      }
      const kind =
        error instanceof Overtaken ? "conflict" : kindOf(error) === "QuotaExceededError" ? "full" : "failed";
      [this.record, this.unsaved, this.isSafe] = [record, all, false];
      this.trouble = { kind, detail: causeOf(error) };
    }
  }
}
