// The projects that were opened last. The list is a convenience, so a failure to keep it is not reported.
#ifndef INLAY_EDITOR_CORE_RECENT_H
#define INLAY_EDITOR_CORE_RECENT_H

/** `path` is absolute, and something that the route `open` takes. It need not exist yet. */
void recent_add(const char *path);

#endif
