#include "base/library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

Library *library_open(const char *name, int version) {
    char file[64];
#ifdef __APPLE__
    snprintf(file, sizeof file, "lib%s.%d.dylib", name, version);
#else
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
#endif
    return library_open_file(file);
}

Library *library_open_file(const char *file) {
    return dlopen(file, RTLD_LAZY | RTLD_LOCAL);
}

LibraryFunction library_function(Library *library, const char *name) {
    void *address = dlsym(library, name);
    LibraryFunction function = NULL;
    memcpy(&function, &address, sizeof function); // ISO C has no cast from data to function pointers
    return function;
}

void library_close(Library *library) {
    if (library) {
        dlclose(library);
    }
}
