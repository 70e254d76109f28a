// What the settings come to: size, occupancy, GPU memory and file size.
/** @import {Page} from "../model/types.js" */
import { canCheck, isChecking, knownChecks } from "../model/checks.js";
import { store, watch } from "../model/store.js";
import { h } from "../widgets/dom.js";
import { byteSize, counted, dimensions, lastPart } from "../widgets/words.js";

const MOST_LISTED = 20;

/** @param {string} label */
function figure(label) {
  const [term, value] = [h("dt", {}, label), h("dd")];
  return { element: h("div", {}, term, value), term, value };
}

/** @param {Page} page */
const pagesLike = ({ scale, companion }) =>
  store.state.pages.filter((each) => each.scale === scale && each.companion === companion);

/** @param {ReturnType<typeof figure>} files */
function showFileSize({ term, value }) {
  const outputs = knownChecks()?.outputs;
  const hasVariants = store.state.pages.some((page) => page.companion || page.scale !== 1);
  term.textContent = hasVariants ? "File size, all variants" : "File size";
  value.ariaBusy = String(isChecking());
  value.textContent = outputs?.bytes ? byteSize(outputs.bytes) : canCheck() && !outputs ? "…" : "–";
  const listed = outputs?.files.slice(0, MOST_LISTED) ?? [];
  value.title = listed.map(({ path, bytes }) => `${lastPart(path)}: ${byteSize(bytes)}`).join("\n");
}

/**
 * The figures of one page among several.
 * @param {Page} page
 */
function describePage(page) {
  const pages = pagesLike(page);
  const index = pages.indexOf(page);
  const isFullScale = page.scale === 1;
  const sprites = store.state.frames.filter((frame) => frame.page === index).length;
  const file = knownChecks()?.outputs.files.find(({ path }) => lastPart(path) === page.image);
  const facts = [
    dimensions([page.w, page.h]),
    isFullScale && counted(sprites, "sprite"),
    file && byteSize(file.bytes),
  ];
  return `Page ${index + 1} of ${pages.length}: ${facts.filter(Boolean).join(", ")}`;
}

export function figures() {
  const [size, occupancy, memory, files] = ["Size", "Occupancy", "GPU memory", "File size"].map(figure);
  const title = h("h2");
  const filled = h("span");
  const merged = h("span", "muted");
  const ofPage = h("p", "muted");
  occupancy.value.after(h("dd", { className: "meter", ariaHidden: "true" }, filled));
  watch(["state", "checks", "page"], () => {
    const { pages, frames } = store.state;
    const page = frames.length > 0 ? pages.at(store.page) : undefined;
    const count = page ? pagesLike(page).length : 0;
    const summary = page?.summary ?? { merged: 0, occupancy: 0, gpuBytes: 0 };
    title.textContent = count > 1 ? "Whole atlas" : "Atlas";
    size.value.textContent = count > 1 ? counted(count, "page") : page ? dimensions([page.w, page.h]) : "–";
    occupancy.value.textContent = page ? `${(summary.occupancy * 100).toFixed(1)}%` : "–";
    filled.style.width = `${summary.occupancy * 100}%`;
    memory.value.textContent = page ? byteSize(summary.gpuBytes) : "–";
    merged.textContent = summary.merged > 0 ? `${counted(summary.merged, "duplicate")} merged` : "";
    showFileSize(files);
    ofPage.hidden = count < 2;
    ofPage.textContent = page && count > 1 ? describePage(page) : "";
  });
  return h(
    "section",
    { className: "figures", ariaLabel: "Figures" },
    h("header", "panel-header", title, h("span", "spacer"), merged),
    h("dl", {}, size.element, occupancy.element, memory.element, files.element),
    ofPage,
  );
}
