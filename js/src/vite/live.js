// One atlas under the dev server: packed on first need, and again whenever an input changes.
import { setTimeout as pause } from "node:timers/promises";
import { Watcher } from "./watcher.js";

/**
 * @typedef {import("./workshop.js").Outcome} Outcome
 * @typedef {import("./assets.js").Assets} Assets
 */

// The events of one save come closer together than this.
const QUIET_MS = 10;
const LONGEST_WAIT_MS = 1000;
// A fault that is gone this soon was a half-saved file.
const FAULT_GRACE_MS = 200;

/** @param {Outcome} outcome */
const fingerprint = ({ assets, failure }) =>
  failure ? failure.message : JSON.stringify([[...assets.files.keys()], assets.animations]);

export class LiveAtlas {
  /** What pages have been told. @type {Promise<Outcome>} */
  outcome;
  /** The last two good packs, since a page may be half way through loading the older. @type {Assets[]} */
  served = [];
  /** @type {string[]} */
  #goodInputs = [];
  #isStale = false;
  #isBusy = false;
  #isClosed = false;
  #watcher;

  /**
   * @param {import("vite").ViteDevServer} server
   * @param {() => Promise<Outcome>} pack
   * @param {(outcome: Outcome, earlier: Outcome) => void} announce
   */
  constructor(server, pack, announce) {
    this.pack = pack;
    this.announce = announce;
    this.#watcher =
      server.config.server.watch === null ? undefined : new Watcher(server, () => this.#onChange());
    this.outcome = this.#packAndFollow().then((outcome) => this.#serve(outcome));
  }

  async #packAndFollow() {
    const began = Date.now();
    const outcome = await this.pack();
    if (outcome.assets) {
      this.#goodInputs = outcome.inputs;
    }
    if (!this.#isClosed) {
      // A pack that fails may stop before it has read all that matters.
      this.#watcher?.follow(outcome.assets ? outcome.inputs : outcome.inputs.concat(this.#goodInputs), began);
    }
    return outcome;
  }

  /** @param {Outcome} outcome */
  #serve(outcome) {
    if (outcome.assets) {
      this.served = [outcome.assets, ...this.served.slice(0, 1)];
    }
    return outcome;
  }

  async #onChange() {
    this.#isStale = true;
    if (this.#isBusy) {
      return;
    }
    this.#isBusy = true;
    await this.outcome;
    while (this.#isStale && !this.#isClosed) {
      await this.#refresh();
    }
    this.#isBusy = false;
  }

  async #refresh() {
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (this.#isStale && Date.now() < deadline) {
      this.#isStale = false;
      await pause(QUIET_MS);
    }
    if (this.#isClosed) {
      return;
    }
    const outcome = await this.#packAndFollow();
    for (let waited = 0; outcome.failure && !this.#isStale && waited < FAULT_GRACE_MS; waited += QUIET_MS) {
      await pause(QUIET_MS);
    }
    const earlier = await this.outcome;
    if (
      !this.#isClosed &&
      !(outcome.failure && this.#isStale) &&
      fingerprint(outcome) !== fingerprint(earlier)
    ) {
      this.outcome = Promise.resolve(this.#serve(outcome));
      this.announce(outcome, earlier);
    }
  }

  close() {
    this.#isClosed = true;
    this.#watcher?.close();
  }
}
