// Says why something was refused, beside the control that asked for it.
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { sentence } from "./words.js";

const GAP = 6;

/** An expected failure, whose message is fit to show. */
export class Refusal extends Error {
  /** @param {{code: string, message: string, details?: {files?: string[]}}} error */
  constructor(error) {
    super(error.message);
    this.code = error.code;
    this.files = error.details?.files ?? [];
  }
}

/**
 * For what the page itself will not do.
 * @param {string} message the cause and the remedy
 * @returns {never}
 */
export function refuse(message) {
  throw new Refusal({ code: "USAGE", message });
}

/** @type {{control: HTMLElement, note: HTMLElement} | null} */
let shown = null;

function dismiss() {
  shown?.note.remove();
  shown?.control.removeAttribute("aria-invalid");
  shown?.control.removeAttribute("aria-errormessage");
  shown = null;
}

// Every frame, since panels scroll and are filled anew. The note outlasts a control that is replaced.
function follow() {
  if (!shown) {
    return;
  }
  const { control, note } = shown;
  if (control.checkVisibility()) {
    const { right, top, bottom } = control.getBoundingClientRect();
    const [width, height] = [note.offsetWidth, note.offsetHeight];
    const y = bottom + height + 2 * GAP <= innerHeight ? bottom + GAP : top - GAP - height;
    note.style.left = `${Math.max(GAP, Math.min(right, innerWidth - GAP) - width)}px`;
    note.style.top = `${Math.max(GAP, Math.min(y, innerHeight - GAP - height))}px`;
  }
  requestAnimationFrame(() => shown?.note === note && follow());
}

/**
 * Runs what a control does, and shows a refusal beside it until the next click, typing or Escape. If the
 * control has left the screen by then, the refusal goes on to the page's notice.
 * @param {HTMLElement} control
 * @param {() => unknown} action it must return its promise
 * @returns {Promise<boolean>} false if it was refused
 */
export async function attempt(control, action) {
  dismiss();
  try {
    await action();
    return true;
  } catch (error) {
    if (!(error instanceof Refusal) || !control.checkVisibility()) {
      throw error;
    }
    dismiss();
    const properties = { id: "refusal", className: "refusal", role: "alert", popover: "manual" };
    const note = h("div", properties, icon("error"), h("span", {}, sentence(error.message)));
    (control.closest("dialog") ?? document.body).append(note);
    note.showPopover();
    control.ariaInvalid = "true";
    control.setAttribute("aria-errormessage", note.id);
    shown = { control, note };
    follow();
    return false;
  }
}

addEventListener("pointerdown", dismiss, true);
addEventListener("input", dismiss, true);
addEventListener("keydown", (event) => event.key === "Escape" && dismiss(), true);
