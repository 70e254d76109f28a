// The frame of the new project: its inputs and outputs, for one atlas or several.
#include "import/tps/tps.h"

#include "base/file.h"
#include "base/glob.h"
#include "base/json_write.h"
#include "base/path.h"
#include "base/text.h"
#include "import/project_text.h"
#include "import/xml.h"

// The first that matches counts.
static const TpsExporter exporters[] = {
    {"{json,phaser-json-hash,unity,unreal-paper2d}", "json-hash"},
    {"{json-array,phaser-json-array,melonjs}", "json-array"},
    {"phaser", "phaser"},
    {"pixijs*", "pixi"},
    {"libgdx", "libgdx", .drops_extensions = true},
    {"spine", "spine", .drops_extensions = true},
    {"{sparrow,starling}", "starling", .drops_extensions = true},
    {"cocos2d*", "cocos2d"},
    {"unity-texture2d", "unity", .drops_extensions = true},
    {"godot*", "godot"},
    {"love2d", "love"},
    {"css*", "css"},
    {"defold*", NULL, .drops_extensions = true},
    {"**", NULL},
};

static void write_inputs(Tps *tps, const char *before, const Json *inputs) {
    const char **paths = PARSING_ARRAY(tps->parsing, const char *, child_count(inputs));
    size_t count = 0;
    PARSING_EACH (tps->parsing, input, inputs) {
        const char *path = tps_path(tps, input->text);
        paths[count++] = tps_path_below(tps, tps->folder, path);
        if (file_kind(AMBIENT_FILES, tps_path_on_disk(tps, path)) == FILE_MISSING) {
            log_warning(tps->parsing->log, IN_FILE(tps->parsing->document.path),
                        "its input %s is missing; put it there, or correct \"input\" in the project", path);
        }
    }
    write_texts(tps->out, before, paths, count);
}

// {n} and {n1} stand for a page or a sheet, and {v} for a variant. One that stands for nothing takes its
// hyphen along.
static const char *fill_in(const Tps *tps, const char *pattern, const char *sheet) {
    static const char *const marks[] = {"{n}", "{n0}", "{n1}", "{v}"};
    Buffer text = {0};
    const char *end = path_extension(pattern);
    for (const char *at = pattern; at < end;) {
        size_t mark = 0;
        while (mark < COUNT_OF(marks) && !text_starts_with(at, marks[mark])) {
            mark++;
        }
        if (mark == COUNT_OF(marks)) {
            buffer_char(&text, *at++);
            continue;
        }
        at += strlen(marks[mark]);
        const char *filling =
            marks[mark][1] == 'n' ? sheet : as_text(tps->parsing, field(tps->variant, "extension"));
        if (filling && *filling) {
            buffer_text(&text, filling);
        } else if (text.size && strchr("-_", text.data[text.size - 1])) {
            text.size--;
        } else if (!text.size || text.data[text.size - 1] == '/') {
            at += at < end && strchr("-_/", *at);
        }
    }
    return or_empty(tps->parsing, buffer_move_text(&text, tps->parsing->arena));
}

// Exporters name their files' roles freely, and most call the main one "data".
static const char *data_pattern(const Tps *tps) {
    const Json *files = field(tps->root, "dataFileNames");
    const char *name = tps_path(tps, as_text(tps->parsing, field(field(files, "data"), "name")));
    PARSING_EACH (tps->parsing, file, files) {
        name = *name ? name : tps_path(tps, as_text(tps->parsing, field(file, "name")));
    }
    name = *name ? name : tps_path(tps, as_text(tps->parsing, field(tps->root, "dataFileName")));
    return *name ? name : path_name(tps->parsing->document.path);
}

static void write_output(Tps *tps, const char *before, const char *sheet) {
    const char *pattern = data_pattern(tps);
    const char *output = fill_in(tps, pattern, sheet);
    const char *image =
        fill_in(tps, tps_path(tps, as_text(tps->parsing, field(tps->root, "textureFileName"))), sheet);
    if (*image && !text_equal(image, output)) {
        TPS_LEAVE_OUT(tps, "the image's own name, %s. Pages are named after the data file", image);
    }
    const char *mark = strstr(path_name(pattern), "{n");
    if (!sheet && mark && tps_has_multipack(tps) && strstr(pattern, "{n") == mark &&
        !strstr(mark + 1, "{n")) {
        output = fill_in(tps, pattern, mark[2] == '1' ? "{n1}" : "{n}"); // the game loads its pages by number
    } else if (sheet && !strstr(pattern, "{n")) {
        output = or_empty(tps->parsing, arena_printf(tps->parsing->arena, "%s-%s", output, sheet));
    } else if (!*path_name(output)) {
        output = or_empty(tps->parsing, path_join(tps->parsing->arena, output, "atlas"));
    }
    json_text(tps->out, before, tps_path_below(tps, tps->folder, output));
}

static void write_sheets(Tps *tps, const Json *sheets) {
    const char *before = PROJECT_KEY("atlases") "[\n    {\n      \"name\": ";
    PARSING_EACH (tps->parsing, sheet, sheets) {
        const Json *inputs = field(sheet, "files");
        if (child_count(inputs) && sheet->key) {
            json_text(tps->out, before, sheet->key);
            write_inputs(tps, ",\n      \"input\": ", inputs);
            write_output(tps, ",\n      \"output\": ", sheet->key);
            tps_write_rules(tps, inputs, "      ");
            before = "\n    },\n    {\n      \"name\": ";
        }
    }
    buffer_text(tps->out, "\n    }\n  ]");
}

static void write_project(Tps *tps) {
    const Json *sheets = field(tps->root, "fileLists");
    const Json *inputs = field(tps->root, "fileList");
    size_t sheet_count = 0;
    PARSING_EACH (tps->parsing, sheet, sheets) {
        if (child_count(field(sheet, "files")) && sheet->key) {
            inputs = field(sheet, "files");
            sheet_count++;
        }
    }
    if (!child_count(inputs)) {
        parsing_fail(tps->parsing, NULL,
                     "it lists no sprites; start from their folder with `inlay init DIR`");
    }
    PARSING_EACH (tps->parsing, variant, field(tps->root, "autoSDSettings")) {
        tps->variant = !tps->variant && tps_variant_scale(tps, variant) == 1 ? variant : tps->variant;
    }
    buffer_text(tps->out, "{\n  \"version\": 1");
    if (sheet_count <= 1) {
        write_inputs(tps, PROJECT_KEY("input"), inputs);
        write_output(tps, PROJECT_KEY("output"), NULL);
    }
    tps_write_settings(tps);
    if (sheet_count <= 1) {
        tps_write_rules(tps, inputs, "  ");
    } else {
        write_sheets(tps, sheets);
    }
    buffer_text(tps->out, "\n}\n");
}

inlay_status tps_convert(Bytes file, const char *path, const char *folder, Buffer *out, inlay_log *log) {
    Parsing parsing = {.log = log};
    parsing.arena = &parsing.scratch;
    if (parsing_start(&parsing, file, path)) {
        xml_read(&parsing);
    }
    const Json *root = xml_keyed_value(&parsing, field(field(parsing.document.root, "data"), "struct"));
    const char *exporter = as_text(&parsing, field(root, "dataFormat"));
    if (!exporter) {
        parsing_fail(&parsing, NULL, "it is not a TexturePacker project; name the .tps file that it saved");
    } else {
        Tps tps = {&parsing, out, root, field(root, "globalSpriteSettings"), folder, exporters};
        while (!glob_match(tps.exporter->name, exporter, strlen(exporter))) {
            tps.exporter++;
        }
        write_project(&tps);
    }
    parsing_check_memory(&parsing, !out->failed);
    arena_free(&parsing.scratch);
    return parsing.status;
}

// The way from the project's folder to that of the .tps.
static const char *way_between(Arena *arena, const char *project_path, const char *path) {
    const char *folders[] = {path_parent(arena, project_path), path_parent(arena, path)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        folders[i] = folders[i] ? file_resolve(AMBIENT_FILES, arena, *folders[i] ? folders[i] : ".") : NULL;
    }
    return folders[0] && folders[1] ? path_relative(arena, folders[0], folders[1]) : NULL;
}

inlay_status inlay_project_import(const char *path, const char *project_path, inlay_project **project,
                                  inlay_log *log) {
    Arena arena = {0};
    Buffer text = {0};
    Bytes file;
    *project = NULL;
    const char *folder = way_between(&arena, project_path, path);
    inlay_status status = folder ? parsing_load(path, &arena, &file, log) : log_no_memory(log);
    status = status ? status : tps_convert(file, path, folder, &text, log);
    inlay_log *faults = status ? NULL : inlay_log_create();
    if (status == INLAY_OK &&
        (status = inlay_project_parse(text.data, text.size, project_path, project, faults))) {
        const inlay_message *fault = inlay_log_message(faults, 0);
        status = fault
                     ? log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                                 "a setting cannot be converted: %s. Change it in TexturePacker", fault->text)
                     : log_no_memory(log);
    }
    inlay_log_destroy(faults);
    buffer_free(&text);
    arena_free(&arena);
    return status;
}
