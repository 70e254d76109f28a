#include "review/lint.h"

#include "base/text.h"
#include "pipeline/run/handle.h"
#include "pipeline/run/picture.h"

/** Each has one of the three functions. */
typedef struct Test {
    const char *kind;
    void (*of_sprite)(Lint *lint, const Sprite *sprite);
    void (*of_animation)(Lint *lint, const inlay_animation *animation);
    void (*of_all)(Lint *lint);
} Test;

static const Test tests[] = {
    {"stray-pixel", lint_stray_pixels},
    {"blank", lint_blank},
    {"duplicate", .of_all = lint_duplicates},
    {"gap", .of_animation = lint_gap},
    {"frame-size", .of_animation = lint_frame_size},
    {"pivot-jump", .of_animation = lint_pivot_jump},
    {"name-clash", .of_all = lint_names},
    {"normal-map", lint_normal_map},
    {"tile-size", lint_tile_size},
    {"halo", lint_halo},
    {"edge-contact", lint_edge_contact},
    {"colors", lint_colors},
};

static inlay_status check_kinds(const char *list, inlay_log *log) {
    char word[LONGEST_KIND];
    while (*list) {
        list = lint_next_word(list, word, sizeof word);
        Suggestion suggestion = {.typed = word};
        bool is_known = false;
        for (size_t i = 0; i < COUNT_OF(tests); i++) {
            is_known |= text_same_words(word, tests[i].kind);
            suggestion_offer(&suggestion, tests[i].kind);
        }
        if (!is_known) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "allow names \"%s\", which is no kind of finding; the nearest is \"%s\"", word,
                             suggestion.best);
        }
    }
    return INLAY_OK;
}

static inlay_status check_allowances(const Run *run, inlay_log *log) {
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < run->sprites.count; i++) {
        TextList allowed = sprite_settings(&run->sprites.items[i])->lint.allow;
        for (size_t j = 0; j < allowed.count && status == INLAY_OK; j++) {
            status = check_kinds(allowed.items[j], log);
        }
    }
    return status;
}

static bool expand_pictures(Sprites *sprites, Arena *arena) {
    sprites->items = arena_copy(arena, sprites->items, sprites->count * sizeof(Sprite));
    for (size_t i = 0; sprites->items && i < sprites->count; i++) {
        if (!picture_expand(&sprites->items[i], arena)) {
            return false;
        }
    }
    return sprites->items != NULL;
}

static bool survey(Lint *lint) {
    const Run *run = lint->run;
    lint->is_frame = ARENA_ARRAY(&lint->arena, bool, run->sprites.count);
    lint->visible_area = ARENA_ARRAY(&lint->arena, size_t, run->sprites.count);
    if (!lint->is_frame || !lint->visible_area) {
        return false;
    }
    for (size_t i = 0; i < run->atlas.animation_count; i++) {
        for (size_t j = 0; j < run->atlas.animations[i].frame_count; j++) {
            lint->is_frame[run->atlas.animations[i].frames[j]] = true;
        }
    }
    for (size_t i = 0; i < run->sprites.count; i++) {
        lint->visible_area[i] = image_visible_area(run->sprites.items[i].trimmed.image);
    }
    return true;
}

static bool run_test(const inlay_build *build, Lint *lint, const Test *test) {
    const Run *run = lint->run;
    lint->kind = test->kind;
    for (size_t i = 0; test->of_sprite && i < run->sprites.count; i++) {
        if (build->progress &&
            !build->progress(build->progress_user, INLAY_STAGE_READ, i, run->sprites.count)) {
            return false;
        }
        test->of_sprite(lint, &run->sprites.items[i]);
    }
    for (size_t i = 0; test->of_animation && i < run->atlas.animation_count; i++) {
        test->of_animation(lint, &run->atlas.animations[i]);
    }
    if (test->of_all) {
        test->of_all(lint);
    }
    return true;
}

inlay_status inlay_build_lint(const inlay_build *build, inlay_findings *findings, inlay_log *log) {
    Run run = build->run; // a copy, to hold sprites that are not indexed
    Lint lint = {&run, findings, log};
    if (!lint.run->atlas.frames) {
        return log_error(log, INLAY_USAGE, NOWHERE, "there is nothing to lint; arrange the build first");
    }
    inlay_status status = check_allowances(lint.run, log);
    status =
        status || (expand_pictures(&run.sprites, &lint.arena) && survey(&lint)) ? status : log_no_memory(log);
    for (size_t i = 0; i < COUNT_OF(tests) && status == INLAY_OK; i++) {
        status = run_test(build, &lint, &tests[i]) ? INLAY_OK
                                                   : log_error(log, INLAY_CANCELLED, NOWHERE, "cancelled");
    }
    arena_free(&lint.arena);
    return status ? status : findings_status(findings, log);
}
