// The mark by which a page is known as ours. It holds the output's base name and the page's own file name,
// so a page that was renamed, or saved again as a sprite, is no longer ours.
#ifndef INLAY_CODEC_PAGE_MARK_H
#define INLAY_CODEC_PAGE_MARK_H

#include "base/file.h"
#include "codec/texture/texture.h"

/** In place of an output's name. No output has this one, since its extension is dropped. */
#define DIFF_PICTURE_OWNER "diff.png"

/**
 * What marks call the output of this name. An atlas named game@2x is not game at twice its scale, so it gets
 * an ending that no output has. NULL if memory runs out.
 */
const char *mark_owner(Arena *arena, const char *output_name);

/** NULL if memory runs out. */
char *mark_text(Arena *arena, const char *output_name, const char *file_name);

/** The same as hashes, for the formats other than PNG: DDS has room for no more. */
void mark_digest(const char *output_name, const char *file_name, char digest[TEXTURE_MARK_SIZE]);

/** Whether the file is a page that we wrote under this name: of that output, or of any if that is NULL. */
bool mark_is_on(Bytes file_start, const char *output_name, const char *file_name);

/** The same for the file at `path`, which goes by its own name. */
bool mark_is_on_file(const Files *fs, const char *path, const char *output_name);

/* Page names that hold a hash of the file, as in atlas-0.9f86d081884c7d65.png */

/** With the dot before it. */
enum { NAME_HASH_LENGTH = 17 };

/** NULL if memory runs out. */
char *name_with_hash(Arena *arena, const char *name, uint64_t hash);

/** The length of a name or path up to its hash, or up to its extension if it has none. */
size_t length_before_hash(const char *name);

#endif
