// What the peers share. Each is a module that exports pt_peer_routines: see suites/routine.h.
#pragma once

#include "routine.h"

#include <cstdint>
#include <exception>
#include <string>

namespace peer
{

constexpr const char *not_offered = "the peer is not set up for this problem";

// Peers are built for sums of these types, which keeps their build short.
template <class Action>
bool with_type(pt_type type, Action &&action)
{
    switch (type) {
    case PT_U32:
        action(std::uint32_t{});
        return true;
    case PT_U64:
        action(std::uint64_t{});
        return true;
    case PT_F32:
        action(float{});
        return true;
    default:
        return false;
    }
}

// Without any option that a peer would not know of.
inline bool is_simple(const pt_operands &o)
{
    const pt_problem &problem = o.problem;
    return !problem.reverse && problem.in_type == PT_NO_TYPE && problem.map == nullptr &&
           problem.predicate == nullptr && problem.end_bit == 0 && problem.value_fields == 0 &&
           with_type(problem.type, [](auto) {}) && problem.op == PT_ADD && !o.seeded &&
           o.count > 0 && !problem.descending &&
           problem.in_place == (problem.primitive == PT_SORT) &&
           (problem.value_type == PT_NO_TYPE || problem.value_type == PT_U32);
}

inline bool is_plain(const pt_operands &o)
{
    return is_simple(o) && o.problem.primitive <= PT_SORT;
}

// No exception may cross into C.
template <class Action>
const char *guarded(Action &&action) noexcept
{
    static std::string message;
    try {
        action();
        return nullptr;
    } catch (const std::exception &failure) {
        message = failure.what();
        return message.c_str();
    }
}

template <class State>
void close(void *state)
{
    delete static_cast<State *>(state);
}

} // namespace peer

#define PEER_QUOTE(text) #text
#define PEER_VERSION(major, minor) PEER_QUOTE(major) "." PEER_QUOTE(minor)
