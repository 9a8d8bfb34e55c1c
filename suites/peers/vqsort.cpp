// Highway's vqsort, on one core of the host.
#include "peer.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>

namespace
{

const char *open(pt_routine_call *call)
{
    const pt_problem &problem = call->host.problem;
    if (!peer::is_plain(call->host) || problem.primitive != PT_SORT ||
        problem.value_type != PT_NO_TYPE)
        return peer::not_offered;
    return peer::guarded([&] { call->state = new hwy::Sorter; });
}

const char *run(pt_routine_call *call)
{
    const auto &sorter = *static_cast<const hwy::Sorter *>(call->state);
    peer::with_type(call->host.problem.type, [&](auto zero) {
        sorter(static_cast<decltype(zero) *>(call->host.out), call->host.count,
               hwy::SortAscending());
    });
    return nullptr;
}

} // namespace

const pt_routine pt_peer_routines[] = {
    {"vqsort", PEER_VERSION(HWY_MAJOR, HWY_MINOR), PT_ON_ONE_CORE, open, nullptr, run, nullptr,
     peer::close<hwy::Sorter>, true},
    {},
};
