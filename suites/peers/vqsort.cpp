// Highway's vqsort, on one core of the host.
#include "peer.hpp"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/highway.h>
#include <vector>

namespace
{

// It takes pairs side by side. They are put so, and taken apart again, outside the timed span.
struct state {
    hwy::Sorter sorter;
    std::vector<hwy::K32V32> pairs;
};

const char *open(pt_routine_call *call)
{
    const pt_problem &problem = call->host.problem;
    const bool has_pairs = problem.type == PT_U32 && problem.value_type == PT_U32;
    if (!peer::is_plain(call->host) || problem.primitive != PT_SORT ||
        (problem.value_type != PT_NO_TYPE && !has_pairs))
        return peer::not_offered;
    return peer::guarded([&] {
        call->state = new state{{}, std::vector<hwy::K32V32>(has_pairs ? call->host.count : 0)};
    });
}

const char *load(pt_routine_call *call)
{
    auto &pairs = static_cast<state *>(call->state)->pairs;
    for (size_t i = 0; i < pairs.size(); i++) {
        pairs[i].key = static_cast<const uint32_t *>(call->host.in)[i];
        pairs[i].value = static_cast<const uint32_t *>(call->host.values_in)[i];
    }
    return nullptr;
}

const char *run(pt_routine_call *call)
{
    auto &own = *static_cast<state *>(call->state);
    if (!own.pairs.empty())
        own.sorter(own.pairs.data(), own.pairs.size(), hwy::SortAscending());
    else
        peer::with_type(call->host.problem.type, [&](auto zero) {
            own.sorter(static_cast<decltype(zero) *>(call->host.out), call->host.count,
                       hwy::SortAscending());
        });
    return nullptr;
}

const char *fetch(pt_routine_call *call)
{
    const auto &pairs = static_cast<state *>(call->state)->pairs;
    for (size_t i = 0; i < pairs.size(); i++) {
        static_cast<uint32_t *>(call->host.out)[i] = pairs[i].key;
        static_cast<uint32_t *>(call->host.values_out)[i] = pairs[i].value;
    }
    return nullptr;
}

} // namespace

const pt_routine pt_peer_routines[] = {
    {"vqsort", PEER_VERSION(HWY_MAJOR, HWY_MINOR), PT_ON_ONE_CORE, open, load, run, fetch,
     peer::close<state>, true},
    {},
};
