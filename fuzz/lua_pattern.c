// Any bytes as a Lua pattern and its subject. The first byte is the length of the subject.
#include "export/script/pattern_cost.h"
#include "support/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size > 0 && data[0] < size) {
        size_t end = 1 + (size_t)data[0];
        pattern_cost(&(PatternSearch){{data + 1, data[0]}, {data + end, size - end}, 0, INT64_MAX, 100000});
    }
    return 0;
}
