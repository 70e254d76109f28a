// The file of animations that Phaser loads beside an atlas.
#include "import/readers/readers.h"

// Phaser's own default.
static const double USUAL_RATE = 24;

// Each field is named once, however many animations have it.
static void warn_of_unused(Parsing *parsing, const Json *animations) {
    static const char *const keys[] = {"delay", "repeatDelay", "showOnStart", "hideOnComplete",
                                       "randomFrame"};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        PARSING_EACH (parsing, entry, animations) {
            const Json *value = field(entry, keys[i]);
            if (value && !says(value, "0") && !says(value, "false")) {
                parsing_warn_unused(parsing, value, "Pass it to Phaser's play()");
                break;
            }
        }
    }
}

// Another texture's frames may well have the names of this one's.
static bool has_one_texture(const Json *frames) {
    const Json *first = field(first_child(frames), "key");
    for (const Json *frame = first_child(frames); frame && first && first->text; frame = frame->next) {
        if (field(frame, "key") && !says(field(frame, "key"), first->text)) {
            return false;
        }
    }
    return true;
}

static void read_animation(Parsing *parsing, inlay_atlas *atlas, const Json *entry, double speed) {
    const Json *frames = field(entry, "frames");
    if (frames && (frames->type != JSON_ARRAY || !has_one_texture(frames))) {
        parsing_warn_unused(parsing, frames,
                            "The animation is left out, since it must list frames of one atlas");
        return;
    }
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
    rate = rate > 0 ? rate : length > 0 && count ? 1000 * (double)count / length : USUAL_RATE;
    animation->fps = rate * speed;
    animation->durations = durations;
    int replays = as_int(parsing, field(entry, "repeat"));
    animation->loop = replays < 0;
    animation->direction = as_flag(parsing, field(entry, "yoyo")) ? INLAY_PINGPONG : INLAY_FORWARD;
    animation->repeat = replays > 0 ? (replays + 1) * (1 + animation_turns(animation)) : 0;
    const char **names = added->frame_names = PARSING_ARRAY(parsing, const char *, count);
    PARSING_EACH (parsing, frame, frames) {
        double own = as_number(parsing, field(frame, "duration"));
        *names++ = as_text(parsing, need(parsing, frame, "frame"));
        *durations++ = (own > 0 ? own : 1000 / rate) / speed;
        animation->fps = own > 0 ? 0 : animation->fps;
    }
}

void import_phaser_animations(Parsing *parsing, inlay_atlas *atlas) {
    const Json *animations = field(parsing->document.root, "anims");
    double speed = as_number(parsing, field(parsing->document.root, "globalTimeScale"));
    PARSING_EACH (parsing, entry, animations) {
        read_animation(parsing, atlas, entry, speed > 0 ? speed : 1);
    }
    warn_of_unused(parsing, animations);
}
