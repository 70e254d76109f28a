// The draggable edge of a side panel.
import { h } from "./dom.js";

const NARROWEST = 240;
const WIDEST = 560;

/**
 * @param {HTMLElement} panel
 * @param {1 | -1} growth 1 if the panel grows to the right
 */
export function splitter(panel, growth) {
  const element = h("div", {
    className: "splitter",
    role: "separator",
    tabIndex: 0,
    ariaLabel: `Width of the ${growth > 0 ? "left" : "right"} panel`,
    ariaOrientation: "vertical",
    ariaValueMin: String(NARROWEST),
    ariaValueMax: String(WIDEST),
  });
  /** @param {number} distance */
  const move = (distance) => {
    const width = Math.max(NARROWEST, Math.min(WIDEST, panel.offsetWidth + distance * growth));
    panel.style.width = `${width}px`;
    element.ariaValueNow = String(width);
  };
  element.onfocus = () => move(0);
  element.onpointerdown = (event) => element.setPointerCapture(event.pointerId);
  element.onpointermove = (event) => {
    if (element.hasPointerCapture(event.pointerId)) {
      move(event.clientX - element.getBoundingClientRect().left);
    }
  };
  element.onkeydown = (event) => move({ ArrowLeft: -16, ArrowRight: 16 }[event.key] ?? 0);
  return element;
}
