/* Uses two exports in one program: sorts a permutation of N numbers, scans it, and checks the sums.
 *
 *   primtune export sort --prefix order -o .
 *   primtune export scan --prefix sums -o .
 *   cc -std=c11 -I. exported.c order.c sums.c -lOpenCL -o exported && ./exported N
 */
#include "order.h"
#include "sums.h"

#include "device.h"

int main(int argc, char **argv)
{
    const size_t count = argc > 1 ? strtoul(argv[1], NULL, 10) : 1000;
    const device d = open_device();
    cl_uint *numbers = malloc(count * sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (cl_uint)(i * 2147483647 % count);
    cl_mem buffer = upload(&d, numbers, count * sizeof *numbers);

    order_engine *sorter = NULL;
    sums_engine *scanner = NULL;
    const order_sort_args sort = {
        .type = ORDER_U32, .count = count, .in.buffer = buffer, .out.buffer = buffer};
    const sums_scan_args scan = {
        .type = SUMS_U32, .count = count, .in.buffer = buffer, .out.buffer = buffer};
    if (order_create(d.context, d.id, NULL, &sorter) != ORDER_OK ||
        order_sort(sorter, d.queue, &sort, NULL) != ORDER_OK)
        fprintf(stderr, "%s\n", order_message(sorter));
    if (sums_create(d.context, d.id, NULL, &scanner) != SUMS_OK ||
        sums_scan(scanner, d.queue, &scan, NULL) != SUMS_OK)
        fprintf(stderr, "%s\n", sums_message(scanner));

    download(&d, buffer, numbers, count * sizeof *numbers);
    size_t right = 0;
    for (size_t i = 0; i < count; i++)
        right += numbers[i] == (cl_uint)(i * (i + 1) / 2);
    printf("%zu of %zu are right\n", right, count);
    order_destroy(sorter);
    sums_destroy(scanner);
    free(numbers);
    return right != count;
}
