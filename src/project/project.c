// A project file's top level and its atlases.
#include "base/file.h"
#include "base/hash.h"
#include "base/limits.h"
#include "base/output_path.h"
#include "base/path.h"
#include "base/text_map.h"
#include "project/project_reader.h"

#include <errno.h>
#include <stdlib.h>

enum { MOST_ATLASES = 10000 };

typedef struct ProjectAtlas {
    const char *name;
    inlay_options *options;
} ProjectAtlas;

struct inlay_project {
    RuleBook *book;
    ProjectAtlas *atlases;
    size_t atlas_count;
};

static void assign(ProjectReader *reader, inlay_options *options, const Option *option, const Json *value,
                   const char *text) {
    Buffer fault = {0};
    if (text) {
        reader_take_fault(reader, value, options_assign(options, option, text, value->span.start, &fault),
                          &fault);
    }
}

static void read_atlas_option(ProjectReader *reader, const Option *option, const Json *value, void *target) {
    inlay_options *options = ((ProjectAtlas *)target)->options;
    if (!option->info.adds_up || json_list_starts_afresh(value)) {
        options_reset(options, option);
    }
    if (option->info.is_list && value->type == JSON_ARRAY) {
        for (const Json *item = first_list_item(&option->info, value); item; item = item->next) {
            assign(reader, options, option, item, read_option_text(reader, &option->info, item));
        }
    } else if (value->type != JSON_NULL) {
        assign(reader, options, option, value, read_option_text(reader, &option->info, value));
    }
}

static void read_atlas_rules(ProjectReader *reader, const Json *value, void *target) {
    read_rules(reader, value, &((ProjectAtlas *)target)->options->lists);
}

static void read_atlas_animations(ProjectReader *reader, const Json *value, void *target) {
    read_animations(reader, value, &((ProjectAtlas *)target)->options->lists);
}

static void read_name(ProjectReader *reader, const Json *value, void *target) {
    if (value->type == JSON_STRING && *value->text) {
        ((ProjectAtlas *)target)->name = value->text;
    } else {
        reader_fail(reader, value->span.start, "name must be text in quotes, as \"ui\"");
    }
}

static bool takes_any_option(const Option *option) {
    return option != NULL;
}

// The last keys are those of an atlas.
static const Key project_keys[] = {
    {"$schema", NULL, "Where editors find this schema", "\"type\":\"string\""},
    {"version", NULL, "The version of the project format", "\"const\":1"},
    {"atlases", NULL, "Several atlases, each of which overrides the top level",
     "\"type\":\"array\",\"minItems\":1,\"items\":{\"$ref\":\"#/definitions/atlas\"}"},
    {"name", read_name, "The atlas's name for --atlas; by default that of its output", "\"type\":\"string\""},
    {"rules", read_atlas_rules, "Settings for particular sprites. Later rules override earlier ones",
     "\"type\":\"array\",\"items\":{\"$ref\":\"#/definitions/rule\"}"},
    {"animations", read_atlas_animations,
     "Timing for animations that were found, and animations listed by hand",
     "\"type\":\"object\",\"additionalProperties\":{\"anyOf\":[{\"$ref\":\"#/definitions/animation\"},"
     "{\"type\":[\"string\",\"array\"],\"items\":{\"type\":\"string\"}},{\"const\":false}]}"},
    {"$comment", NULL, "A note for people", NULL},
    {NULL},
};

const Section project_section = {"a project", "to the top level", project_keys, takes_any_option,
                                 read_atlas_option};
const Section atlas_section = {"an atlas", NULL, project_keys + 3, takes_any_option, read_atlas_option};

// Comes first, since a newer file may hold anything.
static bool check_version(ProjectReader *reader, const Json *root) {
    static const inlay_option_info version_info = {
        .name = "version", .type = INLAY_OPTION_INTEGER, .minimum = 1, .maximum = INT32_MAX};
    const Json *member = find_member(root, "version");
    int version = PROJECT_VERSION;
    if (member && read_as_option(reader, &version_info, member, &version) && version > PROJECT_VERSION) {
        reader_fail(reader, member->span.start,
                    "this project has version %d, which is newer than the version %d that inlay %s reads. "
                    "Upgrade inlay",
                    version, PROJECT_VERSION, INLAY_VERSION);
    }
    if (find_member(root, "meta") && find_member(root, "frames")) {
        reader_fail(reader, root->span.start,
                    "this is an atlas's data, not a project. `inlay init DIR` writes one");
    }
    return reader->status == INLAY_OK;
}

// An atlas with a name, and no output of its own, is written under that name.
static void settle_name_and_output(ProjectReader *reader, const Json *object, ProjectAtlas *atlas) {
    const Option *option = option_find("output");
    const char *output = options_was_set(atlas->options, "output") ? atlas->options->settings.output : NULL;
    if (!output || (atlas->name && !*path_name(output) && !find_member(object, "output"))) {
        const char *name = atlas->name ? atlas->name : option->info.default_value;
        output = path_join(reader->arena, output ? output : reader->folder, name);
        assign(reader, atlas->options, option, object, reader_check_memory(reader, (char *)output));
    }
    OutputPath path = {0};
    if (!atlas->name && output) {
        output_path_split(reader->arena, output, &path);
        atlas->name = reader_check_memory(reader, (char *)path.name);
    }
}

static void read_atlases(ProjectReader *reader, const Json *list, const inlay_options *common,
                         inlay_project *project) {
    TextMap names = {0};
    reader->atlas_count = 1;
    JSON_EACH (item, list) {
        ProjectAtlas *atlas = &project->atlases[project->atlas_count];
        if (!(atlas->options = reader_check_memory(reader, options_copy(common)))) {
            break;
        }
        size_t index = project->atlas_count++;
        read_section(reader, item, &atlas_section, atlas);
        settle_name_and_output(reader, item, atlas);
        // Atlases that differ in the folder of their output may share its last part.
        size_t first =
            atlas->name && find_member(item, "name") ? text_map_add(&names, atlas->name, index) : index;
        if (first == TEXT_MAP_MISSING) {
            reader_check_memory(reader, NULL);
        } else if (first != index) {
            reader_fail(reader, item->span.start, "two atlases are named \"%s\"; rename one", atlas->name);
        }
    }
    text_map_free(&names);
}

static void read_project(ProjectReader *reader, const Json *root, inlay_project *project) {
    const Json *list = find_member(root, "atlases");
    if (list && (list->type != JSON_ARRAY || list->count == 0 || list->count > MOST_ATLASES)) {
        reader_fail(
            reader, list->span.start,
            "atlases must be a list of 1 to %d objects, as [{\"name\": \"ui\", \"input\": \"art/ui\"}]",
            MOST_ATLASES);
        list = NULL;
    }
    reader->book->atlas_count = reader->atlas_count = list ? list->count : 1;
    reader->book->atlases = list ? list->span : (JsonSpan){0};
    project->atlases =
        reader_check_memory(reader, ARENA_ARRAY(reader->arena, ProjectAtlas, reader->atlas_count));
    ProjectAtlas common = {.options =
                               project->atlases ? reader_check_memory(reader, inlay_options_create()) : NULL};
    if (!common.options) {
        return;
    }
    common.options->book = rule_book_retain(reader->book);
    read_section(reader, root, &project_section, &common);
    if (list) {
        if (reader_check_memory(reader, options_share(common.options) ? common.options : NULL)) {
            read_atlases(reader, list, common.options, project);
        }
        inlay_options_destroy(common.options);
    } else {
        settle_name_and_output(reader, root, &common);
        project->atlases[project->atlas_count++] = common;
    }
}

static inlay_status fail_too_large(const char *path, inlay_log *log) {
    return log_error(log, INLAY_BAD_INPUT, IN_FILE(path),
                     "it is larger than the limit of %d MiB for a project file; use patterns in its rules",
                     LIMIT_PROJECT_BYTES >> 20);
}

static inlay_status parse(Bytes text, const char *path, inlay_project *project, inlay_log *log) {
    static const Section *const sections[] = {&project_section, &rule_section, &animation_section, NULL};
    RuleBook *book = project->book;
    ProjectReader reader = {book, &book->arena, path_parent(&book->arena, path), sections, .log = log};
    inlay_status status =
        reader.folder ? json_read(text, path, &book->arena, &book->document, log) : log_no_memory(log);
    if (status == INLAY_OK && check_version(&reader, book->document.root)) {
        book->text_hash = hash_text(book->document.text);
        read_project(&reader, book->document.root, project);
    }
    return status ? status : reader.status;
}

inlay_status inlay_project_parse(const void *text, size_t size, const char *path, inlay_project **project,
                                 inlay_log *log) {
    *project = NULL;
    if (size > LIMIT_PROJECT_BYTES) {
        return fail_too_large(path, log);
    }
    inlay_project *made = calloc(1, sizeof *made);
    inlay_status status = made && (made->book = rule_book_create())
                              ? parse((Bytes){text, size}, path, made, log)
                              : log_no_memory(log);
    if (status == INLAY_OK) {
        *project = made;
    } else {
        inlay_project_destroy(made);
    }
    return status;
}

inlay_status inlay_project_load(const char *path, inlay_project **project, inlay_log *log) {
    Scratch scratch = {0};
    Bytes text;
    *project = NULL;
    int error = file_read(AMBIENT_FILES, path, LIMIT_PROJECT_BYTES, &scratch, &text, NULL);
    inlay_status status =
        error ? INLAY_BAD_INPUT : inlay_project_parse(text.data, text.size, path, project, log);
    scratch_free(&scratch);
    if (error == ENOENT || error == ENOTDIR) {
        return log_error(log, INLAY_NOT_FOUND, IN_FILE(path),
                         "no such project file; `inlay init DIR` writes one");
    }
    if (error == EFBIG) {
        return fail_too_large(path, log);
    }
    return error ? log_error(log, status, IN_FILE(path), "cannot be read: %s", file_error_text(error))
                 : status;
}

void inlay_project_destroy(inlay_project *project) {
    if (!project) {
        return;
    }
    for (size_t i = 0; i < project->atlas_count; i++) {
        inlay_options_destroy(project->atlases[i].options);
    }
    rule_book_release(project->book);
    free(project);
}

const char *inlay_project_text(const inlay_project *project) {
    return project->book->document.text;
}

const char *inlay_project_atlas_name(const inlay_project *project, size_t index) {
    return index < project->atlas_count ? project->atlases[index].name : NULL;
}

inlay_options *inlay_project_options(inlay_project *project, size_t index) {
    return index < project->atlas_count ? project->atlases[index].options : NULL;
}
