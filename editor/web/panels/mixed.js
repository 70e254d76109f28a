// Controls that stand for several sprites, whose values may differ.

/**
 * The value that they all have; null if they differ.
 * @template T
 * @param {T[]} values
 */
export const common = (values) => (values.every((value) => value === values[0]) ? values.at(0) : null);

/**
 * @param {{input: HTMLInputElement, show: (value: number | null | undefined) => void}} field
 * @param {(number | undefined)[]} values
 */
export function showNumbers({ input, show }, values) {
  const value = common(values);
  show(value);
  input.placeholder = value === null ? "Mixed" : "–";
}

/**
 * A mixed switch counts as off, so that a click turns them all on.
 * @param {HTMLInputElement} input
 * @param {boolean[]} values
 */
export function showSwitches(input, values) {
  input.checked = common(values) === true;
  input.indeterminate = common(values) === null;
}
