// Tuned pi: a group's jobs run side by side, two vectors at a time to cover the multiplier's
// latency. It is bound by the vector ports: 17 operations a vector for MWC in fp32 on AVX-512.
//
// MWC runs in 16-bit lanes. The low halves of z and w, side by side, are the draw itself, and a
// second vector holds their carries, so no masking, shifting or joining is left to do.
#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include <array>

#include "backends/openmp/runtime.hpp"
#include "backends/openmp/vector.hpp"
#include "workloads/pi/specialise.hpp"

namespace bench4xpu::openmp::pi {
namespace {

using Words = Vector<u32>;
using Halves = Vector<u16>;
using Longs = Vector<u64>;

constexpr u64 kJobsPerVector = kLanes<u32>;

Halves high_products(Halves a, Halves b) {
#if defined(__AVX512BW__)
    return (Halves)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
#elif defined(__AVX2__)
    return (Halves)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
#elif defined(__x86_64__)
    return (Halves)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
#else
    using Wide = Vector<u32, kLanes<u16> >;
    return __builtin_convertvector(
        __builtin_convertvector(a, Wide) * __builtin_convertvector(b, Wide) >> 16, Halves);
#endif
}

/// The square of each lane's low word.
Longs low_squares(Longs pairs) {
#if defined(__AVX512F__)
    return (Longs)_mm512_maskz_mul_epu32(0xFF, (__m512i)pairs, (__m512i)pairs);
#elif defined(__AVX2__)
    return (Longs)_mm256_mul_epu32((__m256i)pairs, (__m256i)pairs);
#else
    return (pairs & UINT32_MAX) * (pairs & UINT32_MAX);
#endif
}

/// Each lane's low word, exactly: it is put under the exponent of 2^52, which is then taken off.
Vector<double> low_doubles(Longs pairs) {
    return (Vector<double>)((pairs & UINT32_MAX) | 0x4330000000000000U) - 0x1p52;
}

template <int Generator>
struct Streams {
    Words c{}, s{};
    Halves digits{}, carries{};

    Streams() = default;
    Streams(const PiParams& params, u32 first_job) {
        Words job{};
        for (u32 lane = 0; lane < kJobsPerVector; ++lane) {
            job[lane] = first_job + lane;
        }
        c = params.seed_z + job;
        s = params.seed_w + job;
        const Words z = Generator == kPiKiss ? params.seed_z - job : c;
        const Words w = Generator == kPiKiss ? params.seed_w - job : s;
        digits = (Halves)(z << 16 | (w & 0xFFFFU));
        carries = (Halves)((z & 0xFFFF0000U) | w >> 16);
    }

    Words cong() { return c = c * u32{kCongFactor} + u32{kCongIncrement}; }

    Words shr3() {
        s ^= s << 17;
        s ^= s >> 13;
        return s ^= s << 5;
    }

    Words mwc() {
        const auto factors = (Halves)(Words{} + (u32{kMwcZ} << 16 | u32{kMwcW}));
        const Halves high = high_products(digits, factors);
        digits = digits * factors + carries;
        carries = digits < carries ? high + 1 : high;
        return (Words)digits;
    }

    Words draw() {
        if constexpr (Generator == kPiKiss) {
            return (mwc() ^ cong()) + shr3();
        }
        return Generator == kPiCong ? cong() : Generator == kPiShr3 ? shr3() : mwc();
    }
};

/// Adds 1 in the lanes whose point is outside. The 64-bit types take even and odd lanes apart.
template <int ValueType>
Words add_outside(Words count, Words first, Words second) {
    if constexpr (ValueType == kPiInt32) {
        return count + (((first >> 17) * (first >> 17) + (second >> 17) * (second >> 17)) >> 30);
    } else if constexpr (ValueType == kPiFp32) {
        const auto x = __builtin_convertvector(first, Vector<float>);
        const auto y = __builtin_convertvector(second, Vector<float>);
        return x * x + y * y > 0x1p64F ? count + 1 : count;
    } else if constexpr (ValueType == kPiInt64) {
        const auto x = (Longs)(first >> 1);
        const auto y = (Longs)(second >> 1);
        const Longs even = (low_squares(x) + low_squares(y)) >> 62;
        const Longs odd = (low_squares(x >> 32) + low_squares(y >> 32)) >> 62;
        return count + (Words)(even | odd << 32);
    } else {
        auto counts = (Longs)count;
        for (const int shift : {0, 32}) {
            const auto x = low_doubles((Longs)first >> shift);
            const auto y = low_doubles((Longs)second >> shift);
            counts = x * x + y * y > 0x1p64 ? counts + (u64{1} << shift) : counts;
        }
        return (Words)counts;
    }
}

/// Up to `Vectors` vectors of jobs. Lanes past `jobs` run too, and are thrown away.
template <int Generator, int ValueType, std::size_t Vectors>
[[gnu::flatten]] void run_lanes(const PiParams& params, u32 first_job, u64 jobs, u64* inside) {
    std::array<Streams<Generator>, Vectors> streams;
    for (std::size_t vector = 0; vector < Vectors; ++vector) {
        streams[vector] = {params, static_cast<u32>(first_job + vector * kJobsPerVector)};
    }
    std::fill_n(inside, jobs, params.samples);
    for (u64 left = params.samples; left > 0;) {
        const auto run = static_cast<u32>(std::min<u64>(left, UINT32_MAX));
        std::array<Words, Vectors> outside{};
        for (u32 sample = 0; sample < run; ++sample) {
#pragma GCC unroll 4
            for (std::size_t vector = 0; vector < Vectors; ++vector) {
                const Words first = streams[vector].draw();
                const Words second = streams[vector].draw();
                outside[vector] = add_outside<ValueType>(outside[vector], first, second);
            }
        }
        const auto lanes = __builtin_bit_cast(std::array<u32, Vectors * kJobsPerVector>, outside);
        for (u64 job = 0; job < jobs; ++job) {
            inside[job] -= lanes[job];
        }
        left -= run;
    }
}

template <int Generator, int ValueType>
void run_group(const PiParams& params, u64 first_job, u64 jobs, u64* inside) {
    for (u64 done = 0; done < jobs; done += 2 * kJobsPerVector) {
        const auto job = static_cast<u32>(first_job + done);
        const u64 count = std::min(jobs - done, 2 * kJobsPerVector);
        if (count == 1) {
            inside[done] = count_inside(Generator, ValueType, params, job);
        } else if (count <= kJobsPerVector) {
            run_lanes<Generator, ValueType, 1>(params, job, count, inside + done);
        } else {
            run_lanes<Generator, ValueType, 2>(params, job, count, inside + done);
        }
    }
}

Kernel kernel_of(Device& device, void (*run)(const PiParams&, u64, u64, u64*)) {
    return {device.any_shape(), [run, &device](const Launch& launch, Buffers buffers) -> Task {
                return {[run, &device, params = launch.params.as<PiParams>(), shape = launch.shape,
                         inside = pointer<u64>(buffers[0])] {
                    device.for_each_group_balanced(shape.groups, [&](u64 group) {
                        const u64 slot = group * shape.threads;
                        run(params, shape.first_job + slot, shape.threads, inside + slot);
                    });
                }};
            }};
}

const Registration kTuned("pi", Variant::Tuned, [](Device& device, const KernelName& name) {
    return specialise_pi(name, [&](auto generator, auto type) {
        return kernel_of(device, run_group<generator.value, type.value>);
    });
});

}  // namespace
}  // namespace bench4xpu::openmp::pi
