#include "base/host.h"

#include "base/path.h"
#include "base/text.h"

#include <stdio.h>

const char *host_home_folder(const Host *host) {
    return host_variable(host, PATHS_OF_WINDOWS ? "USERPROFILE" : "HOME");
}

static int days_in_month(int year, int month) {
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return days[month] + (month == 1 && is_leap);
}

bool host_timestamp(const Host *host, char text[TIMESTAMP_SIZE]) {
    const int64_t year_10000 = 253402300800;
    const char *given = host_variable(host, "SOURCE_DATE_EPOCH");
    int64_t seconds = given && *given ? 0 : host_time_ns(host) / 1000000000;
    for (; given && *given; given++) {
        seconds = seconds * 10 + (*given - '0');
        if (!char_is_digit(*given) || seconds >= year_10000) {
            return false;
        }
    }
    int day = (int)(seconds / 86400);
    int second = (int)(seconds % 86400);
    int months = 1970 * 12;
    for (; day >= days_in_month(months / 12, months % 12); months++) {
        day -= days_in_month(months / 12, months % 12);
    }
    return snprintf(text, TIMESTAMP_SIZE, "%d-%02d-%02dT%02d:%02d:%02dZ", months / 12, months % 12 + 1,
                    day + 1, second / 3600, second / 60 % 60, second % 60) < TIMESTAMP_SIZE;
}
