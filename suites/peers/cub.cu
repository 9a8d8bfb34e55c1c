// CUB, on the CUDA device that has the name of the device under test. It keeps its own copy of the
// data, and never writes to its input, so a sort needs no restoring between runs.
#include "peer.hpp"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <cub/version.cuh>

#include <cstring>
#include <stdexcept>

namespace
{

void check(cudaError_t code)
{
    if (code != cudaSuccess)
        throw std::runtime_error(cudaGetErrorString(code));
}

struct array {
    void *data = nullptr;
    std::size_t bytes = 0;

    void allocate(std::size_t size)
    {
        check(cudaMalloc(&data, bytes = size));
    }
    void upload(const void *from) const
    {
        if (bytes > 0)
            check(cudaMemcpy(data, from, bytes, cudaMemcpyHostToDevice));
    }
    void download(void *to, std::size_t size) const
    {
        if (size > 0)
            check(cudaMemcpy(to, data, size, cudaMemcpyDeviceToHost));
    }
    ~array()
    {
        cudaFree(data);
    }
};

struct state {
    bool merges = false;
    std::size_t element_size = 0;
    array in, flags, values_in, out, values_out, kept, scratch;
};

struct less {
    template <class T>
    __device__ bool operator()(const T &a, const T &b) const
    {
        return a < b;
    }
};

// Without scratch, CUB only says how much it needs.
template <class T>
cudaError_t dispatch(state &s, const pt_operands &o)
{
    void *scratch = s.scratch.data;
    std::size_t &bytes = s.scratch.bytes;
    const T *in = static_cast<const T *>(s.in.data);
    T *out = static_cast<T *>(s.out.data);
    const int count = static_cast<int>(o.count);
    if (o.problem.primitive == PT_REDUCE)
        return cub::DeviceReduce::Sum(scratch, bytes, in, out, count);
    if (o.problem.primitive == PT_SCAN)
        return o.problem.exclusive ? cub::DeviceScan::ExclusiveSum(scratch, bytes, in, out, count)
                                   : cub::DeviceScan::InclusiveSum(scratch, bytes, in, out, count);
    if (o.problem.primitive == PT_PACK)
        return cub::DeviceSelect::Flagged(scratch, bytes, in,
                                          static_cast<const std::uint8_t *>(s.flags.data), out,
                                          static_cast<std::uint64_t *>(s.kept.data), count);
    if (s.merges)
        return cub::DeviceMergeSort::SortKeysCopy(scratch, bytes, in, out, count, less{});
    if (o.problem.value_type == PT_NO_TYPE)
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, in, out, count);
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, in, out,
                                           static_cast<const std::uint32_t *>(s.values_in.data),
                                           static_cast<std::uint32_t *>(s.values_out.data), count);
}

void enqueue(state &s, const pt_operands &o)
{
    peer::with_type(o.problem.type, [&](auto zero) { check(dispatch<decltype(zero)>(s, o)); });
}

void select_device(const char *name)
{
    int count = 0;
    check(cudaGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        cudaDeviceProp properties;
        check(cudaGetDeviceProperties(&properties, device));
        if (std::strcmp(properties.name, name) == 0)
            return check(cudaSetDevice(device));
    }
    throw std::runtime_error("the device under test is not a CUDA device");
}

template <bool merges>
const char *open(pt_routine_call *call)
{
    const pt_operands &o = call->host;
    const pt_primitive primitive = o.problem.primitive;
    const bool has_values = o.problem.value_type != PT_NO_TYPE;
    if (!peer::is_plain(o) || primitive == PT_SEGSCAN || o.count > INT32_MAX ||
        (merges && (primitive != PT_SORT || has_values)))
        return peer::not_offered;
    return peer::guarded([&] {
        select_device(call->device_name);
        auto &s = *static_cast<state *>(call->state = new state);
        s.merges = merges;
        peer::with_type(o.problem.type, [&](auto zero) { s.element_size = sizeof zero; });
        s.in.allocate(o.count * s.element_size);
        s.out.allocate((primitive == PT_REDUCE ? 1 : o.count) * s.element_size);
        s.flags.allocate(primitive == PT_PACK ? o.count : 0);
        s.kept.allocate(primitive == PT_PACK ? sizeof(std::uint64_t) : 0);
        s.values_in.allocate(has_values ? o.count * sizeof(std::uint32_t) : 0);
        s.values_out.allocate(s.values_in.bytes);
        enqueue(s, o);
        s.scratch.allocate(s.scratch.bytes);
    });
}

const char *load(pt_routine_call *call)
{
    const auto &s = *static_cast<state *>(call->state);
    return peer::guarded([&] {
        s.in.upload(call->host.in);
        s.flags.upload(call->host.flags);
        s.values_in.upload(call->host.values_in);
        check(cudaDeviceSynchronize());
    });
}

const char *run(pt_routine_call *call)
{
    return peer::guarded([&] {
        enqueue(*static_cast<state *>(call->state), call->host);
        check(cudaDeviceSynchronize());
    });
}

const char *fetch(pt_routine_call *call)
{
    const auto &s = *static_cast<state *>(call->state);
    return peer::guarded([&] {
        s.kept.download(call->host.kept, s.kept.bytes);
        s.out.download(call->host.out, s.out.bytes);
        s.values_out.download(call->host.values_out, s.values_out.bytes);
    });
}

const std::string version =
    std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION);

} // namespace

const pt_routine pt_peer_routines[] = {
    {"CUB", version.c_str(), PT_ELSEWHERE, open<false>, load, run, fetch, peer::close<state>,
     false},
    {"CUB merge sort", version.c_str(), PT_ELSEWHERE, open<true>, load, run, fetch,
     peer::close<state>, false},
    {},
};
