// A packer remembers one atlas, and holds its pictures in memory. So the atlases that were packed last get one each.
import { createPacker } from "../index.js";

const MOST_PACKERS = 4;

export class Packers {
  /** By atlas, the one used longest ago first. @type {Map<string, ReturnType<typeof createPacker>>} */
  #packers = new Map();

  /** @param {string} id */
  for(id) {
    const isFull = !this.#packers.has(id) && this.#packers.size >= MOST_PACKERS;
    const [owner] = isFull ? this.#packers.keys() : [id];
    const packer = this.#packers.get(owner) ?? createPacker();
    this.#packers.delete(owner);
    this.#packers.set(id, packer);
    return packer;
  }

  async close() {
    const packers = [...this.#packers.values()];
    this.#packers.clear();
    await Promise.all(packers.map((packer) => packer.close()));
  }
}
