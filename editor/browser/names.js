// Paths with forward slashes, and which of them no project needs.

/** @param {string} path */
export const partsOf = (path) => path.split("/").filter(Boolean);

/** @param {string} path absolute */
export const parentOf = (path) => path.slice(0, path.lastIndexOf("/")) || "/";

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} folder @param {string} name */
export const childOf = (folder, name) => `${folder === "/" ? "" : folder}/${name}`;

/** @param {string} path @param {string} folder */
export const liesIn = (path, folder) => path === folder || path.startsWith(childOf(folder, ""));

/** An absolute path with no dots as parts. @param {string} path @param {string} [from] */
export function tidy(path, from = "/") {
  const parts = [];
  for (const part of partsOf(path.startsWith("/") ? path : `${from}/${path}`)) {
    if (part === "..") {
      parts.pop();
    } else if (part !== ".") {
      parts.push(part);
    }
  }
  return `/${parts.join("/")}`;
}

/** @param {string} path absolute and tidy, as `from` is @param {string} from */
export function relative(path, from) {
  const [parts, fromParts] = [partsOf(path), partsOf(from)];
  const differs = fromParts.findIndex((part, index) => part !== parts[index]);
  const shared = differs < 0 ? fromParts.length : differs;
  return [...fromParts.slice(shared).fill(".."), ...parts.slice(shared)].join("/") || ".";
}

/** Hidden files, and what tools leave in a game's folder. @param {string} name */
export const isClutter = (name) => name.startsWith(".") || name === "node_modules" || name === "__MACOSX";
