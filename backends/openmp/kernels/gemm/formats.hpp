// How each type passes through the tuned product. Memory holds `Stored` elements, of which `load`
// makes a vector of a `Unit`'s Values. Slices of k add up as `Sum`s, and C holds `Result`s.
#pragma once

#include "backends/openmp/fp16.hpp"
#include "backends/openmp/kernels/gemm/matrix_unit.hpp"
#include "backends/openmp/kernels/gemm/vector_unit.hpp"

namespace bench4xpu::openmp::gemm {

struct OnePerValue {
    static constexpr std::size_t kPerValue = 1;
};

template <class Real>
struct Native : OnePerValue {
    using Stored = Real;
    using Unit = VectorUnit<Real>;
    using Sum = Real;
    using Result = Real;

    static Vector<Real> load(const Stored* from) { return load_lanes(from); }
    static void store(Result* to, Vector<Sum> sums) { store_lanes(to, sums); }
};

struct Int8 : OnePerValue {
    using Stored = i8;
    using Unit = VectorUnit<float>;
    using Sum = i32;
    using Result = i32;
    static_assert(Unit::kShape.depth * 128 * 128 <= 1 << 24, "a slice must sum exactly in fp32");

    static Vector<float> load(const i8* from) {
        const auto halves = __builtin_convertvector(load_lanes<i8, kLanes<float>>(from),
                                                    Vector<std::int16_t, kLanes<float>>);
        return __builtin_convertvector(__builtin_convertvector(halves, Vector<i32>), Vector<float>);
    }
    static void store(i32* to, Vector<i32> sums) { store_lanes(to, sums); }
};

struct Narrow : OnePerValue {
    using Stored = u16;
    using Unit = VectorUnit<float>;
    using Sum = float;
    using Result = u16;

    static HalfPatterns load_patterns(const u16* from) {
        return load_lanes<u16, kLanes<float>>(from);
    }
};

struct Bf16 : Narrow {
    static Vector<float> load(const u16* from) {
        return (Vector<float>)(zero_extended(load_patterns(from)) << 16U);
    }

    static void store(u16* to, Vector<float> sums) {
        const auto bits = (Vector<u32>)sums;  // never NaN, since the inputs are finite and small
        const Vector<u32> rounded = (bits + 0x7FFFU + (bits >> 16U & 1U)) >> 16U;
        store_lanes(to, __builtin_convertvector(rounded, HalfPatterns));
    }
};

struct Fp16 : Narrow {
    static Vector<float> load(const u16* from) { return widen_fp16(load_patterns(from)); }
    static void store(u16* to, Vector<float> sums) { store_lanes(to, narrow_to_fp16(sums)); }
};

#if defined(__AVX512F__)
/// For a unit that takes elements as they are stored, several to a Value.
template <class Format, class OnUnit>
struct AsStored : Format {
    using Unit = OnUnit;
    static constexpr std::size_t kPerValue = sizeof(u32) / sizeof(typename Format::Stored);

    static Vector<u32> load(const typename Format::Stored* from) {
        return (Vector<u32>)load_lanes(from);
    }
};

template <class Format>
using OnMatrixUnit = AsStored<Format, MatrixUnit<typename Format::Sum>>;
using Bf16Pairs = AsStored<Bf16, VectorUnit<float, u32>>;
using Int8Quads = AsStored<Int8, VectorUnit<i32, u32>>;
#endif

}  // namespace bench4xpu::openmp::gemm
