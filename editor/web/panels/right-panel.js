// The right panel follows the view: the atlas's settings, or the sprite's and animation's data.
import { store, watch } from "../model/store.js";
import { segmented } from "../widgets/controls.js";
import { h } from "../widgets/dom.js";
import { animationPanel } from "./animation-panel.js";
import { figures } from "./figures.js";
import { inspector } from "./inspector.js";
import { selectionSettings } from "./selection-settings.js";
import { settingsForm } from "./settings-form.js";

export function rightPanel() {
  const [form, own] = [settingsForm(), selectionSettings()];
  let scope = "atlas";
  const choices = [
    { value: "atlas", label: "Whole atlas" },
    { value: "selection", label: "Selection", title: "Settings for the selected sprites, or their folder" },
  ];
  const scopes = segmented("Settings for", choices, (value) => {
    scope = value;
    show();
  });
  const [ofSelection, besideSprite] = [h("div"), h("div")];
  const hint = h(
    "p",
    "section muted",
    "Select sprites or a folder, in the list or on the page, to give them settings of their own.",
  );
  const ofAtlas = h(
    "div",
    "column",
    figures(),
    h("div", "scopes", scopes.element),
    h("div", "scroller", form, hint, ofSelection),
  );
  const ofSprite = h("div", "scroller", animationPanel(), inspector(), besideSprite);
  function show() {
    const hasSelection = store.selection.size > 0;
    ofAtlas.hidden = store.view !== "atlas";
    ofSprite.hidden = !ofAtlas.hidden;
    scopes.show(scope);
    form.hidden = scope !== "atlas";
    hint.hidden = !form.hidden || hasSelection;
    const holder =
      store.view === "sprite" ? besideSprite : store.view === "atlas" && form.hidden ? ofSelection : null;
    if (!holder || !hasSelection) {
      own.element.remove();
    } else if (own.element.parentElement !== holder) {
      holder.append(own.element);
      own.show();
    }
  }
  watch(["view", "selection"], show);
  return h("aside", { className: "panel right", ariaLabel: "Settings" }, ofAtlas, ofSprite);
}
