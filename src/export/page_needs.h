// What each consumer needs of its pages. The formats' rows point here.
#ifndef INLAY_EXPORT_PAGE_NEEDS_H
#define INLAY_EXPORT_PAGE_NEEDS_H

#include "model/texture.h"

/** For a format that has no one engine: it may load anything, and nothing is done for it. */
extern const inlay_page_needs any_needs;
extern const inlay_page_needs json_needs, phaser_needs, pixi_needs, css_needs, godot_needs, godot3_needs;
extern const inlay_page_needs unity_needs, libgdx_needs, spine_needs, cocos2d_needs, starling_needs;
extern const inlay_page_needs tiled_needs, love_needs, c_needs, sdl_needs, raylib_needs;

/** Whether a word of inlay_page_needs.textures covers such pages. */
bool texture_word_covers(const char *word, TextureKind kind, PixelFormat pixel_format);

bool needs_allow_texture(const inlay_page_needs *needs, TextureKind kind, PixelFormat pixel_format);
bool needs_allow_premultiplied(const inlay_page_needs *needs, TextureKind kind);

/** Whether the colour of clear pixels reaches the screen when the consumer filters straight alpha. */
bool needs_show_clear_color(const inlay_page_needs *needs, TextureKind kind);

#endif
