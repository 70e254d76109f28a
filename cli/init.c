// inlay init and inlay schema: the commands that start a project file.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/report.h"
#include "editor/core/edits.h"
#include "editor/core/file_kinds.h"
#include "editor/core/project_file.h"
#include "host/system.h"

#define SCHEMA "inlay.schema.json"

// With no folder given: one of the usual names, or else this folder.
static const char *guess_folder(void) {
    static const char *const usual[] = {"sprites", "art", "assets/sprites", "assets", "images"};
    for (size_t i = 0; i < COUNT_OF(usual); i++) {
        if (file_kind(&disk_files, usual[i]) == FILE_FOLDER) {
            return usual[i];
        }
    }
    return ".";
}

// The defaults are spelled out, so that the file shows what there is to change.
static void write_project(Buffer *out, const char *folder) {
    json_text(out, "{\n  \"version\": 1,\n  \"input\": [", folder);
    buffer_text(out, "],\n"
                     "  \"output\": \"atlas\",\n"
                     "  \"format\": [\"json-hash\"],\n"
                     "  \"padding\": 2,\n"
                     "  \"max-size\": 4096,\n"
                     "  \"rules\": [],\n"
                     "  \"animations\": {}\n"
                     "}\n");
}

static void schema_write(Buffer *out) {
    size_t length = inlay_project_schema(NULL, 0);
    char *text = (char *)buffer_reserve(out, length + 1);
    if (text && length > 0 && inlay_project_schema(text, length + 1) == length) {
        out->size += length;
    } else {
        out->failed = true;
    }
}

static bool is_other_schema(void) {
    uint8_t start[256];
    Bytes text = {start};
    return file_kind(&disk_files, SCHEMA) == FILE_REGULAR &&
           (file_read_start(&disk_files, SCHEMA, start, sizeof start, &text.size) != 0 ||
            (text.size > 0 && !bytes_contain(text, "\"inlay project\"")));
}

static inlay_status write_files(const char *text, bool has_schema, inlay_log *log) {
    Buffer project = {0};
    Buffer schema = {0};
    buffer_text(&project, has_schema ? "{\n  \"$schema\": \"./" SCHEMA "\"," : "{");
    buffer_text(&project, text + 1);
    schema_write(&schema);
    Bytes contents[] = {buffer_bytes(&project), buffer_bytes(&schema)};
    FileToWrite files[] = {{USUAL_PROJECT, &contents[0], 1}, {SCHEMA, &contents[1], 1}};
    inlay_status status = project.failed || schema.failed
                              ? log_no_memory(log)
                              : write_all_files(&disk_files, files, has_schema ? 2 : 1, log);
    buffer_free(&project);
    buffer_free(&schema);
    return status;
}

// The project gets committed, so it must work in other checkouts. NULL if memory runs out.
static const char *relative_folder(Arena *arena, const char *folder) {
    if (!path_is_absolute(folder)) {
        return folder[0] == '~' ? arena_printf(arena, "./%s", folder) : folder;
    }
    const char *here = file_resolve(&disk_files, arena, "");
    const char *typed = here ? path_relative(arena, here, folder) : NULL;
    if (!typed || !path_leads_out(typed)) {
        return typed;
    }
    // The shell's name for this folder may lead through a link.
    const char *parent = path_parent(arena, folder);
    const char *resolved = parent ? file_resolve(&disk_files, arena, parent) : NULL;
    const char *real = resolved ? path_join(arena, resolved, path_name(folder)) : NULL;
    const char *whole = file_resolve(&disk_files, arena, folder);
    return !real || !whole ? NULL : text_equal(whole, here) ? "." : path_relative(arena, here, real);
}

static inlay_status start_from_folder(const char *folder, Buffer *text, inlay_log *log) {
    FileKind kind = file_kind(&disk_files, folder);
    if (kind == FILE_MISSING) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(folder),
                         "no such folder; name the one that holds the art");
    }
    if (kind != FILE_FOLDER) {
        return log_error(log, INLAY_USAGE, IN_FILE(folder), "it is not a folder; %s",
                         inlay_atlas_detect(folder, NULL)
                             ? "`inlay unpack` makes a project from an atlas"
                             : "name the one that holds the art, or a .tps file");
    }
    Arena arena = {0};
    const char *relative = relative_folder(&arena, folder);
    if (relative) {
        write_project(text, relative);
    }
    arena_free(&arena);
    return relative ? INLAY_OK : log_no_memory(log);
}

// A project with sheets made by hand has atlases of its own, each of which gets its top level.
static void write_as_atlases(Buffer *out, const Json *root, bool is_first) {
    const Json *sheet = atlas_entry(root, 0);
    do {
        buffer_text(out, is_first ? "\n    " : ",\n    ");
        project_write_atlas(out, root, sheet);
        is_first = false;
    } while (sheet && (sheet = sheet->next));
}

static bool is_tps_file(const char *path) {
    return is_tps_name(path) && file_kind(&disk_files, path) != FILE_FOLDER;
}

static inlay_status start_from_several(Arguments *arguments, Buffer *text, inlay_log *log) {
    inlay_status status = INLAY_OK;
    buffer_text(text, "{\n  \"version\": 1,\n  \"atlases\": [");
    for (size_t i = 0; i < arguments->operand_count && status == INLAY_OK; i++) {
        const char *path = arguments->operands[i];
        Buffer own = {0};
        JsonDocument document = {0};
        status = is_tps_file(path) ? project_from_tps(&system_host, path, USUAL_PROJECT, &own, log)
                                   : log_error(log, INLAY_USAGE, IN_FILE(path),
                                               "only .tps files can be named together. Name one folder, and "
                                               "add the others to \"input\"");
        status = status || !own.failed ? status : log_no_memory(log);
        status = status ? status : json_read(buffer_bytes(&own), path, &arguments->arena, &document, log);
        if (status == INLAY_OK && document.root) {
            write_as_atlases(text, document.root, i == 0);
        }
        buffer_free(&own);
    }
    buffer_text(text, "\n  ]\n}\n");
    return status;
}

static inlay_status report(const Invocation *invocation, const char *input, size_t count, bool is_tps) {
    Buffer result = {0};
    if (invocation->json) {
        json_text(&result, "{\"data\":{\"project\":\"" USUAL_PROJECT "\",\"input\":", input);
        if (is_tps) {
            buffer_text(&result, ",\"messages\":");
            log_write_json(&result, invocation->log);
        }
        buffer_text(&result, "}}\n");
    } else if (count > 1) {
        buffer_printf(&result, "Wrote " USUAL_PROJECT " from %zu projects. `inlay pack` builds them.\n",
                      count);
    } else {
        buffer_printf(&result, "Wrote " USUAL_PROJECT " %s %s. `inlay pack` builds it.\n",
                      is_tps ? "from" : "for the images in", input);
    }
    return report_result(invocation, &result);
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    inlay_log *log = invocation->log;
    const char *input =
        path_tidy(&arguments->arena, arguments->operand_count ? arguments->operands[0] : guess_folder());
    if (!input) {
        return log_no_memory(log);
    }
    input = *input ? input : ".";
    bool is_tps = is_tps_file(input);
    Buffer text = {0};
    inlay_status status = arguments->operand_count > 1 ? start_from_several(arguments, &text, log)
                          : is_tps ? project_from_tps(&system_host, input, USUAL_PROJECT, &text, log)
                                   : start_from_folder(input, &text, log);
    const char *project = buffer_string(&text);
    status = status || !text.failed ? status : log_no_memory(log);
    bool may_replace = arguments_have(arguments, "force");
    if (status == INLAY_OK && !may_replace && file_kind(&disk_files, USUAL_PROJECT) != FILE_MISSING) {
        inlay_log_clear(log);
        status = log_error(log, INLAY_CANNOT_WRITE, IN_FILE(USUAL_PROJECT),
                           "it already exists, and was left as it is. Edit it, or replace it with --force");
    }
    if (status == INLAY_OK && !may_replace && arguments_have(arguments, "schema") && is_other_schema()) {
        status = log_error(log, INLAY_CANNOT_WRITE, IN_FILE(SCHEMA),
                           "it already exists, and is not inlay's, so nothing was written. Move it, or "
                           "replace it with --force");
    }
    status = status ? status : write_files(project, arguments_have(arguments, "schema"), log);
    buffer_free(&text);
    return status ? status : report(invocation, input, arguments->operand_count, is_tps);
}

static const Flag flags[] = {
    {"schema", NULL, "Also write " SCHEMA ", with which text editors complete and check the project"},
    {"force", NULL, "Replace an existing " USUAL_PROJECT},
    {"json", NULL, "Print the result as one JSON object"},
    {NULL},
};

const Command init_command = {
    .name = "init",
    .operands = "[DIR | FILE.tps...]",
    .summary = "Write ./" USUAL_PROJECT " for a folder of images, or from TexturePacker projects",
    .details = "With no argument it takes sprites, art, assets/sprites, assets, images or else this folder.\n"
               "Several .tps files become the atlases of one project.\n",
    .flags = flags,
    .most_operands = SIZE_MAX,
    .run = run,
};

static inlay_status run_schema(Invocation *invocation, Arguments *arguments) {
    (void)arguments;
    Buffer result = {0};
    schema_write(&result);
    return report_result(invocation, &result);
}

const Command schema_command = {
    .name = "schema",
    .operands = "> inlay.schema.json",
    .summary = "Print the JSON Schema of project files",
    .run = run_schema,
};
