// Pop-up menus.
/** @import {IconName} from "./icons.js" */
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { attempt } from "./refusals.js";

/** @typedef {{label: string, icon: IconName, detail?: string, checked?: boolean, run: () => unknown}} MenuItem */

/**
 * @param {MenuItem[]} items
 * @param {number} x
 * @param {number} y
 */
export function showMenu(items, x, y) {
  const opener = /** @type {HTMLElement | null} */ (document.activeElement);
  const menu = h("div", { className: "menu", role: "menu", popover: "auto" });
  const close = () => {
    menu.remove();
    opener?.focus();
  };
  const buttons = items.map((item) => {
    const onclick = () => {
      close();
      opener?.matches("button") ? attempt(opener, item.run) : item.run();
    };
    const text = h("span", {}, item.label, item.detail && h("small", {}, item.detail));
    const role =
      item.checked === undefined
        ? { role: "menuitem" }
        : { role: "menuitemradio", ariaChecked: String(item.checked) };
    return h("button", { ...role, tabIndex: -1, onclick }, icon(item.icon), text);
  });
  menu.append(...buttons);
  menu.ontoggle = (event) => event.newState === "closed" && menu.remove();
  menu.onkeydown = (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    event.stopPropagation();
    if (step) {
      buttons.at((buttons.findIndex((each) => each === event.target) + step) % buttons.length)?.focus();
    } else if (event.key === "Tab" || event.key === "Escape") {
      close();
    }
  };
  document.body.append(menu);
  menu.showPopover();
  menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - 8)}px`;
  (buttons.find((each) => each.ariaChecked === "true") ?? buttons[0]).focus();
}

/**
 * @param {HTMLButtonElement} opener
 * @param {() => MenuItem[]} items
 */
export function withMenu(opener, items) {
  opener.ariaHasPopup = "menu";
  opener.onclick = () => {
    const { left, bottom } = opener.getBoundingClientRect();
    showMenu(items(), left, bottom + 4);
  };
  return opener;
}
