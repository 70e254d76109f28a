#include "editor/core/request.h"

#include "base/path.h"
#include "base/text.h"
#include "base/unicode.h"

const char *request_text(const Json *request, const char *key, const char *otherwise) {
    const Json *member = find_member(request, key);
    return member && member->type != JSON_NULL && member->text && *member->text ? member->text : otherwise;
}

bool request_wants(const Json *request, const char *key) {
    return text_equal(request_text(request, key, ""), "true");
}

// No part may be empty or start with a dot, which rules out "..", a root, and files that packing would not
// see.
bool is_plain_name(const char *name) {
    for (const char *at = name; *at; at++) {
        bool starts_part = at == name || at[-1] == '/';
        if ((uint8_t)*at < ' ' || *at == ':' || (starts_part && (*at == '/' || *at == '.'))) {
            return false;
        }
    }
    return *path_name(name) && utf8_is_valid(name);
}
