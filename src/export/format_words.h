// The words for what a format can express, as `inlay formats` prints them and a Lua exporter declares them.
#ifndef INLAY_EXPORT_FORMAT_WORDS_H
#define INLAY_EXPORT_FORMAT_WORDS_H

#include "base/common.h"
#include "inlay.h"

/** By inlay_rotation. */
static const char *const rotations[] = {"none", "clockwise", "counterclockwise"};

/** By inlay_alpha_use. */
static const char *const alpha_uses[] = {"unknown", "straight", "bled", "multiplied"};

typedef struct FormatSwitch {
    const char *name;
    size_t offset;
} FormatSwitch;

/** Those of an inlay_format_info. */
static const FormatSwitch abilities[] = {
    {"trim", offsetof(inlay_format_info, trim)},
    {"pages", offsetof(inlay_format_info, pages)},
    {"pivots", offsetof(inlay_format_info, pivots)},
    {"slices", offsetof(inlay_format_info, slices)},
    {"boxes", offsetof(inlay_format_info, points_and_boxes)},
    {"animations", offsetof(inlay_format_info, animations)},
    {"outlines", offsetof(inlay_format_info, outlines)},
    {"data", offsetof(inlay_format_info, data)},
    {"polygons", offsetof(inlay_format_info, polygons)},
    {"dice", offsetof(inlay_format_info, dice)},
};

/** Those of an inlay_page_needs. */
static const FormatSwitch need_switches[] = {
    {"premultiplied", offsetof(inlay_page_needs, premultiplied)},
    {"color_png", offsetof(inlay_page_needs, color_png)},
    {"unorm_ktx2", offsetof(inlay_page_needs, unorm_ktx2)},
    {"whole_mip_chain", offsetof(inlay_page_needs, whole_mip_chain)},
    {"pot_mipmaps", offsetof(inlay_page_needs, pot_mipmaps)},
    {"filter", offsetof(inlay_page_needs, filter)},
};

#endif
