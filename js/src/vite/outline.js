// The few keys of a project file that decide which atlas an import means. Judging the file is left to inlay.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { usualKey } from "./request.js";

/**
 * @typedef {object} AtlasOutline
 * @property {string} name As `--atlas` takes it.
 * @property {boolean} isNamed Otherwise the name is only inlay's default.
 * @property {boolean} isListed It is one of "atlases".
 * @property {string[]} inputs Whole paths.
 * @property {string[]} formats
 * @property {boolean} keepsLayout
 */

const COMMENT_OR_TOKEN = /\/\/.*|#.*|\/\*[^]*?\*\/|((["'])(?:\\.|.)*?\2|[\w$+.-]+|[{}[\]])/g;

/** @param {Buffer} bytes */
function decodeText(bytes) {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** As in a path, where a backslash that escapes nothing parts folders. @param {string} token */
const unquote = (token) =>
  /^["']/.test(token)
    ? token
        .slice(1, -1)
        .replace(/\\(?:u([\da-f]{4})|(["'])|[\\/])?/gi, (_, unit, quote) =>
          unit ? String.fromCharCode(parseInt(unit, 16)) : (quote ?? "/"),
        )
    : token;

/** Every plain value comes back as text, or null. @param {string} text @returns {any} */
function parse(text) {
  const tokens = Array.from(text.matchAll(COMMENT_OR_TOKEN), (match) => match[1]).filter(Boolean);
  let at = 0;
  /** @returns {any} */
  function next() {
    const token = tokens[at++];
    if (token === undefined || token === "}" || token === "]") {
      throw new SyntaxError("a value is missing");
    }
    if (token !== "{" && token !== "[") {
      return /^null$/i.test(token) ? null : unquote(token);
    }
    const items = [];
    while (tokens[at] !== (token === "{" ? "}" : "]")) {
      items.push(token === "{" ? [usualKey(next()), next()] : next());
    }
    at++;
    return token === "{" ? Object.fromEntries(items) : items;
  }
  return next();
}

/** @param {any} value @returns {string[]} */
export const listOf = (value) => [value ?? []].flat().filter((item) => typeof item === "string");

/** @param {unknown} value */
export const isOn = (value) => /^(true|yes|on|1)$/i.test(String(value));

/**
 * @param {string} file
 * @returns {AtlasOutline[] | undefined} Nothing if the file is not whole.
 */
export function outlineProject(file) {
  try {
    const top = parse(decodeText(readFileSync(file)));
    return [top.atlases?.length === 0 ? {} : (top.atlases ?? {})].flat().map((entry) => {
      const { name, output, input, format, "keep-layout": keepsLayout } = { ...top, ...entry };
      const ownName = name ?? output?.replace(/^.*\/|[-_.]?\{n1?\}|\.(png|json)$/g, "");
      return {
        name: ownName || "atlas",
        isNamed: Boolean(ownName),
        isListed: Boolean(top.atlases),
        inputs: listOf(input).map((path) => resolve(dirname(file), path.replace(/^~(?=\/)/, homedir))),
        formats: listOf(format).flatMap((names) => names.split(/\s*,\s*/)),
        keepsLayout: isOn(keepsLayout),
      };
    });
  } catch {
    return undefined;
  }
}
