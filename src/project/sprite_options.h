// Applying a project's rules to the sources.
#ifndef INLAY_PROJECT_SPRITE_OPTIONS_H
#define INLAY_PROJECT_SPRITE_OPTIONS_H

#include "project/name_search.h"
#include "project/options.h"

/**
 * Gives each source its options, and sets `used[pattern.number]` for each pattern that matches something.
 * `files` is NULL unless the sources are parts of those files.
 */
inlay_status assign_sprite_options(const inlay_options *options, Arena *arena, Sources *sources,
                                   const Sources *files, bool *used, inlay_log *log);

/** Readies `names` for the patterns of all the rules. False if memory runs out; free the index either way. */
bool index_names_for_rules(const RuleLists *lists, NameIndex *index, NameList *names);

#endif
