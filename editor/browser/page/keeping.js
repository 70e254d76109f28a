// Says where the work is kept, and what to do when it cannot be saved there.
/** @import {Keeping} from "../types.js" */
import { inTurn, refresh } from "../../web/model/session.js";
import { update } from "../../web/model/store.js";
import { button } from "../../web/widgets/controls.js";
import { plainList, showDialog } from "../../web/widgets/dialog.js";
import { fill, h, whenChanged } from "../../web/widgets/dom.js";
import { icon } from "../../web/widgets/icons.js";
import { refuse } from "../../web/widgets/refusals.js";
import { toast } from "../../web/widgets/toasts.js";
import { byteSize, counted } from "../../web/widgets/words.js";
import { call, link } from "./link.js";
import { forgetAnswered } from "./pending-edits.js";
import { askToWrite } from "./projects.js";
import { offerDownload } from "./transport.js";

export async function downloadProject() {
  /** @type {{name: string, blob: Blob, missing: string[]}} */
  const zip = await inTurn(() => call("zipProject"));
  offerDownload(zip);
  const summary = `${zip.name} (${byteSize(zip.blob.size)}) is among your downloads.`;
  if (zip.missing.length === 0) {
    toast("check", summary);
  } else {
    const title = `Downloaded, without ${counted(zip.missing.length, "file")}`;
    showDialog({
      title,
      intro: `${summary} These could not be read:`,
      content: [plainList(zip.missing)],
      decline: "Close",
    });
  }
}

/** @param {boolean} [keepsOwn] */
async function saveAgain(keepsOwn) {
  const before = JSON.stringify(link.keeping?.trouble);
  await inTurn(() => call("saveAgain", { keepsOwn }));
  await refresh();
  if (link.keeping?.isSafe) {
    forgetAnswered(link.keeping.id);
  }
  if (JSON.stringify(link.keeping?.trouble) === before && link.keeping?.trouble) {
    refuse("It still cannot be saved.");
  }
}

/** @param {Keeping} keeping @returns {[string, ...HTMLElement[]]} */
function explain({ name, isInPlace, trouble, hasUnsaved, isSafe }) {
  const meanwhile = !hasUnsaved
    ? ""
    : isSafe
      ? " Your edits wait in this browser."
      : " Download the project before you close this tab.";
  const again = button("Try again", () => saveAgain());
  switch (`${isInPlace ? "folder" : "browser"} ${trouble?.kind}`) {
    case "folder permission":
      return [
        `The browser does not let inlay save in the folder “${name}”.${meanwhile}`,
        button("Allow saving", () => askToWrite().then(() => saveAgain()), { kind: "primary" }),
      ];
    case "folder full":
      return [
        `The disk is full, so the folder “${name}” lacks your last changes. Make room.${meanwhile}`,
        again,
      ];
    case "folder gone":
      return [`The folder “${name}” has been moved or removed. Put it back.${meanwhile}`, again];
    case "folder conflict":
      return [
        `${trouble?.detail} was changed elsewhere while your edits waited to be saved. Only one of the two can stay.`,
        button("Keep my edits", () => saveAgain(true)),
        button("Keep the file on disk", () => saveAgain(false)),
      ];
    case "browser full":
      return [
        `The browser’s storage is full, so your last changes are not saved. Make room on the disk, or delete a project in another tab.${meanwhile}`,
        again,
      ];
    case "browser gone":
      return [
        "This project has been deleted from the browser’s storage, and is now only in this tab.",
        button("Store it again", () => saveAgain()),
      ];
    case "browser conflict":
      return [
        "Another tab changed this project while your edits could not be saved. Download it, or reload to lay your edits over the other tab’s.",
      ];
    default:
      return [`Your last changes could not be saved (${trouble?.detail}).${meanwhile}`, again];
  }
}

export function showKeeping() {
  const banner = h("div", { className: "banner keeping", role: "alert", hidden: true });
  const place = h("span", "place");
  document.querySelector(".top-bar")?.after(banner);
  document.querySelector(".status-bar")?.append(place);
  const rebuild = whenChanged();
  const show = () => {
    const { keeping } = link;
    rebuild(keeping, () => {
      if (!keeping) {
        return;
      }
      const { isInPlace, name, trouble, hasUnsaved, isSafe } = keeping;
      const where = !isSafe
        ? "Only in this tab"
        : isInPlace && !hasUnsaved
          ? `In the folder “${name}”`
          : "In this browser";
      fill(
        place,
        icon(isInPlace ? "folder" : "atlas"),
        h("span", {}, where),
        !isInPlace &&
          button("Download", downloadProject, { kind: "link", title: "The project and its art, as a zip" }),
      );
      const [text, ...actions] = trouble ? explain(keeping) : [""];
      fill(
        banner,
        icon("warning"),
        h("span", "spacer", text),
        ...actions,
        button("Download the project", downloadProject),
      );
      banner.hidden = !trouble;
      update({ unsaved: hasUnsaved });
    });
  };
  link.listeners.push(show);
  show();
}
