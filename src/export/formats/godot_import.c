#include "export/formats/godot_import.h"

#include "base/file_trace.h"
#include "export/earlier.h"

void godot_copy_uid(Export *export, Buffer *out, const char *name) {
    static const char key[] = " uid=\"uid://";
    Bytes file = {0};
    if (export->status || (export->status = export_read_earlier(export, name, &file))) {
        return;
    }
    const char *header = (const char *)file.data;
    const char *uid = strstr(header, key);
    size_t length = uid ? strlen(key) + strspn(uid + strlen(key), "abcdefghijklmnopqrstuvwxyz0123456789") : 0;
    if (uid && uid < header + strcspn(header, "\n") && uid[length] == '"') {
        buffer_append(out, uid, length + 1);
        file_trace_spoil();
    }
}

// The editor fills in all that is left out. Its file ends with the section that has this key.
static void write_settings(Buffer *out, const char *old, const char *key) {
    const char *line = strstr(old, key);
    if (line) {
        const char *value = line + strlen(key);
        buffer_append(out, old, (size_t)(value - old));
        buffer_printf(out, "true%s", value + strcspn(value, "\r\n"));
    } else {
        buffer_printf(out, "%s%s%strue\n", *old ? old : "[remap]\n\nimporter=\"texture\"\n",
                      strstr(old, "\n[params]") ? "" : "\n[params]\n", key);
    }
}

static inlay_status write_import(Export *export, const char *image, const char *key) {
    const char *name = arena_printf(&export->arena, "%s.import", image);
    Bytes old = {0};
    inlay_status status = export_read_earlier(export, name, &old);
    if (status == INLAY_OK) {
        write_settings(export_file(export, name), (const char *)old.data, key);
        file_trace_spoil(); // the editor is about to complete it
    }
    return status;
}

static inlay_status write_imports(Export *export, const Atlas *atlas, const char *key) {
    inlay_status status = INLAY_OK;
    bool is_imported = !texture_holds_blocks(&atlas->settings->texture);
    for (size_t i = 0; is_imported && i < atlas->page_count && status == INLAY_OK; i++) {
        status = write_import(export, atlas->pages[i].image, key);
    }
    return status;
}

inlay_status godot_import_with_mipmaps(Export *export, const GodotDialect *dialect) {
    inlay_status status = write_imports(export, export->atlas, dialect->mipmaps_key);
    for (Plane plane = PLANE_NORMAL; plane < PLANE_COUNT && status == INLAY_OK; plane++) {
        const Atlas *companion = export->atlas->companions[plane];
        status = companion ? write_imports(export, companion, dialect->mipmaps_key) : INLAY_OK;
    }
    return status;
}
