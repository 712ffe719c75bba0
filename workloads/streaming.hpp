// What the workloads that stream through a tensor have in common: how large it is by default,
// which part is this process's, and which parts a check reads back.
#pragma once

#include <cstdint>
#include <vector>

#include "core/portable/range.h"
#include "core/workload.hpp"

namespace bench4xpu {

/// The bytes of a tensor that is well past the last-level cache, and of which several fit.
std::uint64_t streaming_bytes(const DeviceInfo& device);

/// A default amount of work, cut down where the sweep's narrowest point would give a job more than
/// `most_per_job`.
std::uint64_t bearable(std::uint64_t amount, std::uint64_t most_per_job, const Target& target);

/// Adds a warning where a run's traffic fits the cache, and so says little about memory.
void warn_if_cached(Verdict& verdict, double bytes_moved, const DeviceInfo& device);

/// The count that an option gives, or `fallback` where it is absent.
std::uint64_t count_or(const Arguments& arguments, const std::string& option,
                       std::uint64_t fallback, std::uint64_t most = UINT64_MAX);

/// The part of `count` items that falls to this shape's jobs; other processes have the rest.
Range process_share(std::uint64_t count, const Shape& shape);

/// The same share of a tensor whose first `row_axes` axes count its rows. An empty one keeps a row.
Tensor own_rows(Tensor whole, std::size_t row_axes, const Shape& shape);

/// Under weak scaling `count` is each job's; under strong scaling it is all there is.
std::uint64_t scaled_count(std::uint64_t count, Scaling scaling, const Shape& shape,
                           std::string_view what);

/// A GPU's threads take turns, so that their accesses coalesce. Elsewhere jobs run one after
/// another, and each needs a piece of its own.
Dealing dealing_for(const Shape& shape, Alu alu);

/// Ascending, disjoint runs that hold about `budget` items of `whole`, or all of them. They take in
/// both ends, where indexing goes wrong first; `seed` places the others.
std::vector<Range> sampled_runs(Range whole, std::uint64_t budget, std::uint64_t seed);

/// The share of `whole` that the runs hold.
double coverage_of(const std::vector<Range>& runs, Range whole);

/// Reads a range of a tensor piece by piece, and calls `visit(index, element)` on each element.
template <class Element, class Visit>
void for_each_element(Buffer& buffer, Range range, Visit visit) {
    constexpr std::uint64_t kPiece = (std::uint64_t{1} << 22U) / sizeof(Element);
    for (std::uint64_t first = range.first; first < range.end; first += kPiece) {
        std::uint64_t index = first;
        for (const Element element :
             read_elements<Element>(buffer, first, std::min(kPiece, range.end - first))) {
            visit(index++, element);
        }
    }
}

/// Fills `into` with `value_at(first)`, `value_at(first + 1)` and so on.
template <class ValueAt>
void fill_elements(std::span<std::byte> into, std::uint64_t first, ValueAt value_at) {
    constexpr std::size_t kBytes = sizeof(value_at(first));
    for (std::size_t index = 0; index < into.size() / kBytes; ++index) {
        const auto element = value_at(first + index);
        std::memcpy(into.data() + index * kBytes, &element, kBytes);
    }
}

}  // namespace bench4xpu
