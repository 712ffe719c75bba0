#include "workloads/pi/reference.hpp"

#include <array>

namespace bench4xpu {
namespace {

constexpr std::uint64_t kTwoTo16 = 65536;
constexpr std::uint64_t kTwoTo32 = kTwoTo16 * kTwoTo16;

std::uint64_t shr3_successor(std::uint64_t state) {
    state ^= state * (1U << 17U) % kTwoTo32;
    state ^= state / (1U << 13U);
    return state ^ state * (1U << 5U) % kTwoTo32;
}

class ReferenceStream {
public:
    ReferenceStream(Marsaglia generator, Seed seed, std::uint64_t job)
        : m_generator(generator),
          m_c((seed.z + job) % kTwoTo32),
          m_s((seed.w + job) % kTwoTo32),
          m_z(generator == Marsaglia::Kiss ? (seed.z - job) % kTwoTo32 : m_c),
          m_w(generator == Marsaglia::Kiss ? (seed.w - job) % kTwoTo32 : m_s) {}

    std::uint64_t draw() {
        switch (m_generator) {
            case Marsaglia::Cong:
                return cong();
            case Marsaglia::Shr3:
                return shr3();
            case Marsaglia::Mwc:
                return mwc();
            default:
                return ((mwc() ^ cong()) + shr3()) % kTwoTo32;
        }
    }

private:
    std::uint64_t cong() { return m_c = (69069 * m_c + 1234567) % kTwoTo32; }
    std::uint64_t shr3() { return m_s = shr3_successor(m_s); }
    std::uint64_t mwc() {
        m_z = 36969 * (m_z % kTwoTo16) + m_z / kTwoTo16;
        m_w = 18000 * (m_w % kTwoTo16) + m_w / kTwoTo16;
        return (kTwoTo16 * m_z + m_w % kTwoTo16) % kTwoTo32;
    }

    Marsaglia m_generator;
    std::uint64_t m_c, m_s, m_z, m_w;
};

/// A coordinate is a draw over `divisor`, in the arithmetic of `Number`.
template <class Number>
std::uint64_t count_within(ReferenceStream stream, std::uint64_t samples, Number divisor) {
    const Number radius = static_cast<Number>(kTwoTo32) / divisor;
    std::uint64_t inside = 0;
    for (; samples > 0; --samples) {
        const Number x = static_cast<Number>(stream.draw()) / divisor;
        const Number y = static_cast<Number>(stream.draw()) / divisor;
        inside += x * x + y * y <= radius * radius ? 1 : 0;
    }
    return inside;
}

/// SHR3 is linear over bits, so any number of its steps is known by what it does to each bit.
struct Shr3Jump {
    std::array<std::uint32_t, 32> images{};

    std::uint32_t operator()(std::uint32_t state) const {
        std::uint32_t image = 0;
        for (unsigned bit = 0; bit < 32; ++bit) {
            image ^= (state >> bit & 1U) * images.at(bit);
        }
        return image;
    }
};

std::uint32_t shr3_after(std::uint32_t state, std::uint64_t draws) {
    static const auto by_powers_of_two = [] {
        std::array<Shr3Jump, 32> jumps;
        for (unsigned power = 0; power < 32; ++power) {
            for (unsigned bit = 0; bit < 32; ++bit) {
                jumps.at(power).images.at(bit) =
                    power == 0 ? shr3_successor(1U << bit)
                               : jumps.at(power - 1)(jumps.at(power - 1).images.at(bit));
            }
        }
        return jumps;
    }();
    for (unsigned power = 0; power < 32; ++power) {
        state = (draws >> power & 1U) != 0 ? by_powers_of_two.at(power)(state) : state;
    }
    return state;
}

}  // namespace

std::uint64_t reference_inside(Marsaglia generator, Type type, Seed seed, std::uint64_t job,
                               std::uint64_t samples) {
    const ReferenceStream stream(generator, seed, job);
    switch (type) {
        case Type::Int32:
            return count_within<std::uint64_t>(stream, samples, 1U << 17U);
        case Type::Int64:
            return count_within<std::uint64_t>(stream, samples, 2);
        case Type::Fp32:
            return count_within<float>(stream, samples, kTwoTo32);
        default:
            return count_within<double>(stream, samples, kTwoTo32);
    }
}

std::uint64_t shr3_period(std::uint32_t state) {
    std::uint64_t period = 306'706'140;  // the longest cycle; every other one divides it
    for (const std::uint64_t prime : {2, 2, 3, 3, 5, 13, 131071}) {
        if (shr3_after(state, period / prime) == state) {
            period /= prime;
        }
    }
    return period;
}

}  // namespace bench4xpu
