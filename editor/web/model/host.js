// What differs between the page's hosts. These are the ways of `inlay edit`. editor/browser/ lays its own over
// them before the page starts.
/** @import {Incoming} from "../actions/import.js" */
/** @import {MenuItem} from "../widgets/menu.js" */
/** @import {Address} from "./api.js" */
/** @import {Page} from "./types.js" */
import { followEvents } from "./events.js";

/**
 * @typedef {object} Host
 * @property {(url: string, init?: RequestInit) => Promise<Response>} fetch
 * @property {(hear: (revision: number | null) => void) => void} follow null when the connection is lost
 * @property {string} whenStopped what to say then
 * @property {() => boolean} hasFolders whether the user can choose among folders on disk
 * @property {(path: string) => string} lastingPath how a path that the user chose goes into the project file
 * @property {() => string | undefined} [dropHint] in place of the usual one
 * @property {(route: string, content: object | undefined, address: Address) => Address} [foresee] is told of an
 * edit before it waits for its turn, and may add to its address
 * @property {(page: Page, query: Record<string, string>) => Promise<ImageBitmap>} [bitmapOf] spares the page
 * the work of painting one
 * @property {() => Promise<void>} [prepare] comes before the first request
 * @property {() => void} [decorate] comes once the page is put together
 * @property {() => HTMLElement[]} [startChoices]
 * @property {() => MenuItem[]} [projectItems]
 * @property {() => Promise<unknown>} [chooseProject]
 * @property {() => Promise<boolean>} [createProject] for files that were dropped with no project open
 * @property {(items: DataTransferItem[], list: () => Promise<Incoming[]>) => Promise<Incoming[] | null>} [takeDrop]
 * gives the files to add to the project, or null if it has dealt with them
 */

/** @type {Host} */
export const host = {
  fetch: (url, init) => fetch(url, init),
  follow: followEvents,
  whenStopped: "inlay has stopped. Edits made until then are saved; run “inlay edit” to go on.",
  hasFolders: () => true,
  lastingPath: (path) => path,
};
