// All that a program must define to link the core without host/.
#include "base/host.h"

CpuLevel system_cpu_level(void) {
    return CPU_PORTABLE;
}
