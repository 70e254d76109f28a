// The plan: an atlas's options with the limits of its formats applied, and the views to be made of it.
#ifndef INLAY_PIPELINE_PLAN_PLAN_H
#define INLAY_PIPELINE_PLAN_PLAN_H

#include "base/host.h"
#include "base/limits.h"
#include "base/output_path.h"
#include "export/export.h"
#include "pack/rect/layout.h"
#include "pipeline/plan/work.h"
#include "project/options.h"

enum { MOST_VIEWS = LIMIT_SCALES * PLANE_COUNT };

/** The chosen formats, and what all of them can express. */
typedef struct FormatCaps {
    const Format **formats;
    size_t count;
    inlay_rotation rotation; /**< Upright if sprites cannot be rotated. */
    bool allows_trim, keeps_blanks_whole;
    bool numbers_tiles;        /**< One of them is a tileset. */
    const Format *single_page; /**< One that holds only one page, or NULL. */
} FormatCaps;

/** A scale and a plane. It has pages of its own, and a colour view has data files too. */
typedef struct View {
    size_t index; /**< In the plan. */
    int scale;
    Plane plane;
    const struct View *color;  /**< The colour view at its scale, which may be itself. */
    const struct View *leader; /**< The view whose layout it takes, which may be itself. */

    const Settings *settings; /**< The plan's, with its scale's spacing and its plane's texture. */
    FormatCaps caps;          /**< A companion has the colour's limits, but no formats. */
    LayoutRules rules;        /**< In whole cells of the texture. */
    OutputPath output;        /**< Its name ends in the suffixes of the scale and the plane. */
    const char *base_name;    /**< The name without them. */
    const char *owner;        /**< The atlas's name in the marks of its pages. */
} View;

typedef struct Plan {
    const inlay_options *options; /**< Its own copy, for the rules and for which options were given. */
    const Settings *settings;     /**< Spacing, texture and the lock differ by view, so ask the view. */
    FormatCaps caps;
    bool keeps_going;  /**< Faulty inputs are reported and left out, as for a preview. */
    const View *views; /**< The colour at each scale, in the order given; then the companions of each. */
    size_t view_count, scale_count;
    int least_grid_step; /**< The pixels to a step in the smallest scale; 0 unless they share a layout. */
} Plan;

/** Reads no file but the scripts of formats. Free the plan whether or not it fails. */
inlay_status resolve_plan(const inlay_options *given, bool keeps_going, const Host *host, const Work *work,
                          Plan *plan);
void plan_free(Plan *plan);

/** A step of that: loads the formats, and fits the options to what they can express and to the texture.
 */
inlay_status apply_format_limits(inlay_options *options, const Host *host, const Work *work,
                                 FormatCaps *caps);

/** Whether the options define or time animations. If so, formats that lack them have been warned of. */
bool asks_for_animations(const inlay_options *options);

/** What an input atlas says of its pages. 0 is unset. */
typedef struct InheritedSettings {
    double art_scale;
    PageFilter filter;
} InheritedSettings;

/**
 * The settings for a view's data files to state: its own, and those that only the art could decide. NULL if
 * memory runs out.
 */
const Settings *resolve_stated_settings(const View *view, InheritedSettings inherited, bool has_tile_cells,
                                        Arena *arena);

/** Fails if the settings allow no page at all. `options` tells which of them were given. */
inlay_status resolve_layout_rules(const inlay_options *options, const Settings *settings, LayoutRules *rules,
                                  inlay_log *log);

/** `label` names the piece, and `picture` is its size before extrusion. */
inlay_status fail_piece_too_large(const LayoutRules *rules, const PackRect *piece, inlay_size picture,
                                  Place place, const char *label, inlay_log *log);

/** Such as "at scale 2, ", to start a message; nothing at scale 1. */
void write_scale_prefix(Buffer *out, int scale);

/** The path of a file among the view's outputs. NULL if `stem` is, or memory runs out. */
const char *view_file_path(const View *view, const char *stem, const char *extension, Arena *arena);

/** The flag that limits the size of a page. */
static inline const char *size_flag(const LayoutRules *rules) {
    return rules->size.w ? "--size" : "--max-size";
}

/** In a shared layout, a view's pixels for a space that is at least `pixels` wide at the smallest scale. */
static inline int shared_spacing(const Plan *plan, const View *view, int pixels) {
    return divide_up(pixels, plan->least_grid_step) * view->settings->texture.grid_step;
}

static inline bool view_keeps_layout(const View *view) {
    return view->settings->keep_layout || view->settings->repack;
}

static inline size_t plan_pattern_count(const Plan *plan) {
    return plan->options->project ? plan->options->project->pattern_count : 0;
}

/** INLAY_OK in place of a failure that is about an input, if the plan goes on without such inputs. */
static inline inlay_status unless_keeping_going(const Plan *plan, inlay_status status) {
    bool is_about_inputs = status == INLAY_NOT_FOUND || status == INLAY_BAD_INPUT || status == INLAY_NO_CODEC;
    return plan->keeps_going && is_about_inputs ? INLAY_OK : status;
}

#endif
