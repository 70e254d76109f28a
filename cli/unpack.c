// inlay unpack
#include "base/output_path.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/report.h"
#include "editor/core/file_kinds.h"
#include "host/system.h"

#include <stdlib.h>

static void mention_next_page(const inlay_atlas *atlas, Arguments *arguments, inlay_log *log) {
    const char *path = arguments->operands[0];
    if (inlay_atlas_page(atlas, 1)) {
        return;
    }
    PathList files = {0};
    page_files_around(&disk_files, &arguments->arena, path, &files);
    if (files.count > 1) {
        log_note(log, IN_FILE(path),
                 "%s looks like a further page. To unpack them all, name them all, as in: %s %s",
                 path_name(files.items[text_equal(files.items[0], path)]), files.items[0], files.items[1]);
    }
    free(files.items);
}

static inlay_status report(const Invocation *invocation, const inlay_atlas *atlas, const char *folder,
                           const char *project) {
    size_t sprites = 0;
    size_t animations = 0;
    while (inlay_atlas_frame(atlas, sprites)) {
        sprites++;
    }
    while (inlay_atlas_animation(atlas, animations)) {
        animations++;
    }
    Buffer result = {0};
    if (invocation->json) {
        json_text(&result, "{\"data\":{\"folder\":", folder);
        json_text(&result, ",\"project\":", project);
        json_int(&result, ",\"sprites\":", (int64_t)sprites);
        json_int(&result, ",\"animations\":", (int64_t)animations);
        buffer_text(&result, ",\"messages\":");
        log_write_json(&result, invocation->log);
        buffer_text(&result, "}}\n");
    } else if (!invocation->quiet) {
        buffer_printf(&result, "Unpacked %zu sprite%s", sprites, plural(sprites));
        if (animations) {
            buffer_printf(&result, " and %zu animation%s", animations, plural(animations));
        }
        buffer_printf(&result, " into %s. `inlay pack %s` packs them again.\n", folder, project);
    }
    return report_result(invocation, &result);
}

static inlay_status unpack(Invocation *invocation, Arguments *arguments, inlay_atlas *atlas) {
    const char *folder = arguments_value(arguments, "output");
    folder = folder ? folder : path_stem(&arguments->arena, arguments->operands[0]);
    const char *project = folder ? path_join(&arguments->arena, folder, USUAL_PROJECT) : NULL;
    if (!project) {
        return log_no_memory(invocation->log);
    }
    invocation->quiet = arguments_have(arguments, "quiet");
    mention_next_page(atlas, arguments, invocation->log);
    inlay_status status =
        inlay_atlas_unpack(atlas, folder, arguments_have(arguments, "force"), invocation->log);
    return status ? status : report(invocation, atlas, folder, project);
}

static inlay_status run(Invocation *invocation, Arguments *arguments) {
    inlay_atlas *atlas = NULL;
    inlay_status status =
        inlay_atlas_open(arguments->operands, arguments->operand_count, &atlas, invocation->log);
    status = status ? status : unpack(invocation, arguments, atlas);
    inlay_atlas_destroy(atlas);
    return status;
}

static const Flag flags[] = {
    {"output", "DIR", "The folder for the sprites; by default it is named after the data file", 'o'},
    {"force", NULL, "Replace files that are already there"},
    {"json", NULL, "Print the result as one JSON object"},
    {"quiet", NULL, "Print only errors"},
    {NULL},
};

const Command unpack_command = {
    .name = "unpack",
    .operands = "DATA... [-o DIR]",
    .summary = "Turn an atlas back into sprites and a project file",
    .details =
        "DATA is the atlas's data file, or one for each page: TexturePacker, Phaser, Pixi or Aseprite JSON,\n"
        "libGDX or Spine .atlas, cocos2d .plist, Starling XML, or Defold .tpinfo. Each sprite becomes\n"
        "DIR/NAME.png at its source size, and DIR/inlay.json keeps its pivot, slice and animations.\n",
    .flags = flags,
    .most_operands = SIZE_MAX,
    .run = run,
};
