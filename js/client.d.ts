// Types for any `?atlas` import, with names as plain strings. Those that the plug-in writes take their place.
declare module "*?atlas" {
  export type SpriteName = string;
  export type AnimationName = string;
  /** Each sprite's name, by itself. */
  export const sprites: { readonly [name: string]: string };
  export const animations: { readonly [name: string]: string };
  /** The texture key that Phaser's animations refer to. */
  export const key: string;
  /** The URL of the folder that holds the atlas's files. */
  export const path: string;
  export const pages: string[];
  export const dataUrls: string[];
  /** Only the format `phaser` has it. */
  export const animationsUrl: string;
  export const scales: {
    scale: number;
    url: string;
    pages: string[];
    dataUrls: string[];
    animationsUrl: string;
  }[];
  /** The data file's. */
  const url: string;
  export default url;
}
