#include "pipeline/load/cut_sheet.h"

#include "base/limits.h"
#include "geometry/rect.h"
#include "image/components.h"
#include "project/option_value.h"

static const uint64_t MOST_PIXELS = (uint64_t)LIMIT_SOURCE_PIXELS * LIMIT_FILE_SOURCES;

typedef struct Cutting {
    const SheetSettings *sheet;
    Arena *arena;
    SheetUse use;
    int columns;
    Part *cells; /**< From the arena's allocator. */
    size_t count, capacity;
    uint64_t region_pixels;
    bool has_color_key;
    const char *fault, *doubt;
} Cutting;

static inlay_status refuse(Cutting *cutting, const char *fault) {
    cutting->fault = fault;
    return fault ? INLAY_BAD_INPUT : INLAY_NO_MEMORY;
}

static inlay_status clear_key(Cutting *cutting, TrimmedImage *trimmed) {
    Pixel key = 0;
    Image image = trimmed->image;
    color_key_parse(cutting->sheet->color_key, &key);
    key = key || trimmed->x || trimmed->y ? key : image.pixels[0];
    for (size_t i = 0; i < image_area(image); i++) {
        cutting->has_color_key |= image.pixels[i] == key;
        image.pixels[i] = image.pixels[i] == key ? 0 : image.pixels[i];
    }
    return image_trim_further(system_cpu_level(), *trimmed, 0, cutting->arena, trimmed) ? INLAY_OK
                                                                                        : INLAY_NO_MEMORY;
}

static const char *numbered(const Cutting *cutting, const Part *whole, size_t number) {
    return arena_printf(cutting->arena, "%s_%zu", whole->name, number);
}

static inlay_status add_cell(Cutting *cutting, const char *name, inlay_rect area, TrimmedImage trimmed) {
    Part cell = {name, trimmed, .area = area};
    bool done =
        name && ARRAY_ADD(cutting->arena->allocator, cutting->cells, cutting->count, cutting->capacity, cell);
    return done ? INLAY_OK : INLAY_NO_MEMORY;
}

static inlay_status refuse_count(Cutting *cutting, size_t count, const char *remedy) {
    return refuse(cutting,
                  arena_printf(cutting->arena,
                               "it would be cut into %zu sprites, past the limit of %d for one file; %s",
                               cutting->count + count, LIMIT_FRAMES, remedy));
}

static inlay_status cut_islands(Cutting *cutting, const Part *whole) {
    size_t most = LIMIT_FRAMES - cutting->count;
    Components figures;
    if (!image_find_components(whole->trimmed.image, cutting->sheet->island_gap, most, MOST_PIXELS,
                               cutting->arena, &figures)) {
        return INLAY_NO_MEMORY;
    }
    if (!figures.items) {
        return figures.count > most ? refuse_count(cutting, figures.count, "raise --island-gap")
                                    : refuse(cutting, "the boxes of its islands are past the limit on one "
                                                      "file's pixels; raise --island-gap");
    }
    Image sheet = whole->trimmed.image;
    if (figures.count == 1 &&
        image_visible_area(sheet) == (size_t)whole->trimmed.source.w * (size_t)whole->trimmed.source.h) {
        cutting->doubt = "it has no clear pixel, so it is one island. Name its background with --color-key";
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < figures.count && !status; i++) {
        Image image = figures.items[i];
        inlay_rect box = {whole->trimmed.x + figures.corners[i].x, whole->trimmed.y + figures.corners[i].y,
                          image.w, image.h};
        status = add_cell(cutting, numbered(cutting, whole, i), box,
                          (TrimmedImage){{image.w, image.h}, .image = image});
    }
    return status;
}

/** A grid along one side. */
typedef struct Axis {
    int cell, count, margin, spacing;
} Axis;

static int axis_start(Axis axis, int index) {
    return axis.margin + index * (axis.cell + axis.spacing);
}

// Works out whichever of the cell and the count was not given. The far margin is taken as missing where the
// visible pixels, which stop at `end`, reach into it.
static bool fit_axis(Axis *axis, int length, int end) {
    int room = length - 2 * axis->margin + axis->spacing;
    if (!axis->cell) {
        axis->cell = room / axis->count - axis->spacing;
        return axis->cell > 0 && room % axis->count == 0;
    }
    int pitch = axis->cell + axis->spacing;
    int most = (room + axis->margin) / pitch;
    int needed = (end - axis->margin + pitch - 1) / pitch;
    axis->count = axis->count ? axis->count : min_int(max_int(room / pitch, needed), most);
    return axis->count > 0 && axis->count <= most;
}

static inlay_status refuse_grid(Cutting *cutting, inlay_size size) {
    const SheetSettings *sheet = cutting->sheet;
    inlay_size shown = sheet->count.w ? sheet->count : sheet->cell;
    return refuse(cutting,
                  arena_printf(cutting->arena,
                               "its %dx%d pixels %s %dx%d%s. Check %s, --grid-margin and --grid-spacing",
                               size.w, size.h, sheet->cell.w ? "have no room for" : "do not divide into",
                               shown.w, shown.h, sheet->count.w ? " cells" : " pixels in a cell",
                               sheet->count.w ? "--grid-count" : "--grid"));
}

static inlay_status cut_cell(Cutting *cutting, const Part *whole, const char *name, inlay_rect cell) {
    const TrimmedImage *sheet = &whole->trimmed;
    inlay_rect kept = trimmed_box(sheet);
    inlay_rect shared = rect_overlap(cell, kept);
    const Pixel clear = 0;
    const Pixel *corner = shared.w ? sheet->image.pixels + rect_index(kept, shared.x, shared.y) : &clear;
    TrimmedImage trimmed;
    if (!image_trim(system_cpu_level(), (const uint8_t *)corner,
                    (inlay_size){max_int(shared.w, 1), max_int(shared.h, 1)}, (size_t)kept.w * sizeof(Pixel),
                    cutting->use.is_mask ? TRIM_RAW : 0, cutting->arena, &trimmed)) {
        return INLAY_NO_MEMORY;
    }
    trimmed_place(&trimmed, (inlay_size){cell.w, cell.h}, shared.x - cell.x, shared.y - cell.y);
    return add_cell(cutting, name, cell, trimmed);
}

// Blank cells that end a row are only filler; an earlier one may be a frame in which the figure blinks out.
static void drop_blanks_after(Cutting *cutting, size_t row_start) {
    while (cutting->count > row_start && cutting->cells[cutting->count - 1].trimmed.blank) {
        cutting->count--;
    }
}

static bool reaches_past(Axis axis, int end) {
    return end > axis_start(axis, axis.count) + axis.margin;
}

static inlay_status cut_grid(Cutting *cutting, const Part *whole) {
    const SheetSettings *sheet = cutting->sheet;
    const TrimmedImage *trimmed = &whole->trimmed;
    Axis across = {sheet->cell.w, sheet->count.w, sheet->margin.w, sheet->spacing.w};
    Axis down = {sheet->cell.h, sheet->count.h, sheet->margin.h, sheet->spacing.h};
    int right = trimmed->x + trimmed->image.w;
    int bottom = trimmed->y + trimmed->image.h;
    if (!fit_axis(&across, trimmed->source.w, right) || !fit_axis(&down, trimmed->source.h, bottom)) {
        return refuse_grid(cutting, trimmed->source);
    }
    size_t count = (size_t)across.count * (size_t)down.count;
    if (cutting->count + count > LIMIT_FRAMES) {
        return refuse_count(cutting, count, "use larger cells");
    }
    if (!sheet->count.w && (reaches_past(across, right) || reaches_past(down, bottom))) {
        cutting->doubt = "some of its pixels lie past the last whole cell, and are left out. Check --grid, "
                         "--grid-margin and --grid-spacing";
    }
    cutting->columns = cutting->use.is_tileset ? across.count : 0;
    size_t row_length = across.count > 1 ? (size_t)across.count : count;
    size_t row_start = cutting->count;
    inlay_status status = INLAY_OK;
    for (int i = 0; i < (int)count && !status; i++) {
        inlay_rect cell = {axis_start(across, i % across.count), axis_start(down, i / across.count),
                           across.cell, down.cell};
        status = cut_cell(cutting, whole, numbered(cutting, whole, (size_t)i), cell);
        if (((size_t)i + 1) % row_length == 0 && !cutting->use.is_tileset) {
            drop_blanks_after(cutting, row_start);
            row_start = cutting->count;
        }
    }
    return status;
}

static inlay_status cut_regions(Cutting *cutting, const Part *whole) {
    const SheetSettings *sheet = cutting->sheet;
    inlay_size size = whole->trimmed.source;
    if (cutting->count + sheet->region_count > LIMIT_FRAMES) {
        return refuse_count(cutting, sheet->region_count, "use fewer regions");
    }
    for (const inlay_region *region = sheet->regions; region < sheet->regions + sheet->region_count;
         region++) {
        inlay_rect area = region->area;
        if (area.x + area.w > size.w || area.y + area.h > size.h) {
            return refuse(cutting,
                          arena_printf(cutting->arena,
                                       "its region \"%s\", %dx%d at %d, %d, reaches past its %dx%d pixels. "
                                       "Move or shrink the region",
                                       region->name, area.w, area.h, area.x, area.y, size.w, size.h));
        }
        if ((cutting->region_pixels += rect_area(area)) > MOST_PIXELS) {
            return refuse(cutting,
                          "its regions are past the limit on one file's pixels; use fewer or smaller ones");
        }
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < sheet->region_count && !status; i++) {
        const char *name = arena_printf(cutting->arena, "%s%s%s", whole->name,
                                        cutting->use.has_borrowed_islands ? "" : "/", sheet->regions[i].name);
        status = cut_cell(cutting, whole, name, sheet->regions[i].area);
    }
    return status;
}

static inlay_status cut_parts(Cutting *cutting, Parts *parts) {
    const SheetSettings *sheet = cutting->sheet;
    bool has_grid = sheet->cell.w || sheet->count.w;
    inlay_status (*cut)(Cutting *, const Part *) = sheet->region_count ? cut_regions
                                                   : has_grid          ? cut_grid
                                                   : sheet->islands    ? cut_islands
                                                                       : NULL;
    if (cut == cut_grid && sheet->islands) {
        return refuse(cutting, "it cannot be cut both by a grid and by islands; choose one");
    }
    if (cut && parts->animation_count) {
        return refuse(
            cutting,
            "it has several frames, so it cannot be cut as a sheet; use a rule that matches only the sheets");
    }
    inlay_status status = INLAY_OK;
    for (size_t i = 0; i < parts->count && !status; i++) {
        status = sheet->color_key && !cutting->use.is_mask ? clear_key(cutting, &parts->items[i].trimmed)
                                                           : INLAY_OK;
        if (!status && cut) {
            status = cut(cutting, &parts->items[i]);
        }
    }
    if (!status && cut) {
        parts->items = arena_copy(cutting->arena, cutting->cells, cutting->count * sizeof(Part));
        parts->columns = cutting->columns;
        parts->count = parts->items ? cutting->count : 0;
        status = parts->items ? INLAY_OK : INLAY_NO_MEMORY;
    }
    return status;
}

inlay_status cut_sheet(const SheetSettings *sheet, SheetUse use, StoredPicture *picture, Arena *arena,
                       const char **fault) {
    if (!picture->parts) {
        Parts only = {arena_copy(arena, &(Part){"", picture->trimmed}, sizeof(Part)), 1};
        if (!only.items || !(picture->parts = arena_copy(arena, &only, sizeof only))) {
            return INLAY_NO_MEMORY;
        }
    }
    Cutting cutting = {sheet, arena, use};
    inlay_status status = cut_parts(&cutting, picture->parts);
    memory_free(arena->allocator, cutting.cells);
    picture->parts->had_color_key = cutting.has_color_key;
    picture->doubt = cutting.doubt ? cutting.doubt : picture->doubt;
    *fault = cutting.fault;
    return status;
}
