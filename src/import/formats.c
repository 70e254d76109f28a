// Which reader a data file needs. Its content decides, not its extension.
#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "import/parsing.h"
#include "import/readers/readers.h"

typedef void (*ReadFormat)(Parsing *parsing, inlay_atlas *atlas);

/** A format is known by a member at the top of its tree. */
typedef struct Signature {
    const char *key;
    JsonType type;
    ReadFormat read;
} Signature;

static const Signature signatures[] = {
    {"frames", JSON_OBJECT, import_frames_json},    {"frames", JSON_ARRAY, import_frames_json},
    {"textures", JSON_ARRAY, import_multiatlas},    {"sprites", JSON_OBJECT, import_baker},
    {"sprites", JSON_ARRAY, import_logicatlas},     {"plist", JSON_OBJECT, import_cocos2d},
    {"TextureAtlas", JSON_OBJECT, import_starling}, {"anims", JSON_ARRAY, import_phaser_animations},
};

static ReadFormat reader_of_tree(const Json *root) {
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const Json *member = field(root, signatures[i].key);
        if (member && member->type == signatures[i].type) {
            return signatures[i].read;
        }
    }
    return NULL;
}

// NULL if it is no atlas. JSON and XML are read into the document's root on the way.
static ReadFormat find_reader(Parsing *parsing) {
    const char *path = parsing->document.path;
    Bytes text = {(const uint8_t *)parsing->document.text, strlen(parsing->document.text)};
    const char *start = parsing->document.text + strspn(parsing->document.text, " \t\r\n");
    if (*start == '<') {
        if (strstr(start, "<TextureAtlas")) {
            xml_escape_attributes(parsing);
        }
        xml_read(parsing);
    } else if (*start == '{' || text_starts_with_any_case(path_extension(path), ".json")) {
        parsing->status =
            json_read_with_repeats(text, path, &parsing->scratch, &parsing->document, parsing->log);
        parsing->document.path = path;
    } else if (bytes_contain(text, "frame_rect") && bytes_contain(text, "untrimmed_size")) {
        return import_defold;
    } else if (bytes_contain(text, "bounds:") || bytes_contain(text, "xy:")) {
        return import_libgdx;
    }
    return parsing->status == INLAY_OK ? reader_of_tree(parsing->document.root) : NULL;
}

inlay_status imported_parse(inlay_atlas *atlas, Bytes file, const char *path, inlay_log *log) {
    Parsing parsing = {.arena = &atlas->arena, .log = log};
    const char *format = atlas->format;
    ReadFormat read = parsing_start(&parsing, file, path) ? find_reader(&parsing) : NULL;
    if (read) {
        read(&parsing, atlas);
    } else if (file.size == 0) {
        parsing_fail(&parsing, NULL, "the file is empty; export it again");
    } else if (text_equal_any_case(path_extension(path), ".tps")) {
        parsing_fail(&parsing, NULL,
                     "it is a TexturePacker project, not an atlas; convert it with `inlay init`");
    } else {
        parsing_fail(
            &parsing, NULL,
            "it is not an atlas that inlay reads. Those are TexturePacker, Phaser, Pixi and Aseprite "
            "JSON, libGDX and Spine .atlas, cocos2d .plist, Starling XML and Defold .tpinfo");
    }
    atlas->format = format ? format : atlas->format;
    arena_free(&parsing.scratch);
    return parsing.status;
}

bool inlay_atlas_detect(const char *path, bool *lacks_memory) {
    static const char *const sure[] = {".atlas", ".pack", ".plist", ".xml", ".tpinfo"};
    static const char *const possible[] = {".json", ".txt", ".paper2dsprites"};
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(sure); i++) {
        if (text_equal_any_case(extension, sure[i])) {
            return file_kind(AMBIENT_FILES, path) == FILE_REGULAR;
        }
    }
    bool is_possible = false;
    for (size_t i = 0; i < COUNT_OF(possible); i++) {
        is_possible |= text_equal_any_case(extension, possible[i]);
    }
    Parsing parsing = {0};
    parsing.arena = &parsing.scratch;
    Bytes file;
    bool is_atlas = is_possible && !text_equal(path_name(path), "inlay.json") &&
                    (parsing.status = parsing_load(path, &parsing.scratch, &file, NULL)) == INLAY_OK &&
                    parsing_start(&parsing, file, path) && find_reader(&parsing);
    arena_free(&parsing.scratch);
    if (lacks_memory && parsing.status == INLAY_NO_MEMORY) {
        *lacks_memory = true;
    }
    return is_atlas;
}
