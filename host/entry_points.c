// The functions of inlay.h that take no host. Each is its `_with` form on the disk and the system's threads.
#include "host/system.h"
