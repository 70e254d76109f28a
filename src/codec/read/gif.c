// GIF, on giflib. Frames are drawn on a clear screen, as in browsers.
#include "codec/read/animation.h"

#if INLAY_GIF

#include <gif_lib.h>

enum { LZW_BEST_RATIO = 4096 };

typedef struct Gif {
    Reader *reader;
    GifFileType *handle;
    size_t offset;
    bool ran_out;
    int clear_index; /**< Of the frame to come, like the next two; -1 if there is none. */
    int delay;       /**< In hundredths of a second. */
    Disposal disposal;
    bool loops;
    uint32_t replays; /**< After the first showing, as browsers count them. */
} Gif;

static int supply_bytes(GifFileType *handle, GifByteType *bytes, int wanted) {
    Gif *gif = handle->UserData;
    size_t size = min_size((size_t)wanted, gif->reader->file.size - gif->offset);
    memcpy(bytes, gif->reader->file.data + gif->offset, size);
    gif->offset += size;
    gif->ran_out |= size < (size_t)wanted;
    return (int)size;
}

static inlay_status explain(const Gif *gif, int error) {
    if (error == D_GIF_ERR_NOT_ENOUGH_MEM) {
        return reader_no_memory(gif->reader);
    }
    const char *cause = GifErrorString(error);
    return gif->ran_out ? reader_cut_short(gif->reader)
                        : reader_damaged(gif->reader, cause ? cause : "it has no picture");
}

static bool read_extension(Gif *gif) {
    int code = 0;
    GifByteType *block = NULL;
    bool is_whole = DGifGetExtension(gif->handle, &code, &block);
    if (is_whole && code == GRAPHICS_EXT_FUNC_CODE && block && block[0] >= 4) {
        int method = block[1] >> 2 & 7; // early writers put "previous" one bit too high
        gif->clear_index = block[1] & 1 ? block[4] : -1;
        gif->delay = (int)little_endian_16(block + 2);
        gif->disposal = method == 2                  ? DISPOSAL_CLEAR
                        : method == 3 || method == 4 ? DISPOSAL_RESTORE
                                                     : DISPOSAL_KEEP;
    }
    bool counts_plays =
        is_whole && code == APPLICATION_EXT_FUNC_CODE && block && block[0] == 11 &&
        (memcmp(block + 1, "NETSCAPE2.0", 11) == 0 || memcmp(block + 1, "ANIMEXTS1.0", 11) == 0);
    while (is_whole && block) {
        is_whole = DGifGetExtensionNext(gif->handle, &block);
        if (counts_plays && is_whole && block && block[0] >= 3 && block[1] == 1) {
            gif->replays = little_endian_16(block + 2);
            gif->loops = gif->replays == 0;
        }
    }
    return is_whole;
}

static size_t color_table_size(uint8_t flags) {
    return flags & 0x80 ? 6U << (flags & 7) : 0;
}

// Steps over the blocks without decompressing them. A frame that is cut short counts, and fails when read.
static size_t count_frames(Bytes file) {
    enum { HEADER_SIZE = 13, DESCRIPTOR_SIZE = 10 };
    size_t count = 0;
    size_t at = HEADER_SIZE + color_table_size(file.data[10]);
    for (; at < file.size && (file.data[at] == ',' || file.data[at] == '!'); at++) {
        bool is_frame = file.data[at] == ',';
        count += is_frame;
        at += !is_frame
                  ? 2
                  : DESCRIPTOR_SIZE + 1 + (at + 9 < file.size ? color_table_size(file.data[at + 9]) : 0);
        while (at < file.size && file.data[at]) {
            at += file.data[at] + 1U;
        }
    }
    // An animation may lack its trailer, but anything else there hides further frames.
    return count +
           (count > 1 && (at < file.size ? file.data[at] != ';' && file.data[at] != 0 : at > file.size));
}

static bool find_frame(Gif *gif) {
    GifRecordType record = UNDEFINED_RECORD_TYPE;
    while (DGifGetRecordType(gif->handle, &record)) {
        if (record != EXTENSION_RECORD_TYPE || !read_extension(gif)) {
            return record == IMAGE_DESC_RECORD_TYPE;
        }
    }
    return false;
}

// A file may leave its colours to the reader; an index is then a shade of grey.
static void make_palette(const Gif *gif, Pixel *palette) {
    const ColorMapObject *map =
        gif->handle->Image.ColorMap ? gif->handle->Image.ColorMap : gif->handle->SColorMap;
    for (int i = 0; i < PALETTE_SIZE; i++) {
        GifByteType grey = map ? 0 : (GifByteType)i;
        GifColorType color = map && i < map->ColorCount ? map->Colors[i] : (GifColorType){grey, grey, grey};
        palette[i] = i == gif->clear_index ? 0 : pixel_make(color.Red, color.Green, color.Blue, 255);
    }
}

static inlay_status draw_frame(Gif *gif, const GifImageDesc *frame, int left, int top) {
    static const struct { int first, step; } passes[] = {{0, 1}, {0, 8}, {4, 8}, {2, 4}, {1, 2}};
    Reader *reader = gif->reader;
    GifPixelType *indices = scratch_reserve(&reader->decoder->samples, (size_t)frame->Width);
    Pixel *canvas = reader_clear_canvas(reader);
    if (!indices || !canvas) {
        return reader_no_memory(reader);
    }
    Pixel palette[PALETTE_SIZE];
    make_palette(gif, palette);
    for (size_t pass = frame->Interlace; pass < (frame->Interlace ? COUNT_OF(passes) : 1); pass++) {
        for (int y = passes[pass].first; y < frame->Height; y += passes[pass].step) {
            if (!DGifGetLine(gif->handle, indices, frame->Width)) {
                return explain(gif, gif->handle->Error);
            }
            expand_indices(reader->decoder->cpu, indices, (size_t)frame->Width, palette,
                           canvas + (size_t)(top + y) * (size_t)reader->size.w + left);
        }
    }
    return INLAY_OK;
}

static inlay_status start_frame(Gif *gif) {
    gif->clear_index = -1;
    gif->delay = 0;
    gif->disposal = DISPOSAL_KEEP;
    if (!find_frame(gif) || !DGifGetImageDesc(gif->handle)) {
        return explain(gif, gif->handle->Error);
    }
    const GifImageDesc *frame = &gif->handle->Image;
    if (frame->Width <= 0 || frame->Height <= 0) {
        return reader_damaged(gif->reader, "a frame is empty");
    }
    bool is_too_short =
        (size_t)frame->Width * (size_t)frame->Height / LZW_BEST_RATIO > gif->reader->file.size;
    return is_too_short ? reader_cut_short(gif->reader) : INLAY_OK;
}

static inlay_status add_frame(Gif *gif, Animation *animation) {
    const GifImageDesc *frame = &gif->handle->Image;
    AnimationFrame placement = {
        {frame->Left, frame->Top, frame->Width, frame->Height}, .blends = true, .disposal = gif->disposal};
    placement.milliseconds =
        gif->delay < 2 ? 0 : gif->delay * 10; // browsers take a hundredth as no delay given
    inlay_status status = reader_set_size(gif->reader, frame->Width, frame->Height);
    status = status ? status : draw_frame(gif, frame, 0, 0);
    return status ? status : animation_add(animation, &placement, gif->reader->decoder->canvas.data);
}

static inlay_status read_frames(Gif *gif, size_t count) {
    Animation animation;
    inlay_status status = animation_start(&animation, gif->reader, count);
    for (size_t i = 0; i < count && !status; i++) {
        status = i ? start_frame(gif) : INLAY_OK;
        status = status ? status : add_frame(gif, &animation);
    }
    return status ? status : animation_finish(&animation, gif->loops ? 0 : gif->replays + 1);
}

static inlay_status read_pictures(Gif *gif) {
    Reader *reader = gif->reader;
    const GifImageDesc *frame = &gif->handle->Image;
    inlay_status status = start_frame(gif);
    status = status ? status
                    : reader_set_size(reader, max_int(gif->handle->SWidth, frame->Left + frame->Width),
                                      max_int(gif->handle->SHeight, frame->Top + frame->Height));
    size_t count = reader->request->wants_parts ? count_frames(reader->file) : 1;
    if (!status && count > 1) {
        return read_frames(gif, count);
    }
    status = status ? status : draw_frame(gif, frame, frame->Left, frame->Top);
    if (status) {
        return status;
    }
    reader->decoded->has_more_frames = find_frame(gif);
    return reader_keep_canvas(reader);
}

static inlay_status read_gif(Reader *reader) {
    Gif gif = {reader};
    int error = 0;
    gif.handle = DGifOpen(&gif, supply_bytes, &error);
    if (!gif.handle) {
        return explain(&gif, error);
    }
    inlay_status status = read_pictures(&gif);
    DGifCloseFile(gif.handle, &error);
    return status;
}

#else
#define read_gif NULL
#endif

static bool is_gif(Bytes file) {
    return BYTES_MATCH(file, 0, "GIF87a") || BYTES_MATCH(file, 0, "GIF89a");
}

const Codec gif_codec = {{"GIF", (const char *const[]){".gif", NULL}}, is_gif, read_gif};
