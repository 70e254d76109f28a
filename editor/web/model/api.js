// Requests to the server. Each names the atlas that it is about, since another window may show another.
/** @import {Message, Project} from "./types.js" */
import { Refusal } from "../widgets/refusals.js";
import { host } from "./host.js";
import { store } from "./store.js";
import { inScreenWords } from "./wording.js";

export { Refusal };

// Browsers finish a request after the window closes only if its body is this small.
const KEEPALIVE_LENGTH = 16000;
const MESSAGE_LISTS = ["messages", "notes", "warnings", "findings"];

/** @typedef {Record<string, string>} Address the part of a query that names an atlas */

/**
 * @param {Project | null} [project] by default the one on show
 * @param {number} [index] by default its atlas on show
 * @returns {Address}
 */
export const addressOf = (project = store.state.project, index = project?.atlas ?? 0) =>
  project ? { project: project.path, atlas: project.atlases[index], index: String(index) } : {};

/**
 * A message that names its sprite needs no file before it.
 * @param {{message: string, details?: {messages?: Message[]}}} error
 */
function withoutPlace({ message, details }) {
  const first = details?.messages?.find(({ severity }) => severity === "error");
  const namesSprite =
    first?.sprite && first.message.includes(first.sprite) && message.includes(first.message);
  return namesSprite ? message.slice(message.indexOf(first.message)) : message;
}

/**
 * @param {string} route it may have a query
 * @param {RequestInit} [init]
 * @param {Address} [address]
 */
export async function request(route, init, address = addressOf()) {
  const url = `${route}${route.includes("?") ? "&" : "?"}${new URLSearchParams(address)}`;
  const response = await host.fetch(url, init).catch(() => {
    throw new Refusal({
      code: "OFFLINE",
      message: "inlay did not answer. Start it again with `inlay edit`.",
    });
  });
  if (!response.ok) {
    const answer = await response.json().catch(() => null);
    const error = answer?.error ?? {
      code: "HTTP",
      message: `inlay answered with status ${response.status}.`,
    };
    throw new Refusal({ ...error, message: inScreenWords(withoutPlace(error)) });
  }
  return response;
}

/**
 * An answer's JSON, with its messages in the screen's words.
 * @param {Response} response
 */
export async function contentOf(response) {
  const content = await response.json();
  for (const each of /** @type {Message[]} */ (MESSAGE_LISTS.flatMap((key) => content[key] ?? []))) {
    each.message = inScreenWords(each.message);
  }
  return content;
}

/**
 * @param {string} route
 * @param {Record<string, string>} [query]
 * @param {Address} [address]
 */
export async function get(route, query, address) {
  return contentOf(await request(query ? `${route}?${new URLSearchParams(query)}` : route, {}, address));
}

/**
 * @param {string} route
 * @param {object} [content]
 * @param {Address} [address]
 */
export async function post(route, content = {}, address = undefined) {
  const body = JSON.stringify(content);
  const headers = { "Content-Type": "application/json" };
  const keepalive = body.length < KEEPALIVE_LENGTH;
  return contentOf(await request(route, { method: "POST", headers, body, keepalive }, address));
}

/**
 * @param {unknown} error
 * @returns {error is Refusal}
 */
export const wouldReplace = (error) => error instanceof Refusal && error.code === "EXISTS";
