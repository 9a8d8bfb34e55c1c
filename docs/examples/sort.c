/* Sorts five floats. This is C++ too. */
#include <primtune.h>

#include "device.h"

#include <string.h>

int main(void)
{
    const device d = open_device();
    float keys[] = {3, -1, 8, 2.5F, 0};
    pt_sort_args args;
    memset(&args, 0, sizeof args);
    args.type = PT_F32;
    args.count = 5;
    args.in.buffer = args.out.buffer = upload(&d, keys, sizeof keys);

    pt_engine *engine = NULL;
    if (pt_create(d.context, d.id, NULL, &engine) != PT_OK ||
        pt_sort(engine, d.queue, &args, NULL) != PT_OK) {
        fprintf(stderr, "%s\n", pt_message(engine));
        return 1;
    }
    download(&d, args.out.buffer, keys, sizeof keys);
    printf("%g %g %g %g %g\n", keys[0], keys[1], keys[2], keys[3], keys[4]);
    pt_destroy(engine);
    return 0;
}
