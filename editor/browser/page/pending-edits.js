// Edits that have not been stored yet. Each is noted as it is made, in the one storage that a closing tab can
// still write, and made when its project next opens. The worker knows by its ticket whether it has been.
/** @import {Address} from "../../web/model/api.js" */
/** @import {CoreRequest} from "../types.js" */
import { randomId, SITE } from "./site.js";

/** @typedef {{ticket: string, request: CoreRequest}} PendingEdit */

const TAB = randomId();
let count = 0;

/** @param {string} id a project's */
const startOf = (id) => `inlay ${SITE} edit ${id} `;

/** This tab's, by ticket. @type {Map<string, {key: string, isAnswered: boolean}>} */
const own = new Map();

/**
 * @param {string} id
 * @param {string} path
 * @param {object | undefined} content
 * @param {Address} address
 * @returns {Address} with the ticket
 */
export function noteEdit(id, path, content, address) {
  const ticket = `${Date.now()}-${String(++count).padStart(9, "0")}-${TAB}`;
  const whole = { ...address, ticket };
  const request = {
    method: "POST",
    path,
    query: String(new URLSearchParams(whole)),
    body: JSON.stringify(content),
  };
  try {
    localStorage.setItem(startOf(id) + ticket, JSON.stringify(request));
    own.set(ticket, { key: startOf(id) + ticket, isAnswered: false });
  } catch {
    // Then the tab asks before it closes.
  }
  return whole;
}

/** @param {string | null} ticket */
export const isNoted = (ticket) => own.has(ticket ?? "");

/**
 * @param {string | null} ticket
 * @param {boolean} wasMade a refused edit is never repeated
 */
export function noteAnswer(ticket, wasMade) {
  const edit = own.get(ticket ?? "");
  if (edit) {
    edit.isAnswered = true;
  }
  if (edit && !wasMade) {
    localStorage.removeItem(edit.key);
    own.delete(ticket ?? "");
  }
}

/** For when all that the worker has answered is stored. @param {string} id */
export function forgetAnswered(id) {
  for (const [ticket, { key, isAnswered }] of own) {
    if (isAnswered && key.startsWith(startOf(id))) {
      localStorage.removeItem(key);
      own.delete(ticket);
    }
  }
}

/** @param {string} id */
const keysOf = (id) => Object.keys(localStorage).filter((key) => key.startsWith(startOf(id)));

/**
 * In the order in which they were made, without those that this tab has yet to send.
 * @param {string} id
 * @returns {PendingEdit[]}
 */
export function takeOverEdits(id) {
  return keysOf(id)
    .sort()
    .flatMap((key) => {
      const [ticket, text] = [key.slice(startOf(id).length), localStorage.getItem(key)];
      if (!text || own.get(ticket)?.isAnswered === false) {
        return [];
      }
      own.set(ticket, { key, isAnswered: false });
      return [{ ticket, request: JSON.parse(text) }];
    });
}

/** @param {string} id */
export const forgetEdits = (id) => keysOf(id).forEach((key) => localStorage.removeItem(key));
