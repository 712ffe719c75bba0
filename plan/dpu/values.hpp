// The spellings that the DPU tools have used for each fact. A value that makes no sense for its
// key throws an InputError; a key that is not known is passed over.
#pragma once

#include <optional>
#include <vector>

#include "plan/dpu/description.hpp"
#include "plan/dpu/entries.hpp"

namespace bench4xpu::dpu {

/// Enabled, Yes, True and their opposites.
std::optional<bool> switch_value(const Entry& entry);

/// Nothing for 0, which is what a core reports when its clock was not configured.
std::optional<double> frequency_mhz_value(const Entry& entry);

void take_configuration(const Entry& entry, Configuration& configuration);

/// The list that the shapes under the latest heading belong to, if any.
using TensorList = std::vector<KernelTensor> CompiledKernel::*;

void take_kernel_fact(const Entry& entry, CompiledKernel& kernel, TensorList& open_list);

}  // namespace bench4xpu::dpu
