// Keeps the file of types that gives each import its own sprite and animation names.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { pathFrom } from "./paths.js";

/**
 * @typedef {{ sprites: string[], animations: string[], isPhaser: boolean }} Names
 * @typedef {Names & { specifier: string, importers: string[] }} Entry
 */

const USUAL_NAME = "inlay-atlases.d.ts";
const MARK = "// Written by inlay's Vite plug-in";
const HEADER = `${MARK}, which keeps it up to date. Commit it, so that tsc works before Vite has run.
/* eslint-disable */
`;
const ENTRY =
  /^\/\/ (\[".*\])\n[^]*?type SpriteName =\n([^]*?);\n {2}export type AnimationName =\n([^]*?);\n([^]*?)^\}/gm;

/** JSON leaves two characters as they are that would end a comment. @param {unknown} value */
const literal = (value) =>
  JSON.stringify(value).replace(/[\u2028\u2029]/g, (end) => `\\u${end.charCodeAt(0).toString(16)}`);

/** @param {string[]} names */
const union = (names) => names.map((name) => `    | ${literal(name)}`).join("\n") || "    never";

/** @param {string} text @returns {string[]} */
const namesIn = (text) => Array.from(text.matchAll(/^ {4}\| (".*")$/gm), (match) => JSON.parse(match[1]));

/** TypeScript takes a relative name only as a pattern. Its opening dot makes it beat that of inlay/client. @param {string} specifier */
const patternFor = (specifier) => specifier.replace(/^\.(?=\.?[/?]|\?)/, ".*");

/** @param {Entry} entry */
function declare({ specifier, importers, sprites, animations, isPhaser }) {
  const animationsUrl = `animationsUrl: ${isPhaser ? "string" : "undefined"}`;
  return `
// ${literal([specifier, ...importers])}
// prettier-ignore
declare module ${literal(patternFor(specifier))} {
  export type SpriteName =
${union(sprites)};
  export type AnimationName =
${union(animations)};
  export const sprites: { readonly [Name in SpriteName]: Name };
  export const animations: { readonly [Name in AnimationName]: Name };
  export const key: string;
  export const path: string;
  export const pages: string[];
  export const dataUrls: string[];
  export const ${animationsUrl};
  export const scales: { scale: number; url: string; pages: string[]; dataUrls: string[]; ${animationsUrl} }[];
  const url: string;
  export default url;
}
`;
}

/** @param {string} text @returns {Entry[]} */
function entriesIn(text) {
  return [...text.matchAll(ENTRY)].flatMap(([, comment, sprites, animations, rest]) => {
    try {
      const [specifier, ...importers] = JSON.parse(comment).map(String);
      const isPhaser = rest.includes("animationsUrl: string");
      return [{ specifier, importers, sprites: namesIn(sprites), animations: namesIn(animations), isPhaser }];
    } catch {
      return []; // A merge has damaged it, and it comes back when its import is next loaded.
    }
  });
}

/** One for each specifier, which is all that TypeScript can tell apart. @param {Entry[]} entries */
function merged(entries) {
  // Of two patterns that fit, TypeScript takes the first, and the longer one is the better.
  const specifiers = [...new Set(entries.map(({ specifier }) => specifier))].sort();
  return specifiers
    .sort((a, b) => b.length - a.length)
    .map((specifier) => {
      const same = entries.filter((entry) => entry.specifier === specifier);
      const all = (/** @type {"importers" | "sprites" | "animations"} */ key) =>
        [...new Set(same.flatMap((entry) => entry[key]))].sort();
      const isPhaser = same.some((entry) => entry.isPhaser);
      return {
        specifier,
        importers: all("importers"),
        sprites: all("sprites"),
        animations: all("animations"),
        isPhaser,
      };
    });
}

/** @param {string} file */
const textOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").replaceAll("\r\n", "\n") : "");

export class Declarations {
  /** @type {Map<string, { specifier: string, importer: string, id: string }>} */
  #imports = new Map();
  /** By module id. @type {Map<string, Names>} */
  #names = new Map();
  #complaint = "";

  /**
   * @param {string} root
   * @param {string | undefined} chosen The file that the options name.
   * @param {(text: string) => void} warn
   */
  constructor(root, chosen, warn) {
    this.root = root;
    this.isWanted =
      Boolean(chosen) || ["ts", "js"].some((kind) => existsSync(join(root, `${kind}config.json`)));
    this.file = resolve(root, chosen ?? join(existsSync(join(root, "src")) ? "src" : ".", USUAL_NAME));
    this.warn = warn;
  }

  /** @param {string} file The importing one. @param {string} specifier As it is written there. @param {string} id */
  noteImport(file, specifier, id) {
    // A pattern has room for one star.
    if (!specifier.includes("*")) {
      const importer = pathFrom(this.root, file);
      this.isWanted ||= /\.[cm]?tsx?$/.test(file);
      this.#imports.set(JSON.stringify([importer, specifier]), { specifier, importer, id });
      this.#update();
    }
  }

  /** @param {string} id @param {import("./assets.js").Assets} assets */
  noteAtlas(id, { sprites, animations, scales }) {
    const names = { sprites, animations, isPhaser: Boolean(scales[0].animations) };
    // Most saves change no name, and the page is waiting.
    if (JSON.stringify(names) !== JSON.stringify(this.#names.get(id))) {
      this.#names.set(id, names);
      this.#update();
    }
  }

  /**
   * A dev server learns of an import only when a page needs it, so an earlier entry stays while its import does.
   * @param {Entry[]} earlier
   */
  #entries(earlier) {
    /** @type {Entry[]} */
    const packed = [...this.#imports.values()].flatMap(({ specifier, importer, id }) => {
      const names = this.#names.get(id);
      return names ? [{ ...names, specifier, importers: [importer] }] : [];
    });
    /** @param {string} importer @param {string} specifier */
    const target = (importer, specifier) =>
      specifier[0] === "." ? join(importer, "..", specifier) : specifier;
    const fresh = new Set(
      packed.map(({ specifier, importers }) => specifier + target(importers[0], specifier)),
    );
    return [...packed, ...earlier].flatMap((entry) => {
      const { specifier } = entry;
      const importers = entry.importers.filter((file) =>
        textOf(resolve(this.root, file)).includes(specifier),
      );
      const isReplaced =
        !packed.includes(entry) && importers.every((file) => fresh.has(specifier + target(file, specifier)));
      return importers.length
        ? [{ ...entry, importers, ...(isReplaced && { sprites: [], animations: [], isPhaser: false }) }]
        : [];
    });
  }

  #update() {
    if (!this.isWanted || this.#names.size === 0) {
      return;
    }
    try {
      const old = textOf(this.file);
      if (old.trim() && !old.includes(MARK)) {
        throw new Error("inlay did not write this file");
      }
      const entries = merged(this.#entries(entriesIn(old)));
      const text = HEADER + entries.map(declare).join("");
      if (text !== old && (old || entries.length)) {
        mkdirSync(dirname(this.file), { recursive: true });
        writeFileSync(this.file, text);
      }
    } catch (error) {
      const complaint =
        `${pathFrom(this.root, this.file)}: the names' types are not stored: ${/** @type {Error} */ (error).message}; ` +
        `choose another file, as inlay({ types: "src/atlases.d.ts" })`;
      if (complaint !== this.#complaint) {
        this.warn((this.#complaint = complaint));
      }
    }
  }
}
