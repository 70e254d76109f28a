// Written by inlay. Changes are lost when the atlas is packed again.

export const Sprites = {
  apple: "apple",
  hero_hit_1: "hero/hit_1",
  hero_hit_2: "hero/hit_2",
  hero_hit_3: "hero/hit_3",
  panel: "panel",
  rock: "rock",
} as const;
export type SpriteName = (typeof Sprites)[keyof typeof Sprites];

export const Animations = {
  hero_combo: "hero/combo",
  hero_hit: "hero/hit",
} as const;
export type AnimationName = (typeof Animations)[keyof typeof Animations];

export type PointName = "hand";
export type BoxName = "body";
