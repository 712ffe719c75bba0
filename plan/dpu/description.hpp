// What Xilinx's tools say about a board's DPU cores and about the kernels compiled for them.
// Text that the tools did not give is empty.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/names.hpp"

namespace bench4xpu::dpu {

enum class Feature {
    DepthwiseConv,
    DepthwiseConvRelu6,
    ConvLeakyRelu,
    ConvRelu6,
    ChannelAugmentation,
    AveragePool,
    Softmax,
};

constexpr Names<7> names(Feature /*unused*/) {
    return {"depthwise_conv",       "depthwise_conv_relu6", "conv_leaky_relu", "conv_relu6",
            "channel_augmentation", "average_pool",         "softmax"};
}

inline constexpr std::size_t kFeatureCount = names(Feature{}).size();

/// How a core was built, or what a kernel was compiled for.
struct Configuration {
    std::string architecture;  ///< `B4096`, `B2304F`, `DPUCZDX8G_ISA1_B4096`
    std::string target_version;
    std::string ram_usage;
    std::string fingerprint;
    std::array<std::optional<bool>, kFeatureCount> features;

    /// Operations, two for each multiply-add, in one cycle of one core. Only the names of the
    /// Zynq DPUs tell it.
    [[nodiscard]] std::optional<std::uint64_t> ops_per_cycle() const;

    std::optional<bool>& feature(Feature which) {
        return features.at(static_cast<std::size_t>(which));
    }

    bool operator==(const Configuration&) const = default;
};

struct Core {
    Configuration configuration;
    std::optional<double> frequency_mhz;

    [[nodiscard]] std::optional<double> peak_gops() const;

    bool operator==(const Core&) const = default;
};

struct Board {
    std::string format;  ///< `dexplorer` or `xdputil`
    std::string source;
    std::vector<Core> cores;  ///< the enabled ones; at least one

    [[nodiscard]] const Core& fastest_core() const;
    [[nodiscard]] std::optional<double> peak_gops() const;
};

struct KernelTensor {
    std::string name;
    std::string shape;  ///< `224*224*3`, as H*W*C

    bool operator==(const KernelTensor&) const = default;
};

struct CompiledKernel {
    std::string format;  ///< `ddump` or `vai_c`
    std::string name;
    bool on_cpu = false;
    /// Millions of operations for one image. The tools label it MACs, but it counts two for each.
    std::optional<double> workload_mop;
    std::string code_size;  ///< with the tool's unit, in which MB is 2^20 bytes
    std::string param_size;
    std::string io_size;
    std::optional<std::uint64_t> nodes;
    std::optional<std::uint64_t> tensors;
    std::vector<KernelTensor> inputs;
    std::vector<KernelTensor> outputs;
    Configuration compiled_for;

    bool operator==(const CompiledKernel&) const = default;
};

struct Description {
    std::vector<Board> boards;
    std::vector<CompiledKernel> kernels;
    std::vector<std::string> warnings;

    /// These two merge what was already described, by the same tool or by another.
    void add(Board board);
    void add(CompiledKernel kernel);
};

}  // namespace bench4xpu::dpu
