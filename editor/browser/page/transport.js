// The routes of docs/editor-routes.md, carried to the worker and back.
/** @import {Answer} from "../types.js" */
import { Refusal } from "../../web/widgets/refusals.js";
import { h } from "../../web/widgets/dom.js";
import { call, link } from "./link.js";
import { forgetAnswered, isNoted, noteAnswer } from "./pending-edits.js";

const LEAST_PAUSE_MS = 700;
/** A large folder is looked through less often, so that it takes this share of the time at most. */
const SHARE_FOR_LOOKING = 0.1;
const DOWNLOAD_KEPT_MS = 60_000;

/** The changes under way that would not be where the project is kept if the tab closed now. */
let exposed = 0;

export const hasWorkUnderWay = () => exposed > 0;

/** @param {{name: string, blob: Blob}} file */
export function offerDownload({ name, blob }) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MS);
}

/** @param {string} url @param {RequestInit} [init] @returns {Promise<Response>} */
export async function fetchFromWorker(url, { method = "GET", body } = {}) {
  const [path, query = ""] = url.split(/\?(.*)/s);
  const ticket = new URLSearchParams(query).get("ticket");
  const weight = Number(
    method === "POST" && path !== "sheet" && (!isNoted(ticket) || link.keeping?.isInPlace),
  );
  exposed += weight;
  try {
    /** @type {Answer} */
    const answer = await call("request", { method, path, query, body });
    noteAnswer(ticket, answer.status === 200);
    if (answer.download) {
      offerDownload(answer.download);
    }
    return new Response(answer.body, { status: answer.status, headers: { "Content-Type": answer.type } });
  } catch (error) {
    if (!(error instanceof Refusal)) {
      throw error;
    }
    // With no worker, the edit waits for the next visit.
    if (error.code !== "OFFLINE") {
      noteAnswer(ticket, false);
    }
    return Response.json({ error: { code: error.code, message: error.message } }, { status: 500 });
  } finally {
    exposed -= weight;
    if (link.keeping?.isSafe) {
      forgetAnswered(link.keeping.id);
    }
  }
}

/** Has the worker look for what other programs and tabs have changed, while the tab can be seen. */
async function keepLooking() {
  let wake = () => {};
  addEventListener("focus", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  for (let took = 0; ;) {
    await new Promise((resume) => {
      wake = () => resume(null);
      setTimeout(wake, Math.max(LEAST_PAUSE_MS, took / SHARE_FOR_LOOKING));
    });
    took = link.keeping && !document.hidden ? await call("look").catch(() => 0) : 0;
  }
}

/** @param {(revision: number | null) => void} hear */
export function followWorker(hear) {
  /** @type {number | null} */
  let told = -1;
  link.listeners.push((revision) => {
    if (revision !== told || revision === Infinity) {
      hear((told = revision));
    }
  });
  keepLooking();
}
