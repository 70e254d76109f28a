// The browser's counterpart of editor/server/server.c: it gives the core a project's files, passes it one
// request at a time, and stores what that changed before the answer leaves.
/** @import {Answer, Arrival, CoreRequest, ProjectRecord} from "../types.js" */
import { isSvgName, loadSvg } from "../../../js/src/browser/platform.js";
import { Database } from "../database.js";
import { liesIn, nameOf, parentOf, partsOf, tidy } from "../names.js";
import { Core, jsonOf, listen } from "./core.js";
import { causeOf, Conflict, Refused } from "./failure.js";
import { FolderProject } from "./folder-project.js";
import { bytesOf, childrenOf, inParallel, whenLoaded } from "./mirror.js";
import { Project } from "./project.js";
import { StoredProject } from "./stored-project.js";
import { writeZip } from "./zip.js";

const MOST_ATTEMPTS = 3;
const NO_RECORD = { id: "", name: "", entry: "", opened: 0, revision: 0, tickets: [] };

/** @param {string} path @param {object} content @returns {CoreRequest} */
const post = (path, content) => ({ method: "POST", path, body: JSON.stringify(content) });

/** @param {CoreRequest} request */
export const isChange = ({ method, path }) => method === "POST" && path !== "sheet";

export class Host {
  /** How many requests that change the project wait for their turn. */
  waitingChanges = 0;
  cancelledJob = 0;
  /** @type {string[]} */
  #extensions = [];
  /** @type {Core | undefined} */
  #core;

  /** @param {string} site @param {Record<string, string>} addresses */
  constructor(site, addresses) {
    this.addresses = addresses;
    this.database = new Database(site);
    this.project = new Project(NO_RECORD, this);
  }

  get core() {
    return /** @type {Core} */ (this.#core);
  }

  /** @param {string} name */
  isImage = (name) => this.#extensions.includes(name.slice(name.lastIndexOf(".")).toLowerCase());

  async start() {
    this.#core = await Core.start({
      addresses: this.addresses,
      project: () => this.project,
      shouldStop: (job, mayYield) =>
        (job !== 0 && job === this.cancelledJob) || (mayYield && this.waitingChanges > 0),
    });
    /** @type {{images: {extensions: string[]}[]}} */
    const { images } = jsonOf(await this.core.ask({ method: "GET", path: "tables" }));
    this.#extensions = images.flatMap(({ extensions }) => extensions);
  }

  /**
   * Tabs take turns with a project. Without locks, the database refuses the slower one, which tries again.
   * @template T
   * @param {string} id
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  async #alone(id, work) {
    return navigator.locks ? navigator.locks.request(`${this.database.name} ${id}`, work) : work();
  }

  /** A core that cannot wait must have resvg before it meets a drawing. @param {CoreRequest} [request] */
  async #foreseeSvg(request) {
    if (WebAssembly.Suspending) {
      return;
    }
    const paths = [...this.project.mirror.walk()].map(([path]) => path);
    const upload = new URLSearchParams(request?.query).get("name") ?? "";
    if (request?.path === "import" || [upload, ...paths].some(isSvgName)) {
      await loadSvg(this.addresses).catch(() => {}); // then the core refuses each drawing
    }
  }

  /** @param {string[]} [suspects] */
  async #catchUp(suspects) {
    if (await this.project.catchUp(suspects)) {
      await this.#foreseeSvg();
      await this.core.noticeChanges();
    }
  }

  /** @param {string[]} suspects */
  look(suspects) {
    return this.#alone(this.project.record.id, () => this.#catchUp(suspects));
  }

  /** The core's paths are from the project file's folder, so that is set before it is asked. @param {CoreRequest} request */
  async #openEntry(request) {
    const { project } = this;
    const before = project.folder;
    const entry = tidy(JSON.parse(String(request.body)).path ?? ".", before);
    const found = await whenLoaded(() => project.mirror.find(entry));
    project.folder = found?.isFolder === false ? parentOf(entry) : entry;
    const answer = await this.core.ask(request);
    if (answer.status !== 200) {
      project.folder = before;
      return answer;
    }
    project.record = { ...project.record, entry, opened: Date.now() };
    if (project instanceof FolderProject) {
      project.file = jsonOf(answer).project.path;
    }
    return answer;
  }

  /** Each atlas may read files that no input holds, such as an old atlas's pages. @param {any} state */
  async #packAllAtlases({ project }) {
    for (const [index, atlas] of project.atlases.length > 1 ? project.atlases.entries() : []) {
      await this.core.ask({
        method: "GET",
        path: "state",
        query: String(new URLSearchParams({ atlas, index })),
      });
    }
  }

  /**
   * After a failure, the project before is still open.
   * @param {{record: ProjectRecord, files?: Arrival[], entry?: string}} which
   */
  async open({ record, files, entry }) {
    const before = this.project;
    const project = record.handle ? new FolderProject(record, this) : new StoredProject(record, this);
    return this.#alone(record.id, async () => {
      await project.mount(files);
      this.project = project;
      await this.#foreseeSvg();
      const { entry: last } = project.record;
      const isThere = await whenLoaded(() => project.mirror.find(last));
      const create = files?.length === 0;
      const answer = await this.#openEntry(
        post("open", { path: entry ?? (isThere ? last : project.top), create }),
      );
      if (answer.status !== 200) {
        this.project = before;
        const { code, message } = jsonOf(answer).error;
        const names = [...(project.mirror.known(project.top)?.children?.keys() ?? [])];
        throw new Refused(
          code,
          message,
          code === "USAGE" ? names.filter((name) => /\.tps$/i.test(name)).sort() : [],
        );
      }
      if (project instanceof StoredProject && project.record.revision === 0) {
        await this.#packAllAtlases(jsonOf(answer));
        await project.keepNeeded();
      }
      // Where only the time of opening is to be stored, another tab may well come first.
      await this.#store({}).catch((error) => error instanceof Conflict || Promise.reject(error));
      return answer;
    });
  }

  /** @param {{ticket?: string | null, mayWait?: boolean}} how */
  async #store(how) {
    const { project } = this;
    try {
      await project.save(project.mirror.changes(), how);
      project.mirror.settle();
    } catch (error) {
      project.mirror.takeBack();
      await project.catchUp(error instanceof Conflict ? [error.path] : []);
      await this.core.noticeChanges();
      throw error;
    }
  }

  /** @param {CoreRequest} request */
  async #change(request) {
    const { project } = this;
    const ticket = new URLSearchParams(request.query).get("ticket");
    const isExport = request.path === "export";
    const folder = isExport ? tidy(JSON.parse(String(request.body)).folder ?? ".", project.folder) : null;
    if (folder && project instanceof FolderProject && !liesIn(folder, project.top)) {
      const cause = `the browser lets inlay write only inside “${project.record.name}”`;
      throw new Refused("USAGE", `${folder}: ${cause}. Choose a folder there, or open one that holds both`);
    }
    await this.#catchUp(isExport ? await project.findSuspects() : []);
    if (ticket && project.record.tickets.includes(ticket)) {
      return this.#stateFor(request);
    }
    await this.#foreseeSvg(request);
    const answer = await (request.path === "open" ? this.#openEntry(request) : this.core.ask(request));
    if (isExport) {
      await listen();
      const { job } = JSON.parse(String(request.body));
      if (job && job === this.cancelledJob) {
        project.mirror.takeBack();
        throw new Refused("CANCELLED", "the export was cancelled");
      }
    }
    const isWorthStoring =
      project.mirror.changes().length > 0 || (request.path === "open" && answer.status === 200);
    if (isWorthStoring) {
      await this.#store({ ticket, mayWait: !isExport });
    }
    project.mirror.settle();
    return isExport && answer.status === 200 && project instanceof StoredProject
      ? { ...answer, download: await this.#zipExport(request, answer) }
      : answer;
  }

  /** The answer to an edit that has been made already, which may have renamed or removed its atlas. @param {CoreRequest} request */
  async #stateFor({ query }) {
    const answer = await this.core.ask({ method: "GET", path: "state", query });
    return answer.status === 200 ? answer : this.core.ask({ method: "GET", path: "state" });
  }

  /** @param {CoreRequest} request @returns {Promise<Answer>} */
  async ask(request) {
    // A folder that the user names may have been made a moment ago.
    if (request.path === "folder" && this.project instanceof FolderProject) {
      const parts = partsOf(tidy(new URLSearchParams(request.query).get("path") ?? ".", this.project.folder));
      await this.look(parts.map((_, last) => `/${parts.slice(0, last + 1).join("/")}`).slice(1));
    }
    if (!isChange(request)) {
      return this.core.ask(request);
    }
    // An export's questions were about the files as they were, and undo has no history after a change elsewhere.
    const mayRepeat = !["export", "undo", "redo"].includes(request.path);
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.#alone(this.project.record.id, () => this.#change(request));
      } catch (error) {
        if (!(error instanceof Conflict && mayRepeat && attempt < MOST_ATTEMPTS)) {
          throw error;
        }
      }
    }
  }

  /** @param {CoreRequest} request @param {Answer} answer */
  async #zipExport(request, answer) {
    const { folder, mirror, record } = this.project;
    /** @type {string[]} */
    const paths = jsonOf(answer).files.map((/** @type {{path: string}} */ { path }) => tidy(path, folder));
    let top = parentOf(paths[0]);
    while (!paths.every((path) => liesIn(path, top))) {
      top = parentOf(top);
    }
    const files = paths.map((path) => [partsOf(path.slice(top.length)).join("/"), mirror.known(path)?.bytes]);
    const name = String(JSON.parse(String(request.body)).name ?? "").replace(/[-_.@]?\{\w*\}/g, "");
    return {
      name: `${name || record.name}.zip`,
      blob: writeZip(/** @type {[string, Uint8Array][]} */ (files)),
    };
  }

  /** The project with its art, and with the changes that could not be saved. */
  async zipProject() {
    const { project } = this;
    const state = jsonOf(await this.core.ask({ method: "GET", path: "state" }));
    if (!state.project.saved) {
      await this.ask(post("open", { path: project.record.entry, create: true }));
    }
    await this.#packAllAtlases(state);
    for (const path of project.outputFolders()) {
      await whenLoaded(() => {
        const folder = project.mirror.find(path);
        return folder?.isFolder && childrenOf(folder);
      }).catch(() => {});
    }
    const entries = [...project.mirror.walk(project.top)].filter(
      ([path, entry]) =>
        project instanceof StoredProject || project.unsaved.has(path) || project.needs(path, entry),
    );
    /** @type {[string, Uint8Array][]} */
    const files = [];
    /** @type {string[]} */
    const missing = [];
    await inParallel(entries, async ([path, entry]) => {
      try {
        files.push(
          entry.isFolder ? [`${path.slice(1)}/`, new Uint8Array()] : [path.slice(1), await bytesOf(entry)],
        );
      } catch (error) {
        missing.push(`${path.slice(1)}: ${causeOf(error)}`);
      }
    });
    files.sort(([a], [b]) => (a < b ? -1 : 1));
    return { name: `${nameOf(project.top)}-project.zip`, blob: writeZip(files), missing };
  }

  /** @param {boolean} [keepsOwn] which side of a conflict stays */
  saveAgain(keepsOwn) {
    const { project } = this;
    return this.#alone(project.record.id, async () => {
      if (keepsOwn !== undefined && project instanceof FolderProject) {
        await project.settleConflict(keepsOwn);
      }
      await project.catchUp();
      await this.#store({});
      await this.core.noticeChanges();
    });
  }
}
