// A file system that is held in memory.
#ifndef INLAY_BASE_MEMORY_FILES_H
#define INLAY_BASE_MEMORY_FILES_H

#include "base/file.h"

/** It starts as an empty current folder, "/". It has no links, and case matters. NULL if memory runs out. */
Files *memory_files_create(const Allocator *allocator);
void memory_files_destroy(Files *fs);

/** A regular file's bytes without a copy, until it next changes. They are followed by a zero. */
int memory_files_content(const Files *fs, const char *path, Bytes *content);

#endif
