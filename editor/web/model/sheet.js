// How one picture is being cut, until that is saved. The server finds the cells, as packing would.
/** @import {Address} from "./api.js" */
/** @import {Message, Point, Rect} from "./types.js" */
import { refuse } from "../widgets/refusals.js";
import { reasonOf } from "../widgets/words.js";
import { post } from "./api.js";

/** @typedef {"whole" | "grid" | "islands" | "regions"} Method */
/** @typedef {{name: string, area: Rect}} Region */

/**
 * The answer of the route `sheet`.
 * @typedef {object} Sheet
 * @property {string} name
 * @property {Point} size
 * @property {number} step
 * @property {Point | null} grid
 * @property {Point | null} gridCount
 * @property {Point} gridMargin
 * @property {Point} gridSpacing
 * @property {boolean} islands
 * @property {number} islandGap
 * @property {string | null} colorKey
 * @property {boolean} findAnimations
 * @property {Region[]} regions
 * @property {Region[]} cells
 * @property {Message[]} messages
 */

const USUAL_CELLS = [64, 48, 32, 24, 16, 8];

/** @type {[string, string][]} The cutter's own labels are shorter than those of the settings. */
const LABELS = [
  ["“Grid”", "“Cell size”"],
  ["“Grid count”", "“Cells”"],
  ["“Grid margin”", "“Margin”"],
  ["“Grid spacing”", "“Spacing”"],
  ["“Island gap”", "“Gap”"],
];

/** @param {string} text */
export const inCutterWords = (text) => LABELS.reduce((all, [from, to]) => all.replaceAll(from, to), text);

/**
 * A strip of squares, or else a usual size that divides the picture.
 * @param {Point} size
 * @returns {Point}
 */
function guessCell([w, h]) {
  const [short, long] = [Math.min(w, h), Math.max(w, h)];
  const divides = (/** @type {number} */ side) => w % side === 0 && h % side === 0 && short >= 4 * side;
  const side = long >= 3 * short && long % short === 0 ? short : USUAL_CELLS.find(divides);
  return side ? [side, side] : [Math.min(w, 32), Math.min(h, 32)];
}

/**
 * @param {Sheet} sheet
 * @returns {Method}
 */
function methodOf({ regions, grid, gridCount, islands, colorKey }) {
  if (regions.length > 0) {
    return "regions";
  }
  return grid || gridCount ? "grid" : islands ? "islands" : colorKey ? "whole" : "grid";
}

/** @param {Point | null} size */
const sizeValue = (size) => size && (size[0] === size[1] ? size[0] : size.join("x"));

export class SheetDraft {
  /** Called after each change, and each answer. */
  onChange = () => {};
  /** @type {Region | null} */
  chosen = null;
  /** @type {Region[]} The last cells that a grid or islands gave. */
  found = [];
  /** A colour key is being picked from the picture. */
  picking = false;
  /** @type {Map<Region, string>} The names that were saved. */
  #savedNames;
  #asked = "";
  #waiting = false;

  /**
   * @param {string} file
   * @param {Sheet} sheet
   * @param {Address} address
   */
  constructor(file, sheet, address) {
    this.file = file;
    this.address = address;
    this.name = sheet.name;
    this.size = sheet.size;
    this.method = methodOf(sheet);
    /** A grid has a cell size, a count, or both. */
    this.grid = sheet.grid ?? (sheet.gridCount ? null : guessCell(sheet.size));
    this.count = sheet.gridCount;
    this.margin = sheet.gridMargin;
    this.spacing = sheet.gridSpacing;
    this.gap = sheet.islandGap;
    this.colorKey = sheet.colorKey;
    this.animates = sheet.findAnimations;
    this.regions = sheet.regions;
    this.#savedNames = new Map(sheet.regions.map((region) => [region, region.name]));
    this.cells = sheet.cells;
    this.messages = sheet.messages;
  }

  /** The keys of its rule. */
  get rule() {
    const [isGrid, isIslands] = [this.method === "grid", this.method === "islands"];
    const hasRegions = this.method === "regions" && this.regions.length > 0;
    return {
      grid: isGrid ? sizeValue(this.grid) : null,
      "grid-count": isGrid ? sizeValue(this.count) : null,
      "grid-margin": isGrid ? sizeValue(this.margin) : null,
      "grid-spacing": isGrid ? sizeValue(this.spacing) : null,
      islands: isIslands || null,
      "island-gap": isIslands ? this.gap : null,
      "color-key": this.colorKey,
      regions: hasRegions ? Object.fromEntries(this.regions.map(({ name, area }) => [name, area])) : null,
      "find-animations": this.animates,
    };
  }

  /** New names by the old, so that what the project says of those sprites can follow them. */
  get renamed() {
    const pairs = this.regions.map((region) => [this.#savedNames.get(region) ?? region.name, region.name]);
    return Object.fromEntries(pairs.filter(([old, fresh]) => this.method === "regions" && old !== fresh));
  }

  /** Whether the cells are those of the values on show. */
  get isCurrent() {
    return !this.#waiting;
  }

  /** @param {Partial<SheetDraft>} [values] */
  change(values = {}) {
    Object.assign(this, values);
    void this.#findCells();
    this.onChange();
  }

  // One request at a time; values that change meanwhile are asked about next.
  async #findCells() {
    if (this.#waiting) {
      return;
    }
    this.#waiting = true;
    for (let set = this.rule; JSON.stringify(set) !== this.#asked; set = this.rule) {
      const { method } = this;
      this.#asked = JSON.stringify(set);
      try {
        ({ cells: this.cells, messages: this.messages } = await post(
          "sheet",
          { file: this.file, set },
          this.address,
        ));
      } catch (error) {
        Object.assign(this, { cells: [], messages: [{ severity: "error", message: reasonOf(error) }] });
      }
      this.found = method === "grid" || method === "islands" ? this.cells : this.found;
      this.onChange();
    }
    this.#waiting = false;
    this.onChange();
  }

  /**
   * Refuses a colour that the project could not hold, before it replaces the old one.
   * @param {string} text
   */
  async setColorKey(text) {
    const colorKey = text || null;
    await post("sheet", { file: this.file, set: { "color-key": colorKey } }, this.address);
    this.change({ colorKey, picking: false });
  }

  /** @param {Rect[]} areas */
  addRegions(areas) {
    const taken = new Set(this.regions.map(({ name }) => name));
    let number = 0;
    const added = areas.map((area) => {
      do {
        number++;
      } while (taken.has(`sprite${number}`));
      return { name: `sprite${number}`, area };
    });
    this.change({ regions: [...this.regions, ...added], chosen: added[0] });
  }

  /** @param {Region} region */
  removeRegion(region) {
    const index = this.regions.indexOf(region);
    const regions = this.regions.toSpliced(index, 1);
    this.change({ regions, chosen: regions[Math.min(index, regions.length - 1)] ?? null });
  }

  /**
   * @param {Region} region
   * @param {string} name
   */
  renameRegion(region, name) {
    if (/[\\\p{Cc}]|(^|\/)[. ]*(\/|$)/u.test(name)) {
      refuse("Give it a name such as “door” or “doors/open”, with no backslash.");
    }
    if (this.regions.some((other) => other !== region && other.name === name)) {
      refuse(`Another rectangle is called “${name}”. Choose a different name.`);
    }
    region.name = name;
    this.change();
  }

  /**
   * @param {Region} region
   * @param {Rect} area
   */
  placeRegion(region, area) {
    const [w, h] = this.size;
    if (area[0] + area[2] > w || area[1] + area[3] > h) {
      refuse(`It would reach past the picture, which is ${w} × ${h}. Use a smaller number.`);
    }
    region.area = area;
    this.change();
  }
}
