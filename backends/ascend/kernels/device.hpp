// What every kernel starts from: the launch macro, copies of any length, and waits between pipes.
//
// Kernels reach global memory only by copies. A scalar store would go through a per-core cache
// whose 64-byte lines the cores write over each other.
#pragma once

#include "kernel_operator.h"

#if defined(ASCENDC_CPU_DEBUG)
#include "cpu_debug_launch.h"
#endif

#include "backends/ascend/kernels/launchers.hpp"

#if !defined(B4X_LAUNCH)  // the tests' emulator has its own
#define B4X_LAUNCH(kernel, blocks, stream, ...) kernel<<<blocks, 0, stream>>>(__VA_ARGS__)
#endif

namespace bench4xpu::ascend {

using AscendC::HardEvent;
using AscendC::LocalTensor;
using AscendC::RoundMode;
using InputQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
using OutputQueue = AscendC::TQue<AscendC::TPosition::VECOUT, 1>;

constexpr u32 kBlockBytes = 32;

/// Of 192 KiB; some library calls use the rest.
constexpr u32 kUnifiedBufferBytes = 184 * 1024;

__aicore__ inline u64 smaller(u64 a, u64 b) {
    return a < b ? a : b;
}

/// This block's part of `all`, in whole grains. The parts differ by one grain at most.
__aicore__ inline Range share_of_block(Range all, u64 grain) {
    const Range grains = piece_of({0, (all.end - all.first + grain - 1) / grain},
                                  AscendC::GetBlockIdx(), AscendC::GetBlockNum());
    return {smaller(all.first + grains.first * grain, all.end),
            smaller(all.first + grains.end * grain, all.end)};
}

/// The place in the launch of this block's first job.
__aicore__ inline u64 first_slot(const Grid& grid) {
    return static_cast<u64>(AscendC::GetBlockIdx()) * grid.lanes;
}

/// Unified Buffer for the rest of the kernel, with no ordering of its own: see `wait_for`.
template <class T>
__aicore__ inline LocalTensor<T> scratch(AscendC::TPipe& pipe, u32 count) {
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, static_cast<u32>(count * sizeof(T)));
    return buffer.Get<T>();
}

/// Holds back the event's second pipe until its first has finished what it was given so far.
template <HardEvent Event>
__aicore__ inline void wait_for() {
    const auto id = static_cast<event_t>(GetTPipePtr()->FetchEventID(Event));
    AscendC::SetFlag<Event>(id);
    AscendC::WaitFlag<Event>(id);
}

template <class T>
__aicore__ inline AscendC::GlobalTensor<T> global_at(GM_ADDR base, u64 first) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(base) + first);
    return tensor;
}

/// `rows` of `count` elements, which follow each other in global memory. In the Unified Buffer
/// each row starts on a multiple of 32 bytes.
template <class T>
__aicore__ inline void copy_in(const LocalTensor<T>& into, GM_ADDR base, u64 first, u32 count,
                               u32 rows = 1) {
    const AscendC::DataCopyExtParams shape{static_cast<u16>(rows),
                                           static_cast<u32>(count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(into, global_at<T>(base, first), shape,
                         AscendC::DataCopyPadExtParams<T>());
}

template <class T>
__aicore__ inline void copy_out(GM_ADDR base, u64 first, const LocalTensor<T>& from, u32 count,
                                u32 rows = 1) {
    const AscendC::DataCopyExtParams shape{static_cast<u16>(rows),
                                           static_cast<u32>(count * sizeof(T)), 0, 0, 0};
    AscendC::DataCopyPad(global_at<T>(base, first), from, shape);
}

/// A copy that adds to what is there is the only atomic operation of an Atlas A2.
__aicore__ inline void add_out(GM_ADDR base, u64 first, const LocalTensor<i32>& from, u32 count) {
    AscendC::SetAtomicAdd<i32>();
    copy_out(base, first, from, count);
    AscendC::DisableDmaAtomic();
}

/// Starts to copy rows into the queue's next buffer. DeQue then waits for them.
template <class T, class Queue>
__aicore__ inline void request(Queue& queue, GM_ADDR base, u64 first, u32 count, u32 rows = 1) {
    const LocalTensor<T> tile = queue.template AllocTensor<T>();
    copy_in(tile, base, first, count, rows);
    queue.EnQue(tile);
}

template <class T, class Queue>
__aicore__ inline LocalTensor<T> fetch(Queue& queue, GM_ADDR base, u64 first, u32 count) {
    request<T>(queue, base, first, count);
    return queue.template DeQue<T>();
}

/// Copies rows out once the vector unit has written them, and returns the buffer to its queue.
template <class T>
__aicore__ inline void deliver(OutputQueue& queue, const LocalTensor<T>& tile, GM_ADDR base,
                               u64 first, u32 count, u32 rows = 1) {
    queue.EnQue(tile);
    LocalTensor<T> finished = queue.template DeQue<T>();
    copy_out(base, first, finished, count, rows);
    queue.FreeTensor(finished);
}

}  // namespace bench4xpu::ascend
