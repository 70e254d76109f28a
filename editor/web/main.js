// Puts the page together.
import { acceptDrops } from "./actions/drop.js";
import { listenForShortcuts } from "./actions/shortcuts.js";
import { followTheme } from "./actions/theme.js";
import { followChecks } from "./model/checks.js";
import { host } from "./model/host.js";
import { runPlayer } from "./model/playback.js";
import { resumePlace } from "./model/place.js";
import { connect } from "./model/session.js";
import { store, watch } from "./model/store.js";
import { rightPanel } from "./panels/right-panel.js";
import { spritesPanel } from "./panels/sprites-panel.js";
import { stagePanel } from "./panels/stage-panel.js";
import { statusBar } from "./panels/status-bar.js";
import { topBar } from "./panels/top-bar.js";
import { welcome } from "./panels/welcome.js";
import { h } from "./widgets/dom.js";
import { splitter } from "./widgets/splitter.js";
import { toast, toasts } from "./widgets/toasts.js";
import { reasonOf } from "./widgets/words.js";

// Actions leave their failures to this one place.
addEventListener("unhandledrejection", (event) => {
  toast("error", reasonOf(event.reason));
  if (event.reason instanceof Error && "code" in event.reason) {
    event.preventDefault();
  }
});

// Leaving a field or the canvas saves what it holds. Only edits that still wait for their turn are worth a question.
addEventListener("beforeunload", (event) => {
  if (document.activeElement instanceof HTMLElement) {
    document.activeElement.blur();
  }
  if (store.online && store.busy > 1) {
    event.preventDefault();
  }
});

followTheme();
document.body.append(toasts);
await connect();
resumePlace();

const [left, right] = [spritesPanel(), rightPanel()];
const workspace = h("div", "workspace", left, splitter(left, 1), stagePanel(), splitter(right, -1), right);
const start = welcome();
document.querySelector(".loading")?.replaceWith(topBar(), start, workspace, statusBar());
watch(["state"], () => {
  workspace.hidden = !store.state.project;
  start.hidden = !workspace.hidden;
});
host.decorate?.();
followChecks();
runPlayer();
acceptDrops();
listenForShortcuts();
