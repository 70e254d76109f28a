// The JavaScript that an atlas's import stands for. declarations.js and client.d.ts give its types.

/** A bundler drops it if it is not used. `__proto__` is a name like any other here. @param {string[]} names */
function namesObject(names) {
  // Vite replaces its own marks even inside strings.
  const json = JSON.stringify(names).replaceAll("__VITE", "\\u005f_VITE");
  const list = `/* @__PURE__ */ JSON.parse(${JSON.stringify(json)})`;
  return `/* @__PURE__ */ Object.fromEntries(/* @__PURE__ */ Array.from(${list}, (name) => [name, name]))`;
}

/**
 * @param {import("./assets.js").Assets} assets
 * @param {(name: string) => string} urlOf
 */
export function moduleCode({ key, scales, sprites, animations }, urlOf) {
  const described = scales.map(({ scale, data, allData, animations, pages }) => ({
    scale,
    url: urlOf(data),
    dataUrls: allData.map(urlOf),
    pages: pages.map(urlOf),
    animationsUrl: animations && urlOf(animations),
  }));
  const main = described.find(({ scale }) => scale === 1) ?? described[0];
  return `const url = ${JSON.stringify(main.url)};
export default url;
export const key = ${JSON.stringify(key)};
export const path = /* @__PURE__ */ url.replace(/[^/]*$/, "");
export const pages = ${JSON.stringify(main.pages)};
export const dataUrls = ${JSON.stringify(main.dataUrls)};
export const animationsUrl = ${JSON.stringify(main.animationsUrl)};
export const scales = ${JSON.stringify(described)};
export const sprites = ${namesObject(sprites)};
export const animations = ${namesObject(animations)};
`;
}
