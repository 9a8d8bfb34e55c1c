/* The least and greatest of some numbers in one pass, with an operator and a map of one's own. */
#include <primtune.h>

#include "device.h"

typedef struct bounds {
    cl_float low, high;
} bounds;

static const pt_operator widen = {
    .text = "typedef float2 element;\n"
            "element combine(element a, element b) { return (float2)(fmin(a.x, b.x), fmax(a.y, "
            "b.y)); }\n",
    .size = sizeof(bounds),
    .commutes = true,
};

int main(void)
{
    const device d = open_device();
    float numbers[] = {3, -1, 8, 2.5F, 0};
    bounds found = {0, 0};
    const pt_reduce_args args = {
        .count = 5,
        .in = {.buffer = upload(&d, numbers, sizeof numbers)},
        .out = {.buffer = upload(&d, &found, sizeof found)},
        .in_type = PT_F32,
        .map = "(float2)(x, x)",
        .own = &widen,
    };
    pt_engine *engine = NULL;
    if (pt_create(d.context, d.id, NULL, &engine) != PT_OK ||
        pt_reduce(engine, d.queue, &args, NULL) != PT_OK) {
        fprintf(stderr, "%s\n", pt_message(engine));
        return 1;
    }
    download(&d, args.out.buffer, &found, sizeof found);
    printf("from %g to %g\n", found.low, found.high);
    pt_destroy(engine);
    return 0;
}
