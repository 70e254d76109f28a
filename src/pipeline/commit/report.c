// The "report" option: one web page that shows the atlases and needs no other file.
#include "base/path.h"
#include "base/text.h"
#include "codec/png_write.h"
#include "export/escape.h"
#include "geometry/rect.h"
#include "pipeline/commit/commit.h"

#include <math.h>

/* What every report has: its style, its controls and their script */

// The banner comes first, so that a page of the user's own is never replaced.
static const char report_opening[] =
    "<!--" CODE_BANNER "-->\n"
    "<!doctype html>\n"
    "<html lang=\"en\"><meta charset=\"utf-8\"><title>Atlas report</title>\n"
    "<meta name=\"viewport\" content=\"width=device-width\"><link rel=\"icon\" href=\"data:,\">\n"
    "<style>\n"
    "html { margin: 0; background: #121317; color: #e7e9ef; font: 14px/1.4 system-ui, sans-serif;\n"
    "  color-scheme: dark } body { margin: 0 }\n"
    "header { position: sticky; top: 0; display: flex; gap: 20px; align-items: center; padding: 10px 24px;\n"
    "  background: #1b1d23; border-bottom: 1px solid #2b2e37 }\n"
    "header b { margin-right: auto }\n"
    "section { display: grid; grid-template-columns: minmax(0, 1fr) 500px; gap: 0 28px; padding: 8px 24px }\n"
    "@media (max-width: 900px) { section { display: block } }\n"
    "h1, dl { grid-column: 1 / -1; margin: 12px 0 0 }\n"
    "h1 { font-size: 22px } h2 { font-size: 14px; margin: 20px 0 8px } h2 span { font-weight: 400 }\n"
    "dl { display: flex; flex-wrap: wrap; gap: 8px 32px } dd { margin: 0; font-size: 18px }\n"
    "dt, th, small, p, h2 span { color: #969db0 }\n"
    "svg { display: block; background: repeating-conic-gradient(#24272f 0 25%, #2c3039 0 50%) 0 0/16px 16px "
    "}\n"
    ".view { overflow: auto } .page { width: min(100%, var(--fit)); image-rendering: var(--pixels) }\n"
    "body:has(#large:checked) .page { width: max(200%, var(--full)); image-rendering: pixelated }\n"
    "body:has(#large:checked) .view { max-height: 85vh }\n"
    "path { fill: transparent; stroke: #8f9aff99; vector-effect: non-scaling-stroke }\n"
    "body:has(#outlines:not(:checked)) path:not(.lit, .found) { stroke: none }\n"
    "path.found { fill: #4ade8055; stroke: #4ade80 }\n"
    "path.lit { fill: #fbbf2444; stroke: #fbbf24; stroke-width: 2 }\n"
    "table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums }\n"
    "th, td { padding: 4px 6px; text-align: right; font-weight: 400; border-bottom: 1px solid #2b2e37 }\n"
    "tr > :nth-child(2) { text-align: left; overflow-wrap: anywhere; width: 100% }\n"
    "tr > :nth-child(n + 3) { white-space: nowrap } td svg { width: 44px; height: 44px }\n"
    "tbody tr:hover { background: #ffffff12; cursor: pointer }\n"
    "#tip { position: fixed; padding: 6px 10px; border-radius: 6px; background: #2f333d; white-space: pre;\n"
    "  pointer-events: none; box-shadow: 0 4px 16px #000a }\n"
    "</style>\n"
    "<header><b>inlay report</b><input id=\"find\" type=\"search\" placeholder=\"Find a sprite\"\n"
    "aria-label=\"Find a sprite\"><label><input id=\"outlines\" type=\"checkbox\" checked> Outlines</label>\n"
    "<label><input id=\"large\" type=\"checkbox\"> Enlarge</label></header>\n";

static const char report_closing[] =
    "<div id=\"tip\" hidden></div>\n"
    "<script>\n"
    "const MOST_NAMES = 8;\n"
    "const tip = document.getElementById('tip');\n"
    "const shapes = [...document.querySelectorAll('path')];\n"
    "const shapeOf = (event) => "
    "document.getElementById(event.target.closest('[data-shape]')?.dataset.shape);\n"
    "let lit = [];\n"
    "addEventListener('pointermove', (event) => {\n"
    "  const under = document.elementsFromPoint(event.x, event.y).filter((each) => each.dataset.name);\n"
    "  lit.forEach((shape) => shape.classList.remove('lit'));\n"
    "  lit = [under[0] ?? shapeOf(event)].filter(Boolean);\n"
    "  lit.forEach((shape) => shape.classList.add('lit'));\n"
    "  const lines = under.reverse().slice(0, MOST_NAMES).map(({ dataset }) => `${dataset.name}  "
    "(${dataset.facts})`);\n"
    "  if (under.length > MOST_NAMES) lines.push(`and ${under.length - MOST_NAMES} more`);\n"
    "  tip.textContent = lines.join('\\n');\n"
    "  tip.hidden = !lines.length;\n"
    "  tip.style.left = `${Math.max(0, Math.min(event.x + 14, innerWidth - tip.offsetWidth - 20))}px`;\n"
    "  tip.style.top = `${Math.min(event.y + 18, innerHeight - tip.offsetHeight - 4)}px`;\n"
    "});\n"
    "addEventListener('click', (event) => shapeOf(event)?.scrollIntoView({ block: 'center' }));\n"
    "document.getElementById('find').addEventListener('input', (event) => {\n"
    "  const text = event.target.value.toLowerCase();\n"
    "  for (const shape of shapes) {\n"
    "    shape.classList.toggle('found', text !== '' && shape.dataset.name.toLowerCase().includes(text));\n"
    "  }\n"
    "});\n"
    "</script></html>\n";

/* The content */

enum { MOST_WASTERS = 20, SMALL_PAGE = 400, MOST_ZOOM = 8 };

/** One view's part of the page. */
typedef struct Section {
    Buffer *out;
    const ViewResult *result;
    size_t number; /**< Keeps its ids apart from those of the others. */
} Section;

typedef struct Waster {
    size_t frame;
    double stored, clear; /**< In pixels. */
} Waster;

static void write_base64(Buffer *out, Bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t count = min_size(3, bytes.size - i);
        uint32_t group = 0;
        for (size_t j = 0; j < 3; j++) {
            group = group << 8 | (j < count ? bytes.data[i + j] : 0);
        }
        char text[] = "====";
        for (size_t j = 0; j <= count; j++) {
            text[j] = digits[group >> (18 - 6 * j) & 63];
        }
        buffer_append(out, text, 4);
    }
}

static inlay_status texture_as_png(const ViewResult *result, size_t index, Buffer *png, inlay_log *log) {
    const RenderedPage *page = &result->pages.items[index];
    Image image = {NULL, page->size.w, page->size.h};
    image.pixels = memory_alloc(png->allocator, image_bytes(image));
    PngEncoder *encoder = png_encoder_create(png->allocator);
    inlay_status status = image.pixels && encoder ? INLAY_OK : log_no_memory(log);
    if (status == INLAY_OK && result->view->settings->texture.premultiply) {
        image_compose(image, result->tiles[index].items, result->tiles[index].count);
    } else if (status == INLAY_OK) {
        status = decode_page(result->view, page, result->outputs.items[index].parts[0], image.pixels,
                             png->allocator, log);
    }
    status = status || png_write_image(encoder, image, NULL, png) ? status : log_no_memory(log);
    png_encoder_destroy(encoder);
    memory_free(png->allocator, image.pixels);
    return status;
}

// The page's own file, if a browser shows that rightly.
static inlay_status write_image_url(const Section *section, size_t page, inlay_log *log) {
    const TextureSettings *texture = &section->result->view->settings->texture;
    const Output *output = &section->result->outputs.items[page];
    bool is_shown = !texture_holds_blocks(texture) && !texture->premultiply;
    Buffer file = {section->out->allocator};
    inlay_status status = is_shown ? INLAY_OK : texture_as_png(section->result, page, &file, log);
    for (size_t i = 0; is_shown && i < output->part_count; i++) {
        buffer_append(&file, output->parts[i].data, output->parts[i].size);
    }
    const char *type = is_shown ? path_extension(output->info.path) + 1 : "png";
    buffer_printf(section->out, "data:image/%s;base64,", text_equal(type, "jpg") ? "jpeg" : type);
    write_base64(section->out, buffer_bytes(&file));
    section->out->failed |= file.failed;
    buffer_free(&file);
    return status;
}

static void write_outline(Buffer *out, const inlay_frame *frame) {
    const inlay_mesh *mesh = frame->mesh;
    if (!mesh) {
        inlay_rect block = frame_block(frame);
        buffer_printf(out, "M%d %dh%dv%dh-%dz", block.x, block.y, block.w, block.h, block.w);
        return;
    }
    size_t sides = mesh->is_diced ? 4 : 3;
    size_t count = mesh->is_diced ? mesh->vertex_count : 3 * mesh->triangle_count;
    for (size_t i = 0; i < count; i++) {
        inlay_vector uv = mesh->uvs[mesh->is_diced ? i : mesh->indices[i]];
        json_number(out, i % sides ? " " : "M", uv.x);
        json_number(out, " ", uv.y);
        buffer_text(out, i % sides == sides - 1 ? "z" : "");
    }
}

static void write_shape(const Section *section, size_t index) {
    Buffer *out = section->out;
    const inlay_frame *frame = &section->result->atlas.frames[index];
    buffer_printf(out, "<path id=\"s%zu-%zu\"", section->number, index);
    quote_text(out, LANGUAGE_XML, " data-name=", frame->name);
    buffer_printf(out, " data-facts=\"%dx%d", frame->trim.w, frame->trim.h);
    if (frame_is_trimmed(frame)) {
        buffer_printf(out, " of %dx%d", frame->source.w, frame->source.h);
    }
    if (!frame->mesh) {
        buffer_printf(out, " at %d,%d", frame->x, frame->y);
    }
    buffer_text(out, frame->rotation == INLAY_UPRIGHT ? "\" d=\"" : ", turned\" d=\"");
    write_outline(out, frame);
    buffer_text(out, "\"/>\n");
}

static inlay_status write_page(const Section *section, size_t page, inlay_log *log) {
    Buffer *out = section->out;
    const Atlas *atlas = &section->result->atlas;
    inlay_size size = atlas->pages[page].size;
    IndexList frames = atlas->page_frames[page];
    xml_content(out, "<h2>", atlas->pages[page].image);
    buffer_printf(out, " <span>%dx%d, %zu sprite%s, ", size.w, size.h, frames.count, plural(frames.count));
    buffer_byte_count(out, section->result->outputs.items[page].info.size);
    int longest = max_int(size.w, size.h);
    int zoom = min_int(MOST_ZOOM, max_int(1, 2 * SMALL_PAGE / longest));
    buffer_printf(out,
                  "</span></h2>\n<div class=\"view\"><svg class=\"page\" viewBox=\"0 0 %d %d\" "
                  "style=\"--fit:%dpx;--full:%dpx;--pixels:%s\">\n"
                  "<image id=\"p%zu-%zu\" width=\"%d\" height=\"%d\" href=\"",
                  size.w, size.h, size.w * zoom, size.w, zoom > 1 ? "pixelated" : "auto", section->number,
                  page, size.w, size.h);
    inlay_status status = write_image_url(section, page, log);
    buffer_text(out, "\"/>\n");
    for (size_t i = 0; i < frames.count; i++) {
        write_shape(section, frames.items[i]);
    }
    buffer_text(out, "</svg></div>\n");
    return status;
}

static double stored_area(const inlay_frame *frame) {
    const inlay_mesh *mesh = frame->mesh;
    double area = mesh ? 0 : (double)rect_area(frame->trim);
    for (size_t i = 0; mesh && i < 3 * mesh->triangle_count; i += 3) {
        inlay_vector a = mesh->vertices[mesh->indices[i]];
        inlay_vector b = mesh->vertices[mesh->indices[i + 1]];
        inlay_vector c = mesh->vertices[mesh->indices[i + 2]];
        area += fabs((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x)) / 2;
    }
    return area;
}

// The pictures that store the most clear pixels, the worst first. `wasters` has room for one more.
static size_t find_wasters(const ViewResult *result, Waster *wasters) {
    size_t count = 0;
    for (size_t i = 0; i < result->atlas.frame_count; i++) {
        const Sprite *sprite = &result->sprites.items[i];
        double stored = result->originals[i] == i ? stored_area(&result->atlas.frames[i]) : 0;
        double clear = stored > 0 ? stored - (double)image_visible_area(sprite->trimmed.image) : 0;
        size_t at = count;
        for (; at > 0 && wasters[at - 1].clear < clear; at--) {
            wasters[at] = wasters[at - 1];
        }
        wasters[at] = (Waster){i, stored, clear};
        count = min_size(count + (clear >= 1), MOST_WASTERS);
    }
    return count;
}

static void write_share(Buffer *out, const char *before, double share) {
    buffer_text(out, before);
    buffer_fixed(out, 100 * share, 1);
    buffer_char(out, '%');
}

static void write_waster(const Section *section, Waster waster, double page_area) {
    Buffer *out = section->out;
    const inlay_frame *frame = &section->result->atlas.frames[waster.frame];
    inlay_rect block = frame_block(frame);
    buffer_printf(out, "<tr data-shape=\"s%zu-%zu\"><td>", section->number, waster.frame);
    if (!frame->mesh || !frame->mesh->is_diced) { // the inner element cuts the neighbours away
        buffer_printf(out,
                      "<svg viewBox=\"0 0 %d %d\"><svg width=\"%d\" height=\"%d\">"
                      "<use href=\"#p%zu-%d\" x=\"%d\" y=\"%d\"/></svg></svg>",
                      block.w, block.h, block.w, block.h, section->number, frame->page, -block.x, -block.y);
    }
    xml_content(out, "<td>", frame->name);
    buffer_printf(out, "<br><small>%dx%d</small>", frame->trim.w, frame->trim.h);
    json_int(out, "<td>", (int64_t)waster.clear);
    write_share(out, "<td>", waster.clear / waster.stored);
    write_share(out, "<td>", waster.clear / page_area);
    buffer_char(out, '\n');
}

static void write_wasters(const Section *section) {
    const Atlas *atlas = &section->result->atlas;
    double page_area = 0;
    for (size_t i = 0; i < atlas->page_count; i++) {
        page_area += (double)size_area(atlas->pages[i].size);
    }
    Waster wasters[MOST_WASTERS + 1];
    size_t count = find_wasters(section->result, wasters);
    buffer_text(section->out, "<h2>Largest wasters <span>by the clear pixels that they store</span></h2>\n");
    buffer_text(section->out, count
                                  ? "<table><thead><tr><th><th>Sprite<th>Clear<th>Of it<th>Of pages<tbody>\n"
                                  : "<p>No sprite stores a clear pixel.\n");
    for (size_t i = 0; i < count; i++) {
        write_waster(section, wasters[i], page_area);
    }
    buffer_text(section->out, count ? "</table><p><code>inlay lint</code> finds stray pixels that defeat "
                                      "trimming; <code>--shape</code> packs hollow art more tightly.\n"
                                    : "");
}

static void write_figures(Buffer *out, const inlay_summary *summary) {
    buffer_printf(
        out,
        "<dl><div><dt>Sprites<dd>%zu</div><div><dt>Merged<dd>%zu</div><div><dt>Animations<dd>%zu</div>"
        "<div><dt>Pages<dd>%zu</div>",
        summary->frame_count, summary->merged_count, summary->animation_count, summary->page_count);
    write_share(out, "<div><dt>Full<dd>", summary->occupancy);
    buffer_text(out, "</div><div><dt>Files<dd>");
    buffer_byte_count(out, summary->output_bytes);
    buffer_text(out, "</div><div><dt>GPU memory<dd>");
    buffer_byte_count(out, summary->gpu_bytes);
    buffer_text(out, "</div></dl>\n");
}

static inlay_status write_section(const Section *section, inlay_log *log) {
    const ViewResult *result = section->result;
    xml_content(section->out, "<section><h1>", result->view->output.name);
    buffer_text(section->out, "</h1>\n");
    write_figures(section->out, &result->summary);
    buffer_text(section->out, "<div>\n");
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < result->atlas.page_count && status == INLAY_OK; i++) {
        status = write_page(section, i, log);
    }
    buffer_text(section->out, "</div><div>\n");
    if (result->view->plane == PLANE_COLOR) { // its colour decides what it stores
        write_wasters(section);
    }
    buffer_text(section->out, "</div></section>\n");
    return status;
}

inlay_status make_report(PackResults results, Arena *arena, inlay_log *log, Output *output) {
    Buffer page = {arena->allocator};
    buffer_text(&page, report_opening);
    inlay_status status = INLAY_OK;
    for (size_t i = 0, number = 0; i < results.count; i++) {
        for (size_t j = 0; j < results.items[i]->view_count && status == INLAY_OK; j++) {
            status = write_section(&(Section){&page, &results.items[i]->views[j], number++}, log);
        }
    }
    buffer_text(&page, report_closing);
    *output = output_from_text(OUTPUT_REPORT, results.items[0]->plan->settings->report, &page, arena);
    return status || output->parts ? status : log_no_memory(log);
}
