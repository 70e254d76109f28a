// In the page: reaches a project's files as another program, or another tab, would. In Chromium they lie in a
// folder of the origin's private file system, whose handles are those of any folder on disk.
import { Database } from "../../editor/browser/database.js";

const ID = "test";

const partsBelowTop = (path) => path.split("/").slice(2);

async function* filesBelow(folder, path) {
  for await (const [name, handle] of folder) {
    if (handle.kind === "directory") {
      yield* filesBelow(handle, `${path}/${name}`);
    } else if (!name.endsWith(".crswap")) {
      yield [`${path}/${name}`, handle];
    }
  }
}

const inFolder = {
  async write(_database, { handle }, files) {
    const write = async ([path, base64]) => {
      let folder = handle;
      for (const name of partsBelowTop(path).slice(0, -1)) {
        folder = await folder.getDirectoryHandle(name, { create: true });
      }
      const file = await folder.getFileHandle(path.split("/").at(-1), { create: true });
      const stream = await file.createWritable();
      await stream.write(Uint8Array.fromBase64(base64));
      await stream.close();
      return [path, (await file.getFile()).lastModified];
    };
    return Promise.all(files.map(write));
  },
  async read(_database, { handle, name }) {
    const files = await Array.fromAsync(filesBelow(handle, `/${name}`));
    const describe = async ([path, each]) => {
      const file = await each.getFile();
      return { path, stamp: file.lastModified, bytes: async () => new Uint8Array(await file.arrayBuffer()) };
    };
    return Promise.all(files.map(describe));
  },
};

const inDatabase = {
  async write(database, record, files) {
    const changes = files.map(([path, base64]) => ({ path, content: Uint8Array.fromBase64(base64) }));
    const { revision } = await database.write(record, changes);
    return files.map(([path]) => [path, revision]);
  },
  async read(database) {
    const { changes } = await database.read(ID, -1);
    return changes
      .filter(({ content }) => content instanceof Uint8Array)
      .map(({ path, revision, content }) => ({ path, stamp: revision, bytes: () => content }));
  },
};

/** It waits for the worker's turn with the project to end. */
async function withProject(site, work) {
  const database = (globalThis.testDatabase ??= new Database(site));
  const run = async () => {
    const { record } = await database.read(ID, Number.MAX_SAFE_INTEGER);
    return work(record.handle ? inFolder : inDatabase, database, record);
  };
  return navigator.locks?.request(`${database.name} ${ID}`, run) ?? run();
}

/** The page opens it when it next loads. */
export async function create(site, entry, isInPlace) {
  const name = entry.split("/")[1];
  const top = isInPlace ? await navigator.storage.getDirectory() : undefined;
  const handle = await top?.getDirectoryHandle(name, { create: true });
  await new Database(site).write({ id: ID, name, entry, handle, opened: 0, revision: 0, tickets: [] }, []);
  sessionStorage.setItem(`inlay ${site} project`, ID);
}

/** Gives the files' stamps. */
export const write = (site, files) =>
  withProject(site, (place, ...project) => place.write(...project, files));

/** All the files, with the bytes of those that have another stamp than the known. */
export const read = (site, stamps) =>
  withProject(site, async (place, ...project) => {
    const describe = async ({ path, stamp, bytes }) => [
      path,
      stamp,
      stamps[path] === stamp ? null : (await bytes()).toBase64(),
    ];
    return Promise.all((await place.read(...project)).map(describe));
  });
