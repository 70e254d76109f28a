// Any bytes as a TexturePacker project. What it becomes must be JSON.
#include "import/tps.h"
#include "base/json.h"
#include "host/system.h"
#include "support/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    inlay_log *log = inlay_log_create();
    Buffer text = {0};
    Arena arena = {0};
    JsonDocument document;
    REQUIRE(tps_convert(&system_host, (Bytes){data, size}, "nowhere/game.tps", "nowhere", &text, log) ==
                    INLAY_OK
                ? json_read(buffer_bytes(&text), "inlay.json", &arena, &document, NULL) == INLAY_OK
                : inlay_log_message(log, 0) != NULL);
    arena_free(&arena);
    buffer_free(&text);
    inlay_log_destroy(log);
    return 0;
}
