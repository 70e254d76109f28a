// The Windows program has its codecs linked in, and loads nothing: a stray DLL beside some art must never
// run.
#include "base/library.h"

#include <stddef.h>

Library *library_open(const char *name, int version) {
    (void)name;
    (void)version;
    return NULL;
}

Library *library_open_file(const char *file) {
    (void)file;
    return NULL;
}

LibraryFunction library_function(Library *library, const char *name) {
    (void)library;
    (void)name;
    return NULL;
}

void library_close(Library *library) {
    (void)library;
}
