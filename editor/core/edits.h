// The edits of docs/editor-routes.md, as the least changes to a project's text. Nothing here writes a file.
#ifndef INLAY_EDITOR_CORE_EDITS_H
#define INLAY_EDITOR_CORE_EDITS_H

#include "base/containers.h"
#include "base/host.h"
#include "base/json_edit.h"

/** The atlas that is edited, as it stands before the edits. */
typedef struct EditedAtlas {
    const Host *host;
    const char *folder; /**< The project's: absolute and tidy. */
    size_t atlas;
    const inlay_options *options;
    const inlay_options *flags; /**< Those that override the text, or NULL. */
    const inlay_build *build;
    const inlay_log *messages; /**< They name the sprites that could not be packed. */
    inlay_project *project;
} EditedAtlas;

/** `edits` is a list. The caller checks that the text is still a valid project afterwards. */
inlay_status edits_apply(const EditedAtlas *edited, JsonEdit *project, const Json *edits, inlay_log *log);

/** Reads edits that the editor wrote itself, each after a comma, as a list. It frees `text`. */
inlay_status edits_parse(Buffer *text, Arena *arena, const Json **edits, inlay_log *log);

/** Both of those in turn. */
inlay_status edits_apply_text(const EditedAtlas *edited, JsonEdit *project, Buffer *text, inlay_log *log);

/** Makes one "sheet" edit, for a preview. */
inlay_status edits_apply_to_sheet(const EditedAtlas *edited, JsonEdit *project, const Json *edit,
                                  inlay_log *log);

// Looking things up in an edit, the options, a project's text or a build. These are in editing.c.

bool edit_is(const Json *edit, const char *op);

/** However its words are joined; NULL if there is none. */
const inlay_option_info *option_named(const char *name);

/** An option's value as the JSON that a person would type: 4, true, "BC", a list, or null. */
void option_write_value(Buffer *out, const inlay_options *options, const inlay_option_info *option);

/** Whether it is one of a rule's keys that say only how a sprite is packed. */
bool is_packing_key(const char *key);

enum { FILE_LIST_COUNT = 7 };

/** The options that list layers, tags or slices. */
extern const char *const file_list_keys[FILE_LIST_COUNT];

/** By the index of its key. */
inlay_texts file_list(const inlay_sprite_settings *sprite, size_t index);

/** An atlas's entry in "atlases"; NULL if the project has no such list. */
const Json *atlas_entry(const Json *root, size_t index);

/** The path in an exclusion, if that is one which the editor writes. NULL if memory runs out. */
const char *exclusion_path(Arena *arena, const char *pattern);

/** Maps each frame's name, which is not copied, to its index. False if memory runs out. */
bool index_frames(const inlay_build *build, TextMap *frames);

/** NULL if there is none. */
const inlay_animation *animation_named(const inlay_build *build, const char *name);

static inline const char *animation_frame_name(const inlay_build *build, const inlay_animation *animation,
                                               size_t position) {
    return inlay_build_frame(build, animation->frames[position])->name;
}

/** By inlay_direction. */
extern const char *const direction_words[];

#endif
