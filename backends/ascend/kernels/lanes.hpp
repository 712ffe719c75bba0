// The vector unit as a machine of 32-bit integer registers, one lane per job.
//
// An Atlas A2 has no unsigned arithmetic, no 32-bit logic and no exclusive or, and its manual does
// not say whether signed arithmetic wraps. These build what is missing without ever overflowing.
#pragma once

#include "backends/ascend/kernels/device.hpp"

namespace bench4xpu::ascend {

using Register = LocalTensor<i32>;

class Lanes {
public:
    __aicore__ inline Lanes(AscendC::TPipe& pipe, u32 lanes)
        : count(static_cast<i32>(lanes)),
          spare(scratch<i32>(pipe, lanes)),
          m_low_bits(scratch<i32>(pipe, lanes)),
          m_common_bits(scratch<i32>(pipe, lanes)) {
        AscendC::Duplicate(m_low_bits, 0xFFFF, count);
    }

    __aicore__ inline void shift_left(const Register& into, const Register& a, u32 bits) const {
        AscendC::ShiftLeft(as<u32>(into), as<u32>(a), bits, count);
    }

    /// Zeros come in from the left.
    __aicore__ inline void shift_right(const Register& into, const Register& a, u32 bits) const {
        AscendC::ShiftRight(as<u32>(into), as<u32>(a), bits, count);
    }

    __aicore__ inline void low_half(const Register& into, const Register& a) const {
        AscendC::And(as<u16>(into), as<u16>(a), as<u16>(m_low_bits), 2 * count);
    }

    __aicore__ inline void exclusive_or(const Register& into, const Register& a,
                                        const Register& b) const {
        AscendC::And(as<u16>(m_common_bits), as<u16>(a), as<u16>(b), 2 * count);
        AscendC::Or(as<u16>(into), as<u16>(a), as<u16>(b), 2 * count);
        AscendC::Sub(into, into, m_common_bits, count);
    }

    template <class T>
    __aicore__ static inline LocalTensor<T> as(const Register& a) {
        return a.ReinterpretCast<T>();
    }

    const i32 count;
    const Register spare;  ///< for anyone's intermediate values

private:
    Register m_low_bits;
    Register m_common_bits;
};

}  // namespace bench4xpu::ascend
