// What an instance needs from a browser, in any worker.
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { forMemory, STATUS } from "../runtime/instance.js";
import { renderSvg, svgImports } from "../runtime/svg.js";

/** Of each file in wasm/, by its name. @typedef {Record<string, string>} Addresses */

/** @param {string} address @param {number} status */
const unloadable = (address, status) =>
  new Error(`${address} cannot be loaded (status ${status}); serve inlay's wasm folder beside its scripts`);

/** Not by streaming, which would need the server to know the media type. @param {string} address */
async function download(address) {
  const response = await fetch(address);
  if (!response.ok) {
    throw unloadable(address, response.status);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** Only a page that is isolated from other origins may hand memory to a worker. */
export const canShare = globalThis.crossOriginIsolated === true;

/** @param {string} address */
export const compile = async (address) => WebAssembly.compile(forMemory(await download(address), canShare));

/** For a call from C, which cannot await. @param {string} address */
function compileNow(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) {
    throw unloadable(address, request.status);
  }
  return new WebAssembly.Module(forMemory(new Uint8Array(request.response), canShare));
}

/** @type {Promise<void> | undefined} */
let svgLoading;
let hasSvg = false;

/** resvg can only be started by awaiting it, so this must come before the work. @param {Addresses} addresses */
export async function loadSvg(addresses) {
  await (svgLoading ??= download(addresses.resvg).then(initWasm)).catch((error) => {
    svgLoading = undefined;
    throw error;
  });
  hasSvg = true;
}

/** @param {string} path */
export const isSvgName = (path) => /\.svgz?$/i.test(path);

const NOT_LOADED = { status: STATUS.NO_CODEC, error: "it is SVG under another name; end its name in .svg" };

/**
 * @param {object} own
 * @param {Addresses} own.addresses
 * @param {(instance: import("../runtime/instance.js").Instance) => import("../runtime/instance.js").Functions} [own.imports]
 * @param {number} [own.coreCount]
 * @param {(start: number) => number} [own.startThread]
 * @returns {import("../runtime/instance.js").Platform}
 */
export function browserPlatform({ addresses, imports, coreCount = 1, startThread = () => -1 }) {
  return {
    imports: (instance) => ({
      is_windows: () => false,
      core_count: () => coreCount,
      variable: () => 0,
      ...svgImports(instance, (request) => (hasSvg ? renderSvg(Resvg, request) : NOT_LOADED)),
      ...imports?.(instance),
    }),
    startThread,
    write: () => 0, // only the command line prints
    loadCodecs: () => compileNow(addresses.codecs),
    fillRandom: (bytes) => void crypto.getRandomValues(bytes),
    steadyMilliseconds: () => performance.timeOrigin + performance.now(),
  };
}
