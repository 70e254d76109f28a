#include "model/atlas.h"

#include "base/containers.h"

#include <stdlib.h>
#include <string.h>

const char *const direction_names[] = {"forward", "reverse", "pingpong", "pingpong-reverse", NULL};

bool keep_last_of_each_name(const Allocator *allocator, void *items, size_t *count, size_t item_size) {
    TextMap places = {allocator};
    bool done = *count == 0 || text_map_reserve(&places, *count);
    for (size_t i = 0; done && i < *count; i++) {
        const void *item = (char *)items + i * item_size;
        size_t place = text_map_add(&places, *(const char *const *)item, places.count);
        memmove((char *)items + place * item_size, item, item_size);
    }
    *count = places.count;
    text_map_free(&places);
    return done;
}

typedef struct Edge {
    uint32_t from, to;
    bool is_used; /**< It is inside the mesh, or already part of a loop. */
} Edge;

static int compare_edges(const void *first, const void *second) {
    const Edge *a = first;
    const Edge *b = second;
    return a->from != b->from ? (a->from > b->from) - (a->from < b->from) : (a->to > b->to) - (a->to < b->to);
}

static void list_edges(const inlay_mesh *mesh, Edge *edges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        edges[i] = (Edge){mesh->indices[i], mesh->indices[i % 3 == 2 ? i - 2 : i + 1]};
    }
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        Edge back = {edges[i].to, edges[i].from};
        edges[i].is_used = bsearch(&back, edges, count, sizeof *edges, compare_edges) != NULL;
    }
}

static Edge *edge_from(Edge *edges, size_t count, uint32_t vertex) {
    for (Edge *edge = edges; edge < edges + count; edge++) {
        if (edge->from == vertex && !edge->is_used) {
            return edge;
        }
    }
    return NULL;
}

size_t mesh_outlines(const inlay_mesh *mesh, Arena *arena, const inlay_polygon **outlines) {
    size_t count = 3 * mesh->triangle_count;
    Edge *edges = ARENA_ARRAY(arena, Edge, count);
    inlay_vector *points = ARENA_ARRAY(arena, inlay_vector, count);
    inlay_polygon *loops = ARENA_ARRAY(arena, inlay_polygon, mesh->triangle_count);
    if (!edges || !points || !loops) {
        return 0;
    }
    list_edges(mesh, edges, count);
    size_t loop_count = 0;
    for (Edge *first = edges; first < edges + count; first++) {
        const inlay_vector *start = points;
        for (Edge *edge = first; edge && !edge->is_used; edge = edge_from(edges, count, edge->to)) {
            edge->is_used = true;
            *points++ = mesh->vertices[edge->from];
        }
        if (points > start) {
            loops[loop_count++] = (inlay_polygon){start, (size_t)(points - start)};
        }
    }
    *outlines = loops;
    return loop_count;
}
