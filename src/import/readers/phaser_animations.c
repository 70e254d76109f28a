// The file of animations that Phaser loads beside an atlas.
#include "import/readers/readers.h"

// Phaser's own default.
static const double USUAL_RATE = 24;

static void read_animation(Parsing *parsing, inlay_atlas *atlas, const Json *entry) {
    const Json *frames = field(entry, "frames");
    size_t count = child_count(frames);
    ImportedAnimation *added =
        imported_add_animation(parsing, atlas, as_text(parsing, field(entry, "key")), count);
    double *durations = PARSING_ARRAY(parsing, double, count);
    if (!added || !durations) {
        return;
    }
    inlay_animation *animation = &added->animation;
    double rate = as_number(parsing, field(entry, "frameRate"));
    double length = as_number(parsing, field(entry, "duration"));
    animation->fps = rate = rate > 0              ? rate
                            : length > 0 && count ? 1000 * (double)count / length
                                                  : USUAL_RATE;
    animation->durations = durations;
    int replays = as_int(parsing, field(entry, "repeat"));
    animation->loop = replays < 0;
    animation->direction = as_flag(parsing, field(entry, "yoyo")) ? INLAY_PINGPONG : INLAY_FORWARD;
    animation->repeat = replays > 0 ? (replays + 1) * (1 + animation_turns(animation)) : 0;
    const char **names = added->frame_names = PARSING_ARRAY(parsing, const char *, count);
    PARSING_EACH (parsing, frame, frames) {
        double own = as_number(parsing, field(frame, "duration"));
        *names++ = as_text(parsing, need(parsing, frame, "frame"));
        *durations++ = own > 0 ? own : 1000 / rate;
        animation->fps = own > 0 ? 0 : animation->fps;
    }
}

void import_phaser_animations(Parsing *parsing, inlay_atlas *atlas) {
    PARSING_EACH (parsing, entry, field(parsing->document.root, "anims")) {
        read_animation(parsing, atlas, entry);
    }
}
