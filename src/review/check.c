#include "review/check.h"

#include "host/commit/commit.h"

#include <stdlib.h>

// Data in other formats is still right if an optimiser only saved the pages again.
static bool are_pages_current(const Check *check) {
    bool are_current = true;
    for (size_t i = 0; i < check->run->atlas.page_count; i++) {
        are_current &= check->pages[i].is_current;
    }
    return are_current;
}

static void check_leftovers(const Check *check) {
    bool are_current = are_pages_current(check);
    for (size_t i = 0; i < check->leftovers->count; i++) {
        const Leftover *leftover = &check->leftovers->items[i];
        if (leftover->run == check->run && (leftover->kind != LEFTOVER_OTHER_FORMAT || !are_current)) {
            finding_add(check->findings, (inlay_finding){"leftover", .file = leftover->path}, "%s",
                        leftover->kind == LEFTOVER_UNMARKED ? UNMARKED_LEFTOVER_WORDS
                                                            : "it is left from an earlier run");
        }
    }
}

static void check_budget(const Check *check) {
    inlay_log *excesses = findings_need(check->findings, inlay_log_create());
    check->findings->failed |= obey_budget(check->run, excesses) == INLAY_NO_MEMORY;
    const inlay_message *message = NULL;
    for (size_t i = 0; excesses && (message = inlay_log_message(excesses, i)); i++) {
        finding_add(check->findings, (inlay_finding){"budget", .file = message->file}, "%s", message->text);
    }
    inlay_log_destroy(excesses);
}

static void check_build(const inlay_build *build, const Leftovers *leftovers, inlay_findings *findings) {
    Check check = {build, &build->run, findings, .leftovers = leftovers,
                   .decoder = findings_need(findings, decoder_create())};
    check.pages =
        findings_need(findings, ARENA_ARRAY(&check.arena, CheckedPage, build->run.atlas.page_count));
    if (check.pages && check.decoder) {
        check_files(&check);
        check_leftovers(&check);
        check_sprites(&check);
        check_budget(&check);
    }
    scratch_free(&check.file);
    decoder_destroy(check.decoder);
    arena_free(&check.arena);
}

inlay_status inlay_builds_check(inlay_build *const *builds, size_t count, inlay_findings *findings,
                                inlay_log *log) {
    for (size_t i = 0; i < count; i++) {
        if (!builds[i]->run.outputs || builds[i]->run.cache.is_recalled) {
            return log_error(log, INLAY_USAGE, NOWHERE,
                             "there is nothing to check against; run the build first, without the cache");
        }
    }
    size_t first = findings->count;
    Runs runs = runs_of(builds, count);
    Leftovers leftovers = {0};
    compare_outputs_with_disk(runs.items, runs.items ? runs.count : 0);
    findings->failed |= !runs.items || !find_leftovers(&leftovers, runs.items, runs.count);
    for (size_t i = 0; !findings->failed && i < count; i++) {
        for (const inlay_build *build = builds[i]; build; build = inlay_build_variant(build, 1)) {
            check_build(build, &leftovers, findings);
        }
    }
    leftovers_free(&leftovers);
    free(runs.items);
    findings_put_moves_last(findings, first);
    return findings_status(findings, log);
}
