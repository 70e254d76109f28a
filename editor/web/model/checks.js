// What takes long to find out: the files that an export would write, what would stop it, and faults in the art.
/** @import {Message, Preview} from "./types.js" */
import { addressOf, get, Refusal } from "./api.js";
import { store, update, watch } from "./store.js";

// The work would hold up the next edit, so it waits for a pause.
const PAUSE_MS = 600;

/** @param {Preview} outputs */
export const wasInterrupted = ({ bytes, messages }) => bytes === null && messages.length === 0;

export const canCheck = () => store.state.frames.length > 0 && !store.state.stale;
export const isChecking = () => canCheck() && store.checks?.of !== store.state;

/** The last checks, while they are of the atlas on show. */
export function knownChecks() {
  const { checks } = store;
  const isSameAtlas = checks && JSON.stringify(addressOf(checks.of.project)) === JSON.stringify(addressOf());
  return isSameAtlas && canCheck() ? checks : null;
}

/** @returns {Message[]} */
export function allMessages() {
  const checks = knownChecks();
  const later = checks ? [...checks.outputs.messages, ...checks.outputs.warnings, ...checks.findings] : [];
  const keyOf = (/** @type {Message} */ each) => JSON.stringify([each.message, each.file, each.sprite]);
  // Those that the checks only repeated go with their state.
  const known = new Set([...store.state.messages, ...(checks?.of.messages ?? [])].map(keyOf));
  return [...store.state.messages, ...later.filter((each) => !known.has(keyOf(each)))];
}

/** @returns {Promise<Message[] | null>} null if a change interrupted it */
async function fetchFindings() {
  try {
    /** @type {{findings: Message[] | null}} */
    const { findings } = await get("findings");
    return findings?.map((each) => ({ ...each, severity: "warning" })) ?? null;
  } catch (error) {
    if (error instanceof Refusal && error.code === "USAGE") {
      return [{ severity: "warning", message: error.message }];
    }
    throw error;
  }
}

export function followChecks() {
  let timer = 0;
  let isRunning = false;
  const isIdle = () => store.busy === 0 && !store.draft && store.online && !document.hidden;

  async function check() {
    const { state } = store;
    const findings = await fetchFindings();
    const outputs = findings && state === store.state && isIdle() && (await get("outputs"));
    if (outputs && !wasInterrupted(outputs)) {
      update({ checks: { of: state, outputs, findings } });
    }
  }
  async function run() {
    isRunning = true;
    try {
      await check();
    } catch (error) {
      // The status stays at "Checking", and news of a lost server or atlas comes by itself.
      if (!(error instanceof Refusal)) {
        throw error;
      }
    }
    isRunning = false;
    schedule();
  }
  function schedule() {
    clearTimeout(timer);
    if (!isRunning && isChecking() && isIdle()) {
      timer = setTimeout(run, PAUSE_MS);
    }
  }
  document.addEventListener("visibilitychange", schedule);
  watch(["state", "busy", "draft", "online"], schedule);
}
