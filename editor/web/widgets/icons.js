// Line drawings on a grid of 16.

const PATHS = {
  add: "M8 3v10M3 8h10",
  animation: "M2 3.5h12v9H2zM6.7 6v4L10 8z",
  atlas: "M2.5 2.5h11v11h-11zM8.5 2.5v11M2.5 9.5h6M8.5 6.5h5",
  bounds: "M2.5 2.5h5v6h-5zM10 2.5h3.5V6H10zM10 8.5h3.5v5H10zM2.5 11h5v2.5h-5z",
  check: "M3 8.5l3.2 3L13 4.5",
  chevron: "M6 4l4 4-4 4",
  close: "M4 4l8 8M12 4l-8 8",
  collapse: "M5 2.5l3 3 3-3M5 13.5l3-3 3 3M3 8h10",
  contrast: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5.5h5.3M8 8h6M8 10.5h5.3",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
  cut: "M4.3 9.8a2 2 0 100 4 2 2 0 000-4zM11.7 9.8a2 2 0 100 4 2 2 0 000-4zM5.5 10.2l6-8M10.5 10.2l-6-8",
  down: "M4 6l4 4 4-4",
  dropper: "M7.5 4.5l4 4M9 6L3.3 11.7l-.8 1.8 1.8-.8L10 7M8.7 5.3l2.4-2.4a1.4 1.4 0 012 2l-2.4 2.4",
  error: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 5v3.5M8 11v.01",
  export: "M8 10V2.5M5 5.5l3-3 3 3M2.5 9.5v4h11v-4",
  file: "M3.5 2h6l3 3v9h-9zM9 2v3.5h3.5",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  folder: "M2 3.5h4.2L7.7 5H14v7.5H2z",
  home: "M2.5 7.5L8 2.5l5.5 5v6h-4v-4h-3v4h-4z",
  image: "M2.5 2.5h11v11h-11zM2.5 11l3.5-3.5 5.5 6M10.5 5.7v.01",
  import: "M8 2.5V10M5 7l3 3 3-3M2.5 9.5v4h11v-4",
  keys: "M1.5 4h13v8h-13zM4.5 6.7v.01M7 6.7v.01M9.3 6.7v.01M11.6 6.7v.01M5 9.5h6",
  link: "M6.5 9.5l3-3M7 4.5l1.2-1.2a3.1 3.1 0 014.5 4.5L11.5 9M9 11.5l-1.2 1.2a3.1 3.1 0 01-4.5-4.5L4.5 7",
  minus: "M3 8h10",
  moon: "M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z",
  next: "M4 3.5v9L10 8zM12.5 3.5v9",
  note: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5v.01",
  onion: "M6 4a4 4 0 100 8 4 4 0 000-8zM10.5 4.1a4 4 0 010 7.8",
  pause: "M5.5 3.5v9M10.5 3.5v9",
  pencil: "M2.5 13.5l.7-3 7.6-7.6 2.3 2.3-7.6 7.6zM9.3 4.4l2.3 2.3",
  play: "M4.5 2.8v10.4L13 8z",
  previous: "M12 3.5v9L6 8zM3.5 3.5v9",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  remove: "M8 2a6 6 0 100 12A6 6 0 008 2zM5.5 8h5",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.5 10.5l3 3",
  sprite: "M8 4a4 4 0 100 8 4 4 0 000-8zM8 1.5v4M8 10.5v4M1.5 8h4M10.5 8h4",
  sun: "M8 5.3a2.7 2.7 0 100 5.4 2.7 2.7 0 000-5.4zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  target: "M7 2a5 5 0 100 10A5 5 0 007 2zM10.7 10.7L14 14M5.3 5.3h3.4v3.4H5.3z",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  up: "M8 13V3M4 7l4-4 4 4",
  warning: "M8 2.3l6.3 11H1.7zM8 6.5v3M8 11.4v.01",
};

/** @typedef {keyof typeof PATHS} IconName */

const SVG = "http://www.w3.org/2000/svg";

/** @param {IconName} name */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.ariaHidden = "true";
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
