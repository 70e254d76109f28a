// Pivots as a project file writes them, and as pixels.
/** @import {Frame, Point, Rule} from "./types.js" */

/** Row by row, from the top-left. */
export const PRESETS = [
  ["TL", "top-left"],
  ["TC", "top-center"],
  ["TR", "top-right"],
  ["CL", "center-left"],
  ["C", "center"],
  ["CR", "center-right"],
  ["BL", "bottom-left"],
  ["BC", "bottom-center"],
  ["BR", "bottom-right"],
].map(([short, name], index) => ({
  short,
  name,
  fractions: /** @type {Point} */ ([(index % 3) / 2, Math.floor(index / 3) / 2]),
}));

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const tidy = (value, decimals = 2) => Number(value.toFixed(decimals));

/**
 * Where a sprite's crosshair stands: in the middle, while it has no pivot.
 * @param {Frame} frame
 * @returns {Point}
 */
export const pivotOf = (frame) => frame.pivot ?? [frame.source[0] / 2, frame.source[1] / 2];

/**
 * @param {Point} pixels
 * @returns {[string, string]}
 */
export const inPixels = ([x, y]) => [`${tidy(x)}px`, `${tidy(y)}px`];

/**
 * @param {Point} pixels
 * @param {Frame} frame
 * @param {number} [decimals]
 * @returns {Point}
 */
export const inFractions = ([x, y], { source }, decimals = 5) => [
  tidy(x / source[0], decimals),
  tidy(y / source[1], decimals),
];

/**
 * One sprite's pivot for another: the same pixel if they have one size, or else the same fractions.
 * @param {Point} pixels
 * @param {Frame} from
 * @param {Frame} to
 */
export function carriedPivot(pixels, from, to) {
  return from.source.every((side, axis) => side === to.source[axis])
    ? inPixels(pixels)
    : inFractions(pixels, from);
}

/**
 * Only the packer can find `feet` and `centroid`; they leave the pivot where it is.
 * @param {NonNullable<Rule["pivot"]>} pivot
 * @param {Frame} frame
 * @returns {Point | undefined}
 */
export function resolvePivot(pivot, frame) {
  const pair = typeof pivot === "string" ? PRESETS.find((preset) => preset.name === pivot)?.fractions : pivot;
  if (!pair) {
    return frame.pivot;
  }
  const [x, y] = pair.map((value, axis) =>
    typeof value === "string" ? parseFloat(value) : value * frame.source[axis],
  );
  return [x, y];
}
