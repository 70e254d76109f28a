#include "cli/progress.h"

#include "base/buffer.h"
#include "base/system.h"
#include "host/terminal.h"

#include <stdio.h>

enum { BAR_WIDTH = 30, SWEEP_WIDTH = 6 };

static const double FIRST_DELAY = 0.25;
static const double REDRAW_DELAY = 0.08;

static void draw(unsigned draw_count, inlay_stage stage, size_t done, size_t total) {
    char cells[BAR_WIDTH + 1] = {0};
    for (size_t i = 0; i < BAR_WIDTH; i++) {
        // Work of unknown length gets a block that sweeps along.
        bool is_filled = total ? i * total < done * BAR_WIDTH
                               : (i + BAR_WIDTH - draw_count % BAR_WIDTH) % BAR_WIDTH < SWEEP_WIDTH;
        cells[i] = is_filled ? '#' : '-';
    }
    Buffer line = {0}; // written at once, or it would flicker
    buffer_printf(&line, "\r%-6s [%s]", inlay_stage_name(stage), cells);
    if (total) {
        buffer_printf(&line, " %3zu%%", done * 100 / total);
    }
    buffer_text(&line, "\033[K");
    terminal_write(buffer_string(&line), stderr);
    buffer_free(&line);
}

static bool update(void *user, inlay_stage stage, size_t done, size_t total) {
    ProgressBar *bar = user;
    if (!atomic_exchange(&bar->is_busy, true)) {
        double now = system_seconds();
        if (now >= bar->next_draw) {
            draw(bar->draw_count++, stage, done, total);
            bar->next_draw = now + REDRAW_DELAY;
        }
        bar->is_busy = false;
    }
    return true;
}

void progress_start(ProgressBar *bar, inlay_build *const *builds, size_t count) {
    bar->next_draw = system_seconds() + FIRST_DELAY;
    for (size_t i = 0; i < count && terminal_is_interactive(); i++) {
        inlay_build_on_progress(builds[i], update, bar);
    }
}

void progress_erase(const ProgressBar *bar) {
    if (bar->draw_count) {
        terminal_write("\r\033[K", stderr);
    }
}
