#include "seating.h"

#include "fields.h"

#include <stdlib.h>

/* A launcher may show each rank other devices, so the address tells them apart where there is one.
 */
static json_t *describe_device(const cli_state *cli, size_t number)
{
    const pt_device *device = &cli->devices.devices[number];
    const pt_pci_address pci = device->pci;
    hwloc_obj_t near = pt_topology_near(&cli->topology, pci);
    return json_pack(
        "{s:I, s:o, s:s, s:b}", "number", (json_int_t)number, "id",
        pci.known ? json_sprintf("%x:%x:%x.%x", pci.domain, pci.bus, pci.device, pci.function)
                  : json_sprintf("%zu %s", number, device->name),
        "kind", pt_kind_names[device->limits.kind], "near",
        !near || hwloc_bitmap_intersects(near->cpuset, cli->topology.allowed));
}

json_t *pt_describe_rank(const cli_state *cli, unsigned node)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < cli->selected_count; i++)
        json_array_append_new(devices, describe_device(cli, cli->selected[i]));
    char *threads = NULL;
    hwloc_bitmap_list_asprintf(&threads, cli->topology.allowed);
    json_t *json = json_pack("{s:i, s:s, s:o}", "node", (int)node, "threads",
                             (char *)pt_or_abort(threads), "devices", devices);
    free(threads);
    return json;
}

typedef struct seat {
    const json_t *device;
    double node;
    hwloc_bitmap_t threads;
    size_t turns;
} seat;

static bool shares_device(const seat *a, const seat *b)
{
    return a->node == b->node &&
           json_equal(json_object_get(a->device, "id"), json_object_get(b->device, "id"));
}

/* Lower is better. The first CPU driver is as good as the next, and has the same cores. */
static size_t cost_of(const seat *seats, size_t rank, size_t ranks)
{
    const char kind = *pt_text_of(seats[rank].device, "kind");
    size_t taken = 0;
    for (size_t other = 0; kind != 'c' && other < rank; other++)
        taken += shares_device(&seats[other], &seats[rank]);
    const size_t preference = kind == 'g' ? 0 : kind == 'c' ? 4 : 2;
    return (preference + !json_is_true(json_object_get(seats[rank].device, "near"))) * ranks +
           taken;
}

static void choose_device(seat *seats, size_t rank, size_t ranks, const json_t *devices)
{
    const json_t *best = NULL;
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        seats[rank].device = json_array_get(devices, i);
        const size_t cost = cost_of(seats, rank, ranks);
        best = cost < least ? seats[rank].device : best;
        least = pt_min(least, cost);
    }
    seats[rank].device = best;
}

static void join_turns(seat *seats, size_t rank)
{
    for (size_t other = 0; other < rank; other++) {
        const size_t low = pt_min(seats[other].turns, seats[rank].turns);
        const size_t high = pt_max(seats[other].turns, seats[rank].turns);
        if (low < high && seats[other].node == seats[rank].node &&
            (shares_device(&seats[other], &seats[rank]) ||
             hwloc_bitmap_intersects(seats[other].threads, seats[rank].threads)))
            for (size_t i = 0; i <= rank; i++)
                seats[i].turns = seats[i].turns == high ? low : seats[i].turns;
    }
}

json_t *pt_place_ranks(const json_t *ranks)
{
    const size_t count = json_array_size(ranks);
    seat *seats = pt_or_abort(calloc(count + 1, sizeof *seats));
    for (size_t rank = 0; rank < count; rank++) {
        const json_t *json = json_array_get(ranks, rank);
        seats[rank] =
            (seat){NULL, pt_number_of(json, "node"), pt_or_abort(hwloc_bitmap_alloc()), rank};
        hwloc_bitmap_list_sscanf(seats[rank].threads, pt_text_of(json, "threads"));
        choose_device(seats, rank, count, json_object_get(json, "devices"));
        join_turns(seats, rank);
    }
    json_t *places = json_array();
    for (size_t rank = 0; rank < count; rank++) {
        json_array_append_new(places, json_pack("{s:O, s:I}", "device",
                                                json_object_get(seats[rank].device, "number"),
                                                "turns", (json_int_t)seats[rank].turns));
        hwloc_bitmap_free(seats[rank].threads);
    }
    free(seats);
    return places;
}
