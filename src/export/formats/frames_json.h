// The parts of the JSON that TexturePacker made common, for the formats that are dialects of it.
#ifndef INLAY_EXPORT_FORMATS_FRAMES_JSON_H
#define INLAY_EXPORT_FORMATS_FRAMES_JSON_H

#include "export/export.h"

#define FRAMES_JSON_MARK "\"app\": \"inlay\""
/** As a minifier leaves it. */
#define FRAMES_JSON_TIGHT_MARK "\"app\":\"inlay\""
/** Opens the member "meta", which is the last. */
#define FRAMES_JSON_META ",\n  \"meta\": {\n    " FRAMES_JSON_MARK ",\n    \"version\": \"1.0\""
/** The fields of inlay_format_info that all dialects share. */
#define FRAMES_JSON_INFO                                                                          \
    .extension = ".json", .trim = true, .pivots = true, .slices = true, .points_and_boxes = true, \
    .animations = true, .outlines = true, .data = true

typedef enum FrameListing { FRAMES_IN_HASH, FRAMES_IN_ARRAY } FrameListing;
typedef enum ImageNaming { IMAGE_BY_NAME, IMAGE_BY_URL } ImageNaming;

/** All of a frame but its closing brace. */
void frames_json_open_frame(Buffer *out, const inlay_frame *frame, FrameListing listing);
/** The member "frames". */
void frames_json_frames(Buffer *out, const Atlas *atlas, size_t page, FrameListing listing);
/** The members that describe a page's image, and name those of its companions. */
void frames_json_image(Buffer *out, Export *export, size_t page, ImageNaming naming);

/** The file of a page, with "meta" left open. */
void frames_json_open_page(Buffer *out, Export *export, size_t page, FrameListing listing,
                           ImageNaming naming);
/** Closes "meta" and the file. */
void frames_json_close(Buffer *out);

#endif
