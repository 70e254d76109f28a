// Reading zips as people make them, and writing them.
/** @import {Arrival} from "../types.js" */
import { unzipSync, zipSync } from "fflate";
import { isClutter, partsOf } from "../names.js";
import { causeOf, Refused } from "./failure.js";

const MOST_BYTES = 1 << 30;
const MOST_FILES = 200_000;
/** A larger file that is no image is a game's sound, film or build. */
const MOST_DATA_BYTES = 32 << 20;
/** The list of names is at the end. */
const MOST_LIST_BYTES = 32 << 20;

/** The upper half of code page 437, which is the format's own. */
const DOS_LETTERS =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
  "└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

/** Windows writes names in the code page of its language. @type {[RegExp, string][]} */
const CODE_PAGES = [
  [/^ja/, "shift_jis"],
  [/^ko/, "euc-kr"],
  [/^zh-(TW|HK|Hant)/, "big5"],
  [/^zh/, "gbk"],
  [/^(ru|uk|be|bg)/, "ibm866"],
];

/**
 * fflate gives a name that is not marked as UTF-8 byte by byte, and does not say which are. One that is marked
 * can be found as UTF-8 in the list.
 * @param {string} name
 * @param {() => string} list
 * @param {string} language
 */
function decodeName(name, list, language) {
  if (/^[ -~]*$|[\u0100-\uffff]/.test(name) || list().includes(name)) {
    return name;
  }
  const bytes = Uint8Array.from(name, (letter) => letter.charCodeAt(0));
  for (const encoding of ["utf-8", CODE_PAGES.find(([start]) => start.test(language))?.[1] ?? "utf-8"]) {
    try {
      return new TextDecoder(encoding, { fatal: true }).decode(bytes);
    } catch {
      // It is in another.
    }
  }
  return [...bytes]
    .map((byte) => (byte < 128 ? String.fromCharCode(byte) : DOS_LETTERS[byte - 128]))
    .join("");
}

/** Fails if the list of files says that one has a password, which fflate would not notice. @param {Uint8Array} zip */
function checkUnlocked(zip) {
  const view = new DataView(zip.buffer, zip.byteOffset, zip.length);
  const hasHeader = (/** @type {number} */ at) =>
    at + 30 <= zip.length && view.getUint32(at, true) === 0x04034b50;
  let at = 0;
  // Folders come first, and are never locked.
  while (hasHeader(at) && !(view.getUint16(at + 6, true) & 1) && view.getUint32(at + 18, true) === 0) {
    at += 30 + view.getUint16(at + 26, true) + view.getUint16(at + 28, true);
  }
  if (hasHeader(at) && view.getUint16(at + 6, true) & 1) {
    throw new Error("it has a password");
  }
}

/**
 * @param {Uint8Array} zip
 * @param {(name: string) => boolean} isImage
 * @param {string} language
 */
function extract(zip, isImage, language) {
  /** @type {string | undefined} */
  let tail;
  const list = () => (tail ??= new TextDecoder().decode(zip.subarray(-MOST_LIST_BYTES)));
  /** By the names in the zip. @type {Map<string, string>} */
  const paths = new Map();
  /** @type {string[]} */
  const skipped = [];
  let total = 0;
  checkUnlocked(zip);
  // The first pass only reads the list, so that nothing is unpacked from a zip that is refused.
  unzipSync(zip, {
    filter({ name, size, originalSize }) {
      const path = decodeName(name, list, language).replaceAll("\\", "/");
      const parts = partsOf(path.replace(/^[a-z]:/i, "")).filter((part) => part !== ".");
      if (parts.includes("..") || path.includes("\0")) {
        skipped.push(path);
      } else if (/[^/]$/.test(path) && parts.length > 0 && !parts.some(isClutter)) {
        const isWanted = isImage(path) || originalSize <= MOST_DATA_BYTES;
        total += isWanted ? Math.max(size, originalSize) : 0;
        if (isWanted) {
          paths.set(name, parts.join("/"));
        }
      }
      return false;
    },
  });
  if (total > MOST_BYTES || paths.size > MOST_FILES) {
    throw new Error("it holds over 1 GiB, or over 200,000 files");
  }
  const contents = unzipSync(zip, { filter: ({ name }) => paths.has(name) });
  const files = [...paths].map(([name, path]) => ({
    name: path,
    body: /** @type {Uint8Array<ArrayBuffer>} */ (contents[name]),
  }));
  return { files, skipped };
}

/**
 * @param {File} file
 * @param {(name: string) => boolean} isImage
 * @param {string} language the user's, as in "ja-JP"
 * @returns {Promise<{files: Arrival[], skipped: string[]}>} the skipped would lie outside its folder
 */
export async function readZip(file, isImage, language) {
  try {
    if (file.size > MOST_BYTES) {
      throw new Error("it is over 1 GiB");
    }
    return extract(new Uint8Array(await file.arrayBuffer()), isImage, language);
  } catch (error) {
    throw new Refused(
      "BAD_INPUT",
      `${file.name}: cannot be read as a zip: ${causeOf(error)}. Unpack it yourself, and drop the folder with the art`,
    );
  }
}

/** @param {[string, Uint8Array][]} files a folder's path ends in a slash */
export function writeZip(files) {
  const isPacked = (/** @type {string} */ path) => /\.(png|jpe?g|webp|gif|aseprite|ase|svgz)$/i.test(path);
  const entries = files.map(([path, bytes]) => [path, [bytes, { level: isPacked(path) ? 0 : 6 }]]);
  const zip = /** @type {Uint8Array<ArrayBuffer>} */ (zipSync(Object.fromEntries(entries)));
  return new Blob([zip], { type: "application/zip" });
}
