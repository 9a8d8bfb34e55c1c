// oneTBB, on all the host's cores.
#include "peer.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_reduce.h>
#include <oneapi/tbb/parallel_scan.h>
#include <oneapi/tbb/parallel_sort.h>
#include <oneapi/tbb/version.h>

#include <functional>
#include <numeric>

namespace
{
using range = tbb::blocked_range<std::size_t>;
constexpr std::size_t grain = 16384;

// One binary serves every host, and each gets its own vector width. Clang cannot clone templates.
#if defined(__x86_64__) && !defined(__clang__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

template <class T>
FOR_EACH_VECTOR_WIDTH T sum_range(const T *in, std::size_t count, T sum)
{
    return std::reduce(in, in + count, sum);
}

template <class T>
void scan(const T *in, T *out, std::size_t count, bool exclusive)
{
    const auto body = [=](const range &part, T sum, bool is_final) {
        if (!is_final)
            return sum_range(in + part.begin(), part.size(), sum);
        for (std::size_t i = part.begin(); exclusive && i < part.end(); i++) {
            out[i] = sum;
            sum += in[i];
        }
        for (std::size_t i = part.begin(); !exclusive && i < part.end(); i++)
            out[i] = sum += in[i];
        return sum;
    };
    tbb::parallel_scan(range(0, count, grain), T{}, body, std::plus<T>());
}

template <class T>
std::size_t pack(const T *in, const std::uint8_t *flags, T *out, std::size_t count)
{
    const auto body = [=](const range &part, std::size_t kept, bool is_final) {
        std::size_t end = part.end();
        while (end > part.begin() &&
               flags[end - 1] == 0) // or the last store would leave this part's room
            end--;
        for (std::size_t i = part.begin(); i < end; i++) {
            if (is_final)
                out[kept] = in[i];
            kept += flags[i] != 0 ? 1 : 0;
        }
        return kept;
    };
    return tbb::parallel_scan(range(0, count, grain), std::size_t{}, body, std::plus<>());
}

template <class T>
void run_typed(const pt_operands &o)
{
    const T *in = static_cast<const T *>(o.in);
    T *out = static_cast<T *>(o.out);
    if (o.problem.primitive == PT_REDUCE)
        *out = tbb::parallel_reduce(
            range(0, o.count, grain), T{},
            [=](const range &part, T sum) {
                return sum_range(in + part.begin(), part.size(), sum);
            },
            std::plus<T>());
    else if (o.problem.primitive == PT_SCAN)
        scan(in, out, o.count, o.problem.exclusive);
    else if (o.problem.primitive == PT_PACK)
        *o.kept = pack(in, o.flags, out, o.count);
    else
        tbb::parallel_sort(out, out + o.count);
}

const char *open(pt_routine_call *call)
{
    const pt_problem &problem = call->host.problem;
    return peer::is_plain(call->host) && problem.primitive != PT_SEGSCAN &&
                   problem.value_type == PT_NO_TYPE
               ? nullptr
               : peer::not_offered;
}

const char *run(pt_routine_call *call)
{
    return peer::guarded([&] {
        peer::with_type(call->host.problem.type,
                        [&](auto zero) { run_typed<decltype(zero)>(call->host); });
    });
}

} // namespace

const pt_routine pt_peer_routines[] = {
    {"oneTBB", PEER_VERSION(TBB_VERSION_MAJOR, TBB_VERSION_MINOR), PT_ON_HOST, open, nullptr, run,
     nullptr, nullptr, true},
    {},
};
