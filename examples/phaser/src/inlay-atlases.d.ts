// Written by inlay's Vite plug-in, which keeps it up to date. Commit it, so that tsc works before Vite has run.
/* eslint-disable */

// ["../../demo/inlay.json?atlas","src/main.ts"]
// prettier-ignore
declare module ".*./../demo/inlay.json?atlas" {
  export type SpriteName =
    | "fx/cloud"
    | "fx/glow"
    | "fx/spark_1"
    | "fx/spark_2"
    | "fx/spark_3"
    | "fx/spark_4"
    | "hero/attack_1"
    | "hero/attack_2"
    | "hero/attack_3"
    | "hero/attack_4"
    | "hero/idle_1"
    | "hero/idle_2"
    | "hero/idle_3"
    | "hero/idle_4"
    | "hero/walk_1"
    | "hero/walk_2"
    | "hero/walk_3"
    | "hero/walk_4"
    | "hero/walk_5"
    | "hero/walk_6"
    | "hero/walk_7"
    | "hero/walk_8"
    | "props/bush"
    | "props/chest"
    | "props/chest_open"
    | "props/coin_1"
    | "props/coin_2"
    | "props/coin_3"
    | "props/coin_4"
    | "props/coin_5"
    | "props/coin_6"
    | "props/cottage"
    | "props/crate"
    | "props/gem"
    | "props/heart"
    | "props/key"
    | "props/mushroom"
    | "props/pine"
    | "props/potion"
    | "props/rock"
    | "props/sign"
    | "props/torch_1"
    | "props/torch_2"
    | "props/torch_3"
    | "props/torch_4"
    | "props/tree"
    | "slime/hop_1"
    | "slime/hop_2"
    | "slime/hop_3"
    | "slime/hop_4"
    | "tiles/dirt"
    | "tiles/flowers"
    | "tiles/grass"
    | "tiles/grass_edge"
    | "tiles/planks"
    | "tiles/sand"
    | "tiles/stone"
    | "tiles/water_1"
    | "tiles/water_2"
    | "tiles/water_3"
    | "tiles/water_4"
    | "ui/button"
    | "ui/button_pressed"
    | "ui/panel";
  export type AnimationName =
    | "fx/spark"
    | "hero/attack"
    | "hero/idle"
    | "hero/walk"
    | "props/coin"
    | "props/torch"
    | "slime/hop"
    | "tiles/water";
  export const sprites: { readonly [Name in SpriteName]: Name };
  export const animations: { readonly [Name in AnimationName]: Name };
  export const key: string;
  export const path: string;
  export const pages: string[];
  export const dataUrls: string[];
  export const animationsUrl: string;
  export const scales: { scale: number; url: string; pages: string[]; dataUrls: string[]; animationsUrl: string }[];
  const url: string;
  export default url;
}
