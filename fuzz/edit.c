// The editor's edits. The first line is a list of them, and the rest is a project file.
// Whatever they are, the text must stay JSON.
#include "editor/core/edits.h"
#include "host/system.h"

#include "support/harness.h"
#include "support/sprites.h"

static const inlay_build *sprites(void) {
    static inlay_build *build;
    if (!build) {
        inlay_options *options = inlay_options_create();
        build = build_of_sprites();
        REQUIRE(inlay_build_arrange(build, options, NULL) == INLAY_OK);
        inlay_options_destroy(options);
    }
    return build;
}

// A value can be within the limit of depth in a request, and past it in a project.
static bool is_too_deep(const inlay_log *log) {
    return inlay_log_message(log, 0) && strstr(inlay_log_message(log, 0)->text, "deep");
}

static void edit(Bytes text, inlay_project *project, const Json *edits) {
    inlay_log *log = inlay_log_create();
    inlay_log *messages = inlay_log_create();
    log_add(messages, INLAY_ERROR, INLAY_BAD_INPUT, (Place){"art/b*d.png", "bad"}, "it is damaged");
    size_t atlas = inlay_project_atlas_name(project, 1) != NULL;
    EditedAtlas edited = {&system_host, "/game",   atlas,    inlay_project_options(project, atlas),
                          NULL,         sprites(), messages, project};
    JsonEdit file;
    inlay_status status = json_edit_open(&file, text, "inlay.json", log);
    status = status ? status : edits_apply(&edited, &file, edits, log);
    REQUIRE(status == INLAY_OK || (status == INLAY_USAGE && inlay_log_message(log, 0)) || is_too_deep(log));
    json_edit_free(&file);
    inlay_log_destroy(messages);
    inlay_log_destroy(log);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const uint8_t *line_end = size ? memchr(data, '\n', size) : NULL;
    if (!line_end) {
        return 0;
    }
    Bytes request = {data, (size_t)(line_end - data)};
    Bytes text = {line_end + 1, size - request.size - 1};
    Arena arena = {0};
    JsonDocument edits;
    inlay_project *project = NULL;
    if (json_read(request, "edits", &arena, &edits, NULL) == INLAY_OK && edits.root->type == JSON_ARRAY &&
        inlay_project_parse(text.data, text.size, "inlay.json", &project, NULL) == INLAY_OK) {
        edit(text, project, edits.root);
    }
    inlay_project_destroy(project);
    arena_free(&arena);
    return 0;
}
