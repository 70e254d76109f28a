// Packs the imports of one Vite configuration, and keeps its log and its types in step.
import { resolve } from "node:path";
import { InlayError, misuse } from "../error.js";
import { assetsOf } from "./assets.js";
import { Declarations } from "./declarations.js";
import { Packers } from "./packers.js";
import { pathFrom } from "./paths.js";
import { projectPlaces, recipeFor } from "./recipe.js";

/**
 * @typedef {import("./assets.js").Assets} Assets
 * @typedef {Error & { plugin: string, id: string, loc?: { file: string, line: number, column: number } }} Failure
 * @typedef {{ inputs: string[] } & ({ assets: Assets, failure?: undefined } | { assets?: undefined, failure: Failure })} Outcome
 */

/** @param {import("../index.js").Message} message */
const inWords = ({ file, line, column, text }) =>
  [[file, line, column].filter(Boolean).join(":"), text].filter(Boolean).join(": ");

export class Workshop {
  #packers = new Packers();
  /** What each atlas's last pack had to say. @type {Map<string, string[]>} */
  #said = new Map();

  /** @param {import("vite").ResolvedConfig} config @param {import("./index.js").PluginOptions} options */
  constructor({ root, logger }, { types, ...options }) {
    this.root = resolve(root);
    this.logger = logger;
    this.options = options;
    const warn = (/** @type {string} */ text) => logger.warn(`[inlay] warning: ${text}`);
    const chosen = typeof types === "string" ? types : undefined;
    this.declarations = types === false ? undefined : new Declarations(this.root, chosen, warn);
  }

  /** It never rejects. @param {import("./request.js").Request} request @returns {Promise<Outcome>} */
  async pack(request) {
    const inputs = [request.path, ...projectPlaces(request.path, this.root)];
    try {
      const packer = this.#packers.for(request.id);
      const describe = (/** @type {string} */ file) =>
        packer.describe(pathFrom(this.root, file), { cwd: this.root });
      const { project, run } = await recipeFor(request, this.options, this.root, describe);
      const result = await packer.pack(project, run);
      if (result.atlases.length !== 1) {
        const text = `it gives ${result.atlases.length} atlases, and an import needs one; give the atlas one "input", and name it as ?atlas=NAME`;
        throw misuse(text, pathFrom(this.root, request.path));
      }
      this.#log(request.id, result.messages);
      return { assets: assetsOf(result), inputs: inputs.concat(result.inputs) };
    } catch (error) {
      const failure = this.#failure(/** @type {Error} */ (error), request.path);
      return { failure, inputs: inputs.concat(error instanceof InlayError ? error.inputs : []) };
    }
  }

  /** A message that still holds is not repeated. @param {string} id @param {import("../index.js").Message[]} messages */
  #log(id, messages) {
    const lines = messages.map((message) => `[inlay] ${message.severity}: ${inWords(message)}`);
    const said = new Set(this.#said.get(id));
    this.#said.set(id, lines);
    lines.forEach(
      (line, i) => said.has(line) || this.logger[messages[i].severity === "note" ? "info" : "warn"](line),
    );
  }

  /** As Vite shows errors. The stack of a fault in the art would only be noise. @param {Error} error @param {string} path @returns {Failure} */
  #failure(error, path) {
    if (!(error instanceof InlayError)) {
      return Object.assign(error, { plugin: "inlay", id: path });
    }
    const { file, line, column = 1 } = error.messages.find(({ severity }) => severity === "error") ?? {};
    const id = file ? resolve(this.root, file) : path;
    const message = file ? error.message : `${pathFrom(this.root, path)}?atlas: ${error.message}`;
    const loc = line ? { file: id, line, column } : undefined;
    return Object.assign(new Error(message), { stack: "", plugin: "inlay", id, loc });
  }

  close() {
    return this.#packers.close();
  }
}
