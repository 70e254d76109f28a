#include "editor/core/newcomer.h"

#include "base/path.h"
#include "base/text.h"
#include "editor/core/flags.h"

typedef struct Override {
    const char *name, *value; /**< A NULL value clears the option. */
} Override;

static inlay_status pack_alone(inlay_build *build, const inlay_options *settings, const Override *overrides,
                               size_t count, inlay_log *log) {
    inlay_options *options = flags_without(settings, NULL);
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < count && options && status == INLAY_OK; i++) {
        inlay_options *fewer = flags_without(options, overrides[i].name);
        inlay_options_destroy(options);
        if ((options = fewer) && overrides[i].value) {
            status = inlay_options_set(options, overrides[i].name, overrides[i].value, log);
        }
    }
    status = status ? status : options ? inlay_build_arrange(build, options, log) : log_no_memory(log);
    inlay_options_destroy(options);
    return status;
}

inlay_status newcomer_try(Newcomer *newcomer, const Workspace *workspace, const char *input,
                          const char *label, inlay_log *log) {
    // The last three make room for the largest picture that can be read.
    const Override overrides[] = {{"input", input}, {"exclude"}, {"effort", "fast"},
                                  {"keep-layout"},  {"size"},    {"max-size", "16384"},
                                  {"scale", "0.25"}};
    const inlay_options *options = workspace->reading.options;
    inlay_log *own = inlay_log_create();
    newcomer->build = own ? inlay_build_create() : NULL;
    inlay_status status = newcomer->build
                              ? pack_alone(newcomer->build, options, overrides, COUNT_OF(overrides) - 3, own)
                              : INLAY_NO_MEMORY;
    if (status != INLAY_OK && status != INLAY_NO_MEMORY) {
        inlay_status again = pack_alone(newcomer->build, options, overrides, COUNT_OF(overrides), NULL);
        newcomer->needs_cutting = again == INLAY_OK;
        status = again == INLAY_OK || again == INLAY_NO_MEMORY ? again : status;
    }
    const inlay_frame *frame = NULL;
    for (size_t i = 0; status == INLAY_OK && (frame = inlay_build_frame(newcomer->build, i)); i++) {
        status =
            text_map_add(&newcomer->names, frame->name, i) == TEXT_MAP_MISSING ? INLAY_NO_MEMORY : status;
    }
    const inlay_message *message = NULL;
    for (size_t i = 0; status && status != INLAY_NO_MEMORY && (message = inlay_log_message(own, i)); i++) {
        if (message->severity == INLAY_ERROR) {
            log_add(log, INLAY_ERROR, status, IN_FILE(label), "%s", message->text);
        }
    }
    inlay_log_destroy(own);
    return status == INLAY_NO_MEMORY ? log_no_memory(log) : status;
}

void newcomer_free(Newcomer *newcomer) {
    text_map_free(&newcomer->names);
    inlay_build_destroy(newcomer->build);
}

bool have_one_stem(const char *a, const char *b) {
    size_t length = (size_t)(path_extension(a) - a);
    return length == (size_t)(path_extension(b) - b) && strncmp(a, b, length) == 0;
}

// Beside hero.png, hero.aseprite is not packed at all, whatever its sprites are called.
bool newcomer_displaces(const Newcomer *newcomer, const char *path, const inlay_frame *frame) {
    if (!frame->file || text_equal(frame->file, path)) {
        return false;
    }
    return text_map_find(&newcomer->names, frame->name) != TEXT_MAP_MISSING ||
           (have_one_stem(path, frame->file) && is_image_name(frame->file) &&
            is_working_file_name(path) != is_working_file_name(frame->file));
}
