// Marsaglia's generators on the vector unit, bit for bit as in workloads/marsaglia.h. A 32-bit word
// is kept as two 16-bit halves, so that every product fits a signed register.
#pragma once

#include "backends/ascend/kernels/lanes.hpp"

namespace bench4xpu::ascend {

struct Halves {
    Register high;
    Register low;
};

class Streams {
public:
    __aicore__ inline Streams(AscendC::TPipe& pipe, const Lanes& lanes)
        : m_lanes(lanes),
          m_cong(make_halves(pipe)),
          m_z(make_halves(pipe)),
          m_w(make_halves(pipe)),
          m_value(make_halves(pipe)),
          m_shr3(scratch<i32>(pipe, lanes.count)),
          m_spare(lanes.spare) {}

    /// On the scalar unit, which the vector unit must then wait for.
    __aicore__ inline void seed(u32 lane, u32 c, u32 s, u32 z, u32 w) const {
        set_halves(m_cong, lane, c);
        set_halves(m_z, lane, z);
        set_halves(m_w, lane, w);
        m_shr3.SetValue(lane, static_cast<i32>(s));
    }

    /// The result is valid until the next draw, and must not be written to.
    __aicore__ inline Halves draw(Generator generator) const {
        switch (generator) {
            case Generator::Cong:
                return next_cong();
            case Generator::Shr3:
                step_shr3();
                m_lanes.shift_right(m_value.high, m_shr3, 16);
                m_lanes.low_half(m_value.low, m_shr3);
                return m_value;
            case Generator::Mwc:
                return next_mwc();
            default:
                return next_kiss();
        }
    }

private:
    __aicore__ inline Halves make_halves(AscendC::TPipe& pipe) const {
        return {scratch<i32>(pipe, m_lanes.count), scratch<i32>(pipe, m_lanes.count)};
    }

    __aicore__ static inline void set_halves(const Halves& halves, u32 lane, u32 word) {
        halves.high.SetValue(lane, static_cast<i32>(word >> 16));
        halves.low.SetValue(lane, static_cast<i32>(word & 0xFFFFU));
    }

    /// Leaves the low half of `m_spare` in `low`, and its signed carry in `m_spare`.
    __aicore__ inline void split_spare(const Register& low) const {
        m_lanes.low_half(low, m_spare);
        AscendC::ShiftRight(m_spare, m_spare, 16, m_lanes.count);
    }

    /// 69069 is 2^16 + 3533.
    __aicore__ inline Halves next_cong() const {
        const i32 count = m_lanes.count;
        AscendC::Muls(m_cong.high, m_cong.high, 3533, count);
        AscendC::Add(m_cong.high, m_cong.high, m_cong.low, count);
        AscendC::Muls(m_spare, m_cong.low, 3533, count);
        AscendC::Adds(m_spare, m_spare, 1234567, count);
        split_spare(m_cong.low);
        AscendC::Add(m_cong.high, m_cong.high, m_spare, count);
        m_lanes.low_half(m_cong.high, m_cong.high);
        return m_cong;
    }

    __aicore__ inline void step_shr3() const {
        m_lanes.shift_left(m_spare, m_shr3, 17);
        m_lanes.exclusive_or(m_shr3, m_shr3, m_spare);
        m_lanes.shift_right(m_spare, m_shr3, 13);
        m_lanes.exclusive_or(m_shr3, m_shr3, m_spare);
        m_lanes.shift_left(m_spare, m_shr3, 5);
        m_lanes.exclusive_or(m_shr3, m_shr3, m_spare);
    }

    /// 36969 times a half would overflow, so it is taken as 2^16 - 28567.
    __aicore__ inline Halves next_mwc() const {
        const i32 count = m_lanes.count;
        AscendC::Muls(m_spare, m_z.low, -28567, count);
        AscendC::Add(m_spare, m_spare, m_z.high, count);
        AscendC::ShiftRight(m_z.high, m_spare, 16, count);
        AscendC::Add(m_z.high, m_z.high, m_z.low, count);
        m_lanes.low_half(m_z.low, m_spare);

        AscendC::Muls(m_spare, m_w.low, 18000, count);
        AscendC::Add(m_spare, m_spare, m_w.high, count);
        m_lanes.shift_right(m_w.high, m_spare, 16);
        m_lanes.low_half(m_w.low, m_spare);
        return {m_z.low, m_w.low};
    }

    __aicore__ inline Halves next_kiss() const {
        const i32 count = m_lanes.count;
        const Halves mwc = next_mwc();
        const Halves cong = next_cong();
        step_shr3();
        m_lanes.exclusive_or(m_value.high, mwc.high, cong.high);
        m_lanes.exclusive_or(m_value.low, mwc.low, cong.low);

        m_lanes.low_half(m_spare, m_shr3);
        AscendC::Add(m_spare, m_spare, m_value.low, count);
        split_spare(m_value.low);
        AscendC::Add(m_value.high, m_value.high, m_spare, count);
        m_lanes.shift_right(m_spare, m_shr3, 16);
        AscendC::Add(m_value.high, m_value.high, m_spare, count);
        m_lanes.low_half(m_value.high, m_value.high);
        return m_value;
    }

    const Lanes& m_lanes;
    Halves m_cong;
    Halves m_z;
    Halves m_w;
    Halves m_value;
    Register m_shr3;
    Register m_spare;
};

}  // namespace bench4xpu::ascend
