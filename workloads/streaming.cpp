#include "workloads/streaming.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/random.hpp"
#include "core/text/parse.hpp"

namespace bench4xpu {

std::uint64_t streaming_bytes(const DeviceInfo& device) {
    constexpr std::uint64_t kMebibyte = std::uint64_t{1} << 20U;
    if (device.emulated) {
        return kMebibyte;
    }
    // On a GPU the run must also dwarf the microseconds that it takes to start and to drain.
    const std::uint64_t least = (device.alu == Alu::Cpu ? 64 : 1024) * kMebibyte;
    std::uint64_t bytes = std::max(std::bit_ceil(4 * device.cache_bytes), least);
    for (const std::uint64_t limit : {device.memory_bytes / 8, device.max_buffer_bytes}) {
        bytes = limit == 0 ? bytes : std::min(bytes, std::bit_floor(limit));
    }
    return bytes;
}

std::uint64_t bearable(std::uint64_t amount, std::uint64_t most_per_job, const Target& target) {
    return amount / most_per_job < target.fewest_jobs ? amount : target.fewest_jobs * most_per_job;
}

void warn_if_cached(Verdict& verdict, double bytes_moved, const DeviceInfo& device) {
    if (bytes_moved <= static_cast<double>(device.cache_bytes)) {
        verdict.warnings.emplace_back(
            "the data fits in the last-level cache; raise --size to measure memory");
    }
}

std::uint64_t count_or(const Arguments& arguments, const std::string& option,
                       std::uint64_t fallback, std::uint64_t most) {
    const auto given = arguments.find(option);
    return given == arguments.end() ? fallback : parse_count(given->second, "--" + option, 1, most);
}

Range process_share(std::uint64_t count, const Shape& shape) {
    const auto before = [&](std::uint64_t job) {
        return static_cast<std::uint64_t>(static_cast<__uint128_t>(count) * job /
                                          shape.total_jobs());
    };
    return {before(shape.first_job), before(shape.first_job + shape.jobs())};
}

Tensor own_rows(Tensor whole, std::size_t row_axes, const Shape& shape) {
    if (shape.total_jobs() == shape.jobs()) {
        return whole;
    }
    std::uint64_t rows = 1;
    for (std::size_t axis = 0; axis < row_axes; ++axis) {
        rows = checked_product(rows, std::exchange(whole.extents[axis], 1), "--size");
    }
    const Range own = process_share(rows, shape);
    whole.extents[row_axes - 1] = std::max<std::uint64_t>(own.end - own.first, 1);
    whole.rows_before = own.first;
    whole.rows_after = rows - own.end;
    return whole;
}

std::uint64_t scaled_count(std::uint64_t count, Scaling scaling, const Shape& shape,
                           std::string_view what) {
    return scaling == Scaling::Weak ? checked_product(count, shape.total_jobs(), what) : count;
}

Dealing dealing_for(const Shape& shape, Alu alu) {
    return alu == Alu::Gpu ? Dealing{shape.groups, shape.threads} : Dealing{shape.jobs(), 1};
}

std::vector<Range> sampled_runs(Range whole, std::uint64_t budget, std::uint64_t seed) {
    constexpr std::uint64_t kMostRuns = 64;
    budget = std::max<std::uint64_t>(budget, 2);
    if (whole.end - whole.first <= budget) {
        return {whole};
    }
    const std::uint64_t count = std::min(kMostRuns, budget);
    const std::uint64_t length = budget / count;
    std::vector<Range> runs;
    for (std::uint64_t run = 0; run < count; ++run) {
        const Range stratum = piece_of(whole, run, count);
        const std::uint64_t slack = stratum.end - stratum.first - length;
        const std::uint64_t inner = run == 0 ? 0 : random_bits(seed, run) % (slack + 1);
        const std::uint64_t first = stratum.first + (run == count - 1 ? slack : inner);
        runs.push_back({first, first + length});
    }
    return runs;
}

double coverage_of(const std::vector<Range>& runs, Range whole) {
    std::uint64_t held = 0;
    for (const Range& run : runs) {
        held += run.end - run.first;
    }
    const std::uint64_t all = whole.end - whole.first;
    return all == 0 ? 1 : static_cast<double>(held) / static_cast<double>(all);
}

}  // namespace bench4xpu
