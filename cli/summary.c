#include "cli/summary.h"

#include "base/text.h"
#include "cli/report.h"

#include <stdio.h>

enum { MOST_SIZES_SHOWN = 4 };

static void append_line(Buffer *out, const inlay_build *build) {
    const inlay_summary *summary = inlay_build_summary(build);
    buffer_printf(out, "%s%s: %zu sprite%s (%zu merged), %zu page%s", inlay_build_output(build, 0)->path,
                  summary->page_count > 1 ? " and on" : "", summary->frame_count,
                  plural(summary->frame_count), summary->merged_count, summary->page_count,
                  plural(summary->page_count));
    for (size_t i = 0; i < min_size(summary->page_count, MOST_SIZES_SHOWN); i++) {
        inlay_size size = inlay_build_page(build, i)->size;
        buffer_printf(out, "%s%dx%d", i ? " + " : ", ", size.w, size.h);
    }
    buffer_text(out, summary->page_count > MOST_SIZES_SHOWN ? " + ..., " : ", ");
    buffer_fixed(out, summary->occupancy * 100, 1);
    buffer_text(out, "% full, ");
    if (summary->mesh_count) {
        buffer_printf(out, "%zu mesh%s with %zu vertices, ", summary->mesh_count,
                      summary->mesh_count == 1 ? "" : "es", summary->vertex_count);
    }
    buffer_byte_count(out, summary->output_bytes);
    buffer_text(out, !summary->written_count ? ", unchanged" : summary->is_cached ? ", from the cache" : "");
}

// A line for each variant. They are made together, so the last has the time.
static void append_atlas(Buffer *out, const inlay_build *build, double seconds) {
    for (; build; build = inlay_build_variant(build, 1)) {
        append_line(out, build);
        buffer_text(out, inlay_build_variant(build, 1) ? "\n" : ", ");
    }
    buffer_fixed(out, seconds < 1 ? seconds * 1000 : seconds, seconds < 1 ? 0 : 2);
    buffer_text(out, seconds < 1 ? " ms\n" : " s\n");
}

static double build_seconds(const inlay_build *build) {
    double seconds = 0;
    for (inlay_stage stage = INLAY_STAGE_SCAN; inlay_stage_name(stage); stage++) {
        seconds += inlay_build_seconds(build, stage);
    }
    return seconds;
}

void summary_as_text(Buffer *out, const Job *job, double seconds) {
    for (size_t i = 0; i < job->count; i++) {
        append_atlas(out, job->builds[i], job->count == 1 ? seconds : build_seconds(job->builds[i]));
    }
    for (size_t i = 0; i < job->count; i++) {
        const char *report = inlay_options_get(job->options[i], "report", 0);
        const char *before = i ? inlay_options_get(job->options[i - 1], "report", 0) : NULL;
        if (report && !(before && text_equal(before, report))) {
            buffer_printf(out, "The report is in %s\n", report);
        }
    }
}

/** Steps through the variants of some builds. */
typedef struct Walk {
    const inlay_build *at; /**< NULL past the end. */
    inlay_build *const *later;
    size_t later_count;
    bool is_single; /**< It ends after one variant. */
    bool is_repeat; /**< An earlier variant had the same sprites. */
} Walk;

static Walk walk_builds(inlay_build *const *builds, size_t count) {
    return count ? (Walk){builds[0], builds + 1, count - 1} : (Walk){0};
}

static Walk walk_on(Walk walk) {
    walk.at = walk.is_single ? NULL : inlay_build_variant(walk.at, 1);
    walk.is_repeat = true;
    return walk.at ? walk : walk_builds(walk.later, walk.later_count);
}

static void append_lists(Buffer *out, Walk start) {
    const char *before = ",\"pages\":[{\"image\":";
    for (Walk walk = start; walk.at; walk = walk_on(walk)) {
        for (size_t j = 0; inlay_build_page(walk.at, j); j++, before = "},{\"image\":") {
            json_text(out, before, inlay_build_output(walk.at, j)->path);
            json_int(out, ",\"w\":", inlay_build_page(walk.at, j)->size.w);
            json_int(out, ",\"h\":", inlay_build_page(walk.at, j)->size.h);
        }
    }
    before = "}],\"files\":[";
    for (Walk walk = start; walk.at; walk = walk_on(walk)) {
        for (size_t j = 0; inlay_build_output(walk.at, j); j++, before = ",") {
            json_text(out, before, inlay_build_output(walk.at, j)->path);
        }
    }
    buffer_char(out, ']');
}

// The same members describe one variant, one atlas, and all of them together.
static void append_figures(Buffer *out, Walk start) {
    inlay_summary total = {0};
    double total_area = 0;
    for (Walk walk = start; walk.at; walk = walk_on(walk)) {
        const inlay_summary *summary = inlay_build_summary(walk.at);
        if (!walk.is_repeat) {
            total.mesh_count += summary->mesh_count;
            total.vertex_count += summary->vertex_count;
            total.frame_count += summary->frame_count;
            total.merged_count += summary->merged_count;
            total.animation_count += summary->animation_count;
        }
        total.output_bytes += summary->output_bytes;
        total.written_count += summary->written_count;
        for (size_t j = 0; j < summary->page_count; j++) {
            double area = (double)inlay_build_page(walk.at, j)->size.w * inlay_build_page(walk.at, j)->size.h;
            total.occupancy += summary->occupancy * area;
            total_area += area;
        }
    }
    json_int(out, "\"sprites\":", (int64_t)total.frame_count);
    json_int(out, ",\"merged\":", (int64_t)total.merged_count);
    json_int(out, ",\"animations\":", (int64_t)total.animation_count);
    if (total.mesh_count) {
        json_int(out, ",\"meshes\":", (int64_t)total.mesh_count);
        json_int(out, ",\"vertices\":", (int64_t)total.vertex_count);
    }
    json_int(out, ",\"bytes\":", (int64_t)total.output_bytes);
    json_int(out, ",\"written\":", (int64_t)total.written_count);
    buffer_text(out, ",\"occupancy\":");
    buffer_fixed(out, total_area > 0 ? total.occupancy / total_area : 0, 4);
    append_lists(out, start);
}

static void append_variants(Buffer *out, const inlay_build *build) {
    for (const inlay_build *own = build; own; own = inlay_build_variant(own, 1)) {
        json_number(out,
                    own == build ? ",\"variants\":[{\"scale\":" : "},{\"scale\":", inlay_build_scale(own));
        if (inlay_build_companion(own)) {
            json_text(out, ",\"companion\":", inlay_build_companion(own));
        }
        buffer_char(out, ',');
        append_figures(out, (Walk){own, .is_single = true});
    }
    buffer_text(out, "}]");
}

void summary_as_json(Buffer *out, const Job *job, double seconds, const inlay_log *log) {
    buffer_text(out, "{\"data\":{");
    append_figures(out, walk_builds(job->builds, job->count));
    buffer_text(out, ",\"seconds\":");
    buffer_fixed(out, seconds, 6);
    for (size_t i = 0; i < job->count; i++) {
        json_text(out, i ? ",{\"name\":" : ",\"atlases\":[{\"name\":", job->names[i]);
        buffer_char(out, ',');
        append_figures(out, walk_builds(&job->builds[i], 1));
        if (inlay_build_variant(job->builds[i], 1) || inlay_build_scale(job->builds[i]) != 1) {
            append_variants(out, job->builds[i]);
        }
        const inlay_summary *summary = inlay_build_summary(job->builds[i]);
        json_text(out, ",\"report\":", inlay_options_get(job->options[i], "report", 0));
        json_bool(out, ",\"cached\":", summary->is_cached);
        json_int(out, ",\"reused\":{\"sources\":", (int64_t)summary->reused_sources);
        json_int(out, ",\"bands\":", (int64_t)summary->reused_bands);
        buffer_char(out, '}');
        for (inlay_stage stage = INLAY_STAGE_SCAN; inlay_stage_name(stage); stage++) {
            json_text(out, stage == INLAY_STAGE_SCAN ? ",\"timings\":{" : ",", inlay_stage_name(stage));
            buffer_char(out, ':');
            buffer_fixed(out, inlay_build_seconds(job->builds[i], stage), 6);
        }
        buffer_text(out, "}}");
    }
    buffer_text(out, "],\"messages\":");
    log_write_json(out, log);
    buffer_text(out, "}}\n");
}

void summary_print_timings(const Job *job) {
    for (size_t i = 0; i < job->count; i++) {
        if (job->count > 1) {
            fprintf(stderr, "%s\n", job->names[i]);
        }
        for (inlay_stage stage = INLAY_STAGE_SCAN; inlay_stage_name(stage); stage++) {
            fprintf(stderr, "%-8s%9.2f ms\n", inlay_stage_name(stage),
                    inlay_build_seconds(job->builds[i], stage) * 1000);
        }
    }
}
