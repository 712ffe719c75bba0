#include "backends/cuda/kernels/gemm/schedule.hpp"

#include <algorithm>

namespace bench4xpu::cuda::gemm {

Schedule::Schedule(std::uint32_t tiles, std::uint32_t slabs, std::uint32_t teams,
                   std::uint32_t ranges, std::uint32_t step)
    : m_slabs(slabs),
      m_ranges(ranges),
      m_split_tiles(ranges == 0 ? 0 : tiles % teams),
      m_split_slabs(m_split_tiles * slabs),
      m_whole_tiles(tiles - m_split_tiles),
      m_waves(ceil_div(m_whole_tiles, teams)),
      // The fewest teams that need no more waves. Those are then all full, and tend to cover whole
      // columns of a band of tiles, which saves reads and power.
      m_teams(m_waves == 0 ? ranges
                           : std::min<std::uint64_t>(
                                 round_up(ceil_div(m_whole_tiles, m_waves), step), m_whole_tiles)) {
}

std::vector<Schedule> Schedule::options(std::uint32_t tiles, std::uint32_t slabs,
                                        std::uint32_t teams, std::uint32_t step) {
    constexpr std::uint32_t kLeastSlabs = 2;
    std::vector<Schedule> found{{tiles, slabs, teams, 0, step}};
    const std::uint32_t left = tiles % teams;
    const std::uint64_t left_slabs = std::uint64_t{left} * slabs;
    if (left == 0 || left_slabs > UINT32_MAX / teams) {  // the device works in 32 bits
        return found;
    }
    const std::uint32_t most = std::min(teams / left, slabs / kLeastSlabs);
    for (std::uint32_t parts = most; parts >= std::max(most / 4, 2U); parts /= 2) {
        found.push_back({tiles, slabs, teams, left * parts});
    }
    if (teams % left != 0 && left_slabs >= std::uint64_t{teams} * kLeastSlabs) {
        found.push_back({tiles, slabs, teams, teams});
    }
    return found;
}

double Schedule::longest_path() const {
    return static_cast<double>(m_waves) * slabs() +
           static_cast<double>(ranges() == 0 ? 0 : ceil_div(split_slabs(), ranges()));
}

std::string Schedule::name() const {
    if (ranges() == 0) {
        return "";
    }
    return ranges() % m_split_tiles == 0 ? " split-K " + std::to_string(ranges() / m_split_tiles)
                                         : " stream-K";
}

}  // namespace bench4xpu::cuda::gemm
