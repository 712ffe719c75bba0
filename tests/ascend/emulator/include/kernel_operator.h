// The part of Ascend C that the kernels use, as plain C++ that checks the hardware's rules.
#pragma once

#include "tests/ascend/emulator/copies.hpp"
#include "tests/ascend/emulator/deepnorm.hpp"
#include "tests/ascend/emulator/pipes.hpp"
#include "tests/ascend/emulator/vector_unit.hpp"

// The source check finds device code by this mark.
#if defined(__clang__)
#define __aicore__ __attribute__((annotate("aicore")))
#else
#define __aicore__
#endif
#define __vector__ __aicore__
#define __global__
#define __gm__
#define GM_ADDR __gm__ std::uint8_t*

#define B4X_LAUNCH(kernel, blocks, stream, ...) \
    ascend_emulator::launch(#kernel, blocks, stream, [=] { kernel(__VA_ARGS__); })
