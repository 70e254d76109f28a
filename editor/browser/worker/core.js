// The editor's core as WebAssembly, over js/binding/editor.c. Where the browser can suspend WebAssembly, a call
// waits for files and lets messages in. Elsewhere it runs to its end.
/** @import {Functions} from "../../../js/src/runtime/instance.js" */
/** @import {Answer, CoreRequest} from "../types.js" */
/** @import {Project} from "./project.js" */
import { browserPlatform, compile, loadSvg } from "../../../js/src/browser/platform.js";
import { createMemory, Instance, STATUS } from "../../../js/src/runtime/instance.js";
import { nameOf } from "../names.js";
import { diskCalls } from "./disk-calls.js";
import { Refused } from "./failure.js";

const LISTEN_EVERY_MS = 30;

/** Each suspension costs time, and these never need one. */
const NEVER_WAIT = ["read_link", "read_file", "close_file", "editor_note_output", "editor_note_read"];

/** Lets the messages that wait be handled. */
export function listen() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resume) => (port1.onmessage = resume)).then(() => port1.close());
}

/** @param {Answer} answer */
export const jsonOf = (answer) => JSON.parse(new TextDecoder().decode(answer.body));

/** The instance is of no further use. */
export class Crash extends Refused {}

/**
 * @typedef {object} Surroundings
 * @property {Record<string, string>} addresses of the WebAssembly files
 * @property {() => Project} project
 * @property {(job: number, mayYield: boolean) => boolean} shouldStop
 */

/** @param {Instance} instance @param {Surroundings} surroundings @returns {Functions} */
function importsFor(instance, { project, shouldStop }) {
  const { Suspending } = WebAssembly;
  let listened = 0;
  /** @type {Functions} */
  const calls = {
    ...diskCalls(instance, project),
    editor_should_stop(job, mayYield) {
      if (!Suspending || performance.now() - listened < LISTEN_EVERY_MS) {
        return shouldStop(job, mayYield);
      }
      return listen().then(() => {
        listened = performance.now();
        return shouldStop(job, mayYield);
      });
    },
    editor_note_input(path) {
      const input = project().noteInput(instance.text(path));
      return Suspending && input && project().readAhead(input);
    },
    editor_note_output: (path) => project().noteOutput(instance.text(path)),
    editor_note_read: (path) => project().noteRead(instance.text(path)),
  };
  const waiting = Object.entries(calls).map(([name, call]) => [
    name,
    Suspending && !NEVER_WAIT.includes(name) ? new Suspending(call) : call,
  ]);
  return { ...Object.fromEntries(waiting), machine_name: () => 0, process_id: () => 1, hold_interrupts() {} };
}

export class Core {
  /** @param {WebAssembly.Module} module @param {Surroundings} surroundings */
  constructor(module, surroundings) {
    this.addresses = surroundings.addresses;
    const platform = browserPlatform({
      addresses: this.addresses,
      imports: (it) => importsFor(it, surroundings),
    });
    const imports = (/** @type {Instance} */ it) => this.#loadingSvg(platform.imports(it));
    const loadCodecs = () => {
      try {
        return platform.loadCodecs();
      } catch {
        throw new Crash("NO_CODEC", this.#lacking("codecs"));
      }
    };
    this.instance = new Instance(module, createMemory(false), { ...platform, imports, loadCodecs });
  }

  /** @param {Surroundings} surroundings */
  static async start(surroundings) {
    const core = new Core(await compile(surroundings.addresses.inlay), surroundings);
    core.instance.exports._initialize();
    if ((await core.#run("browser_start")) !== 0) {
      throw new Error("out of memory");
    }
    return core;
  }

  /** @param {string} name */
  #lacking(name) {
    return `this needs a part of inlay, and ${nameOf(this.addresses[name])} cannot be loaded. Check the connection, and reload the page`;
  }

  /** Every drawing is measured first. @param {Functions} imports */
  #loadingSvg(imports) {
    const { Suspending } = WebAssembly;
    const measure = async (/** @type {number[]} */ ...values) => {
      try {
        await loadSvg(this.addresses);
      } catch {
        const [error, capacity] = values.slice(-2);
        this.instance.setText(error, capacity, this.#lacking("resvg"));
        return STATUS.NO_CODEC;
      }
      return imports.measure_svg(...values);
    };
    return Suspending ? { ...imports, measure_svg: new Suspending(measure) } : imports;
  }

  /** @param {string} name @param {...number} values */
  async #run(name, ...values) {
    const call = this.instance.exports[name];
    try {
      return await (WebAssembly.promising?.(call) ?? call)(...values);
    } catch (error) {
      const { code, text } = this.instance.explainCrash(error);
      throw error instanceof Crash ? error : new Crash(code, text);
    }
  }

  get revision() {
    return this.instance.exports.browser_revision();
  }

  noticeChanges() {
    return this.#run("browser_notice_changes");
  }

  /** @param {CoreRequest} request @returns {Promise<Answer>} */
  async ask({ method, path, query = "", body = "" }) {
    const { instance } = this;
    const { exports } = instance;
    const addresses = [method, path, query].map((text) => instance.copyIn(text));
    try {
      const content = typeof body === "string" ? new TextEncoder().encode(body) : body;
      const size = content instanceof Blob ? content.size : content.length;
      const most = exports.browser_most_body_bytes(...addresses);
      if (size > most) {
        throw new Refused(
          "TOO_LARGE",
          `it is over ${most >> 20} MiB, which is the most that the editor takes at once`,
        );
      }
      addresses.push(
        instance.copyIn(content instanceof Blob ? new Uint8Array(await content.arrayBuffer()) : content),
      );
      if (addresses.includes(0)) {
        throw new Refused("NO_MEMORY", "out of memory; pack fewer sprites at once");
      }
      const at = await this.#run("browser_answer", ...addresses, size);
      const [status, type] = [instance.word(at), instance.text(instance.word(at + 4))];
      const answer = { status, type, body: instance.parts(at + 8, 1)[0].slice() };
      exports.browser_forget_answer();
      return answer;
    } finally {
      addresses.forEach((address) => exports.free(address));
    }
  }
}
