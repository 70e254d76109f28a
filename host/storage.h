// Storing results on a disk that other processes use too.
#ifndef INLAY_HOST_STORAGE_H
#define INLAY_HOST_STORAGE_H

#include "host/disk.h"

/** It locks the folders of a commit, and has the cache. */
extern const struct Storage disk_storage;

#endif
