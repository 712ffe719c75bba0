// Registers the tuned product. bf16 and int8 go to the matrix unit where there is one, or else
// through AVX512-BF16 and AVX512-VNNI. Otherwise they and fp16 are widened as they are packed, and
// run at fp32's rate.
#include <atomic>
#include <memory>
#include <optional>

#include "backends/openmp/kernels/gemm/blocked_product.hpp"
#include "backends/openmp/kernels/gemm/formats.hpp"
#include "backends/openmp/kernels/gemm/streamed_product.hpp"

namespace bench4xpu::openmp::gemm {
namespace {

/// All the layers of a model share it, since they run one after another.
using SharedScratch = std::shared_ptr<std::optional<Memory>>;

template <class Unit, class Product>
Task product_task(Device& device, const SharedScratch& scratch, const Launch& launch,
                  Buffers buffers) {
    using Value = typename Unit::Value;
    const std::uint64_t groups = launch.shape.groups;
    const Product product(launch, buffers, device.team_for(groups));
    const auto bytes = device.team_for(groups) * product.scratch_values() * sizeof(Value);
    if (!*scratch || (*scratch)->bytes() < bytes) {
        scratch->emplace(device, bytes, groups);
    }
    const auto enqueue = [=, &device] {
        std::atomic<std::uint64_t> taken = 0;
        device.parallel(groups, [&](std::uint64_t thread, std::uint64_t team) {
            Value* const own = pointer<Value>(&**scratch) + thread * product.scratch_values();
            for (std::uint64_t stretch = thread; stretch < product.stretches();
                 stretch = team + taken++) {
                product.multiply_stretch(stretch, own);
            }
        });
    };
    return {.enqueue = enqueue, .details = [&device] {
                return Fields{{"team", device.last_team}, {"unit", std::string(Unit::kName)}};
            }};
}

template <class Format, class Dots = VectorDots<Format>, class OneRow = VectorDots<Format, true>>
Kernel product_kernel(Device& device) {
    using Unit = typename Format::Unit;
    using Streamed = StreamedProduct<Format, Dots>;
    return {device.any_shape(), [&device, scratch = std::make_shared<std::optional<Memory>>()](
                                    const Launch& launch, Buffers buffers) {
                const auto size = launch.params.as<GemmParams>();
                const auto task =
                    !Streamed::suits(size) ? product_task<Unit, BlockedProduct<Format>>
                    : size.m > 1           ? product_task<Unit, Streamed>
                                           : product_task<Unit, StreamedProduct<Format, OneRow>>;
                return task(device, scratch, launch, buffers);
            }};
}

template <class Format>
Kernel on_fastest_unit(Device& device) {
#if defined(__AVX512F__)
    if (has_matrix_unit()) {
        using Dots = MatrixDots<OnMatrixUnit<Format>>;
        return product_kernel<OnMatrixUnit<Format>, Dots, Dots>(device);
    }
    if (std::is_same_v<Format, Bf16> && __builtin_cpu_supports("avx512bf16")) {
        return product_kernel<Bf16Pairs>(device);
    }
    if (std::is_same_v<Format, Int8> && __builtin_cpu_supports("avx512vnni")) {
        return product_kernel<Int8Quads>(device);
    }
#endif
    return product_kernel<Format>(device);
}

const Registration kTunedGemm("gemm", Variant::Tuned, [](Device& device, const KernelName& name) {
    if (name.has("fp64")) {
        return product_kernel<Native<double>>(device);
    }
    if (name.has("fp32")) {
        return product_kernel<Native<float>>(device);
    }
    if (name.has("fp16")) {
        return product_kernel<Fp16>(device);
    }
    if (name.has("bf16")) {
        return on_fastest_unit<Bf16>(device);
    }
    if (name.has("int8")) {
        return on_fastest_unit<Int8>(device);
    }
    throw Unsupported(name.tags.at(0) +
                      " is a format of NVIDIA's tensor cores: use the cuda backend");
});

}  // namespace
}  // namespace bench4xpu::openmp::gemm
