// Boost.Compute, on the device under test.
#include "peer.hpp"

#include <boost/compute/algorithm/copy_if.hpp>
#include <boost/compute/algorithm/exclusive_scan.hpp>
#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/algorithm/transform_if.hpp>
#include <boost/compute/functional/get.hpp>
#include <boost/compute/iterator/zip_iterator.hpp>
#include <boost/compute/lambda.hpp>
#include <boost/compute/types/tuple.hpp>
#include <boost/version.hpp>

namespace
{
namespace compute = boost::compute;

template <class T>
void run_typed(const pt_operands &host, const pt_device_operands &on)
{
    // An iterator does not keep its buffer alive, but the harness does.
    const compute::buffer in_buffer(on.in.buffer);
    const compute::buffer out_buffer(on.out.buffer);
    const auto count = static_cast<std::ptrdiff_t>(host.count);
    const auto in = compute::make_buffer_iterator<T>(in_buffer, on.in.offset);
    const auto out = compute::make_buffer_iterator<T>(out_buffer, on.out.offset);
    compute::command_queue queue(on.queue);
    const pt_problem &problem = host.problem;

    if (problem.primitive == PT_REDUCE) {
        compute::reduce(in, in + count, out, queue);
    } else if (problem.primitive == PT_SCAN && problem.exclusive) {
        compute::exclusive_scan(in, in + count, out, queue);
    } else if (problem.primitive == PT_SCAN) {
        compute::inclusive_scan(in, in + count, out, queue);
    } else if (problem.primitive == PT_PACK) {
        const compute::buffer flag_buffer(on.flags.buffer);
        const auto flags = compute::make_buffer_iterator<cl_uchar>(flag_buffer, on.flags.offset);
        const auto pairs = compute::make_zip_iterator(boost::make_tuple(in, flags));
        const auto end = compute::transform_if(pairs, pairs + count, out, compute::get<0>(),
                                               compute::lambda::get<1>(compute::lambda::_1) != 0, queue);
        *host.kept = static_cast<std::uint64_t>(end - out);
    } else if (problem.value_type != PT_NO_TYPE) {
        const compute::buffer value_buffer(on.values_out.buffer);
        compute::sort_by_key(out, out + count,
                             compute::make_buffer_iterator<cl_uint>(value_buffer, on.values_out.offset), queue);
    } else {
        compute::sort(out, out + count, queue);
    }
    queue.finish();
}

const char *open(pt_routine_call *call)
{
    const pt_problem &problem = call->host.problem;
    return peer::is_plain(call->host) && problem.primitive != PT_SEGSCAN && call->host.count <= INT32_MAX
               ? nullptr
               : peer::not_offered;
}

const char *run(pt_routine_call *call)
{
    return peer::guarded([&] {
        peer::with_type(call->host.problem.type,
                        [&](auto zero) { run_typed<decltype(zero)>(call->host, call->device); });
    });
}

// It returns pack's count to the host, and the harness looks for it on the device.
const char *fetch(pt_routine_call *call)
{
    const pt_device_array &kept = call->device.kept;
    return peer::guarded([&] {
        if (kept.buffer != nullptr)
            compute::command_queue(call->device.queue)
                .enqueue_write_buffer(compute::buffer(kept.buffer), kept.offset * sizeof(cl_ulong),
                                      sizeof(cl_ulong), call->host.kept);
    });
}

} // namespace

const pt_routine pt_peer_routines[] = {
    {"Boost.Compute", BOOST_LIB_VERSION, PT_ON_DEVICE, open, nullptr, run, fetch, nullptr, true},
    {},
};
