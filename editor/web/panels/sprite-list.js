// The tree of sprites. Only the rows on screen exist.
/** @import {Row} from "../model/tree.js" */
import { takeOutSelection } from "../actions/membership.js";
import { askForNewAnimation } from "../dialogs/animations.js";
import { moveSelection } from "../dialogs/atlases.js";
import { select, toggle } from "../model/selection.js";
import { store, watch } from "../model/store.js";
import { growTree, matching, rowsOf } from "../model/tree.js";
import { enterView } from "../stage/stage.js";
import { h, hasCommandKey } from "../widgets/dom.js";
import { showMenu } from "../widgets/menu.js";
import { ROW_HEIGHT, SpriteRow } from "./sprite-row.js";

const SPARE_ROWS = 4;

export class SpriteList {
  #content = h("div", "tree-content");
  element = h(
    "div",
    { className: "tree", role: "tree", tabIndex: 0, ariaLabel: "Sprites", ariaMultiSelectable: "true" },
    this.#content,
  );
  #tree = growTree([]);
  /** @type {Row[]} */
  #rows = [];
  /** @type {SpriteRow[]} */
  #pool = [];
  /** @type {Set<string>} Keys of folders. A search has its own, so that nothing it finds is hidden. */
  #closed = new Set();
  #closedUnsearched = this.#closed;
  /** @type {Set<string | undefined>} */
  #warned = new Set();
  /** Keys of the row that has the keyboard, and of the one where a range starts. */
  #cursor = "";
  #anchor = "";
  /** The selection that this list made last, which it need not scroll to. */
  #ownSelection = store.selection;
  /** @type {string | null} */
  #ownCurrent = null;
  #height = 0;

  constructor() {
    const { element } = this;
    element.onscroll = () => this.#render();
    element.onclick = (event) => this.#click(event);
    element.ondblclick = (event) => this.#doubleClick(event);
    element.oncontextmenu = (event) => this.#contextMenu(event);
    element.onkeydown = (event) => this.#keyDown(event);
    new ResizeObserver(() => {
      this.#height = element.clientHeight;
      this.#render();
      this.#reveal();
    }).observe(element);

    watch(["search"], () => {
      this.#closed = store.search ? new Set() : this.#closedUnsearched;
      element.scrollTop = 0;
    });
    watch(["state", "search"], () => {
      this.#tree = growTree(matching(store.state.frames, store.search));
      this.#warned = new Set(store.state.messages.map(({ sprite }) => sprite));
      this.#layOut();
    });
    watch(["selection", "current"], () => this.#reveal());
    watch(["search"], () => store.search || this.#reveal(true));
    watch(["selection", "current", "pixels"], () => this.#render());
  }

  get isEmpty() {
    return this.#rows.length === 0;
  }

  /** Closes every folder, or opens them all if none is open. */
  toggleFolders() {
    const anyOpen = [...this.#tree.folders.values()].some(({ key }) => !this.#closed.has(key));
    this.#closed.clear();
    for (const row of anyOpen ? rowsOf(this.#tree, new Set()) : []) {
      if (!row.frame) {
        this.#closed.add(row.key);
      }
    }
    this.#layOut();
  }

  /** Takes the keyboard, on the first sprite. */
  enter() {
    const first = this.#rows.find((row) => row.frame);
    if (first) {
      this.element.focus();
      this.#choose(first);
    }
  }

  #layOut() {
    this.#rows = rowsOf(this.#tree, this.#closed);
    this.#content.style.height = `${this.#rows.length * ROW_HEIGHT}px`;
    this.#render();
  }

  #render() {
    const count = Math.ceil(this.#height / ROW_HEIGHT) + 2 * SPARE_ROWS;
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    while (this.#pool.length < count) {
      this.#pool.push(new SpriteRow(this.#content));
    }
    this.element.removeAttribute("aria-activedescendant");
    // A row keeps its element for as long as it is near the screen, so scrolling redraws only the rows that enter.
    for (let index = first; index < first + this.#pool.length; index++) {
      const [row, slot] = [this.#rows.at(index), this.#pool[index % this.#pool.length]];
      slot.element.hidden = !row;
      if (row) {
        const hasCursor = row.key === this.#cursor;
        slot.show(row, index, {
          open: !this.#closed.has(row.key),
          warned: this.#warned.has(row.key),
          hasCursor,
        });
        if (hasCursor) {
          this.element.setAttribute("aria-activedescendant", slot.element.id);
        }
      }
    }
  }

  /** @param {string} key */
  #indexOf(key) {
    return this.#rows.findIndex((row) => row.key === key);
  }

  /** Follows a selection that was made elsewhere. */
  #reveal(always = false) {
    const { current, selection } = store;
    if (current === null) {
      return;
    }
    if (!always && selection === this.#ownSelection && current === this.#ownCurrent) {
      return;
    }
    if ([...this.#closed].filter((key) => current.startsWith(key) && this.#closed.delete(key)).length > 0) {
      this.#layOut();
    }
    this.#cursor = this.#anchor = current;
    this.#scrollToCursor(2);
  }

  /** @param {number} margin in rows */
  #scrollToCursor(margin) {
    const index = this.#indexOf(this.#cursor);
    if (index >= 0 && this.#height > 0) {
      const [least, most] = [(index + 1 + margin) * ROW_HEIGHT - this.#height, (index - margin) * ROW_HEIGHT];
      this.element.scrollTop = Math.min(most, Math.max(least, this.element.scrollTop));
    }
    this.#render();
  }

  /**
   * @param {Row} row
   * @param {"only" | "range" | "toggle" | "cursor"} [how]
   */
  #choose(row, how = "only") {
    this.#cursor = row.key;
    if (how === "range" && this.#indexOf(this.#anchor) >= 0) {
      const [from, to] = [this.#indexOf(this.#anchor), this.#indexOf(row.key)].sort((a, b) => a - b);
      const whole = (/** @type {Row} */ each) => each.frame || this.#closed.has(each.key);
      select(
        this.#rows
          .slice(from, to + 1)
          .filter(whole)
          .flatMap(({ names }) => names),
        row.names[0],
      );
    } else if (how === "toggle") {
      this.#anchor = row.key;
      toggle(row.names);
    } else if (how !== "cursor") {
      this.#anchor = row.key;
      select(row.names, row.names[0]);
    }
    this.#ownSelection = store.selection;
    this.#ownCurrent = store.current;
    this.#scrollToCursor(0);
  }

  /** @param {Row} row a folder opens or closes; a sprite goes to the sprite view */
  #activate(row) {
    if (row.frame) {
      enterView("sprite");
      return;
    }
    if (!this.#closed.delete(row.key)) {
      this.#closed.add(row.key);
    }
    this.#layOut();
  }

  /** @param {MouseEvent} event */
  #rowAt(event) {
    const slot = this.#pool.find(({ element }) => event.composedPath().includes(element));
    return { row: slot?.row, onArrow: slot !== undefined && event.composedPath().includes(slot.arrow) };
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const { row, onArrow } = this.#rowAt(event);
    if (!row) {
      select([]);
    } else if (onArrow) {
      this.#activate(row);
    } else {
      this.#choose(row, event.shiftKey ? "range" : hasCommandKey(event) ? "toggle" : "only");
    }
  }

  /** @param {MouseEvent} event */
  #doubleClick(event) {
    const { row, onArrow } = this.#rowAt(event);
    if (row && !onArrow) {
      this.#activate(row);
    }
  }

  /** @param {MouseEvent} event */
  #contextMenu(event) {
    const { row } = this.#rowAt(event);
    if (row && !row.names.every((name) => store.selection.has(name))) {
      this.#choose(row);
    }
    if (store.selection.size > 0) {
      event.preventDefault();
      showMenu(
        [
          { label: "Edit the sprite", icon: "sprite", run: () => enterView("sprite") },
          { label: "Make an animation…", icon: "animation", run: askForNewAnimation },
          {
            label: "Copy the name",
            icon: "copy",
            run: () => navigator.clipboard.writeText([...store.selection].join("\n")),
          },
          { label: "Move to another atlas…", icon: "atlas", run: moveSelection },
          { label: "Take out of the atlas", icon: "remove", run: takeOutSelection },
        ],
        event.clientX + 2,
        event.clientY + 2,
      );
    }
  }

  /**
   * The row that a key moves to.
   * @param {string} key
   * @param {number} at
   */
  #destination(key, at) {
    const page = Math.floor(this.#height / ROW_HEIGHT) - 1;
    const parent = () =>
      this.#rows.findLastIndex((row, index) => index < at && row.depth < this.#rows[at].depth);
    const moves = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      PageUp: at - page,
      PageDown: at + page,
      Home: 0,
      End: Infinity,
    };
    const index =
      key === "ArrowLeft" && parent() >= 0 ? parent() : moves[/** @type {keyof typeof moves} */ (key)];
    return index === undefined ? undefined : this.#rows[Math.max(0, Math.min(this.#rows.length - 1, index))];
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    const at = this.#indexOf(this.#cursor);
    const row = at >= 0 ? this.#rows[at] : undefined;
    const folding =
      row && !row.frame && event.key === (this.#closed.has(row.key) ? "ArrowRight" : "ArrowLeft");
    const next = this.#destination(event.key, at);
    if (row && (folding || event.key === "Enter")) {
      this.#activate(row);
    } else if (row && event.key === " " && (hasCommandKey(event) || store.view !== "animation")) {
      this.#choose(row, "toggle");
    } else if (next) {
      this.#choose(next, event.shiftKey ? "range" : hasCommandKey(event) ? "cursor" : "only");
    } else {
      return;
    }
    event.preventDefault();
  }
}
