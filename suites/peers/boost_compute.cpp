// Boost.Compute, on the device under test.
#include "peer.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/reduce_by_key.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/algorithm/unique_copy.hpp>
#include <boost/compute/functional/get.hpp>
#include <boost/compute/iterator/constant_iterator.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/types/tuple.hpp>
#include <boost/version.hpp>

namespace
{
namespace compute = boost::compute;

// Its scan on a GPU is wrong at an iterator's offset, so each array becomes a buffer of its own.
struct state {
    compute::buffer in, out, flags, values, values_in;
};

compute::buffer from_offset(pt_span array, std::size_t element_size)
{
    if (array.buffer == nullptr)
        return {};
    compute::buffer whole(array.buffer);
    const std::size_t origin = array.offset * element_size;
    return whole.create_subbuffer(CL_MEM_READ_WRITE, origin, whole.size() - origin);
}

template <class T>
void run_typed(const state &s, const pt_operands &host, const pt_device_operands &on)
{
    const auto count = static_cast<std::ptrdiff_t>(host.count);
    const auto in = compute::make_buffer_iterator<T>(s.in);
    const auto out = compute::make_buffer_iterator<T>(s.out);
    compute::command_queue queue(on.queue);
    const pt_problem &problem = host.problem;

    if (problem.primitive == PT_REDUCE) {
        compute::reduce(in, in + count, out, queue);
    } else if (problem.primitive == PT_SCAN && problem.exclusive) {
        compute::exclusive_scan(in, in + count, out, queue);
    } else if (problem.primitive == PT_SCAN) {
        compute::inclusive_scan(in, in + count, out, queue);
    } else if (problem.primitive == PT_UNIQUE) {
        *host.kept =
            static_cast<std::uint64_t>(compute::unique_copy(in, in + count, out, queue) - out);
    } else if (problem.primitive == PT_RUN_LENGTH || problem.primitive == PT_REDUCE_BY_KEY) {
        const auto totals = compute::make_buffer_iterator<cl_uint>(s.values);
        const auto ends =
            problem.primitive == PT_RUN_LENGTH
                ? compute::reduce_by_key(in, in + count,
                                         compute::make_constant_iterator<cl_uint>(1), out, totals,
                                         queue)
                : compute::reduce_by_key(in, in + count,
                                         compute::make_buffer_iterator<cl_uint>(s.values_in), out,
                                         totals, queue);
        *host.kept = static_cast<std::uint64_t>(ends.first - out);
    } else if (problem.primitive == PT_PACK || problem.primitive == PT_PARTITION) {
        const auto flags = compute::make_buffer_iterator<cl_uchar>(s.flags);
        const auto pairs = compute::make_zip_iterator(boost::make_tuple(in, flags));
        const auto end =
            compute::transform_if(pairs, pairs + count, out, compute::get<0>(),
                                  compute::lambda::get<1>(compute::lambda::_1) != 0, queue);
        *host.kept = static_cast<std::uint64_t>(end - out);
        if (problem.primitive == PT_PARTITION) // as its partition_copy does
            compute::transform_if(pairs, pairs + count, end, compute::get<0>(),
                                  compute::lambda::get<1>(compute::lambda::_1) == 0, queue);
    } else if (problem.value_type != PT_NO_TYPE) {
        compute::sort_by_key(out, out + count, compute::make_buffer_iterator<cl_uint>(s.values),
                             queue);
    } else {
        compute::sort(out, out + count, queue);
    }
    queue.finish();
}

const char *open(pt_routine_call *call)
{
    const pt_primitive primitive = call->host.problem.primitive;
    const bool is_offered = primitive <= PT_SORT
                                ? primitive != PT_SEGSCAN
                                : primitive == PT_UNIQUE || primitive == PT_RUN_LENGTH ||
                                      primitive == PT_REDUCE_BY_KEY || primitive == PT_PARTITION;
    if (!peer::is_simple(call->host) || !is_offered || call->host.count > INT32_MAX)
        return peer::not_offered;
    return peer::guarded([&] { call->state = new state; });
}

const char *load(pt_routine_call *call)
{
    const pt_device_operands &on = call->device;
    return peer::guarded([&] {
        peer::with_type(call->host.problem.type, [&](auto zero) {
            *static_cast<state *>(call->state) = {
                from_offset(on.in, sizeof zero), from_offset(on.out, sizeof zero),
                from_offset(on.flags, 1), from_offset(on.values_out, sizeof(cl_uint)),
                from_offset(on.values_in, sizeof(cl_uint))};
        });
    });
}

const char *run(pt_routine_call *call)
{
    return peer::guarded([&] {
        peer::with_type(call->host.problem.type, [&](auto zero) {
            run_typed<decltype(zero)>(*static_cast<state *>(call->state), call->host, call->device);
        });
    });
}

// It returns pack's count to the host, and the harness looks for it on the device.
const char *fetch(pt_routine_call *call)
{
    const pt_span &kept = call->device.kept;
    return peer::guarded([&] {
        if (kept.buffer != nullptr)
            compute::command_queue(call->device.queue)
                .enqueue_write_buffer(compute::buffer(kept.buffer), kept.offset * sizeof(cl_ulong),
                                      sizeof(cl_ulong), call->host.kept);
    });
}

} // namespace

const pt_routine pt_peer_routines[] = {
    {"Boost.Compute", BOOST_LIB_VERSION, PT_ON_DEVICE, open, load, run, fetch, peer::close<state>,
     true},
    {},
};
