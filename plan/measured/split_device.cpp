#include "plan/measured/split_device.hpp"

#include <utility>

namespace bench4xpu {

SplitDevice::SplitDevice(FoundDevice whole, std::vector<std::uint64_t> sizes)
    : m_whole(std::move(whole)),
      m_sizes(std::move(sizes)),
      m_context(m_whole.open()),
      m_partitions(m_context->partition(m_sizes)) {}

FoundDevice SplitDevice::part(std::size_t index) {
    return {this, index, devices().at(index)};
}

std::vector<DeviceInfo> SplitDevice::devices() {
    std::vector<DeviceInfo> parts(m_partitions.size(), m_whole.info);
    for (std::size_t index = 0; index < parts.size(); ++index) {
        parts[index].compute_units = m_partitions[index].compute_units;
    }
    return parts;
}

bool SplitDevice::offers(const std::string& kernel, Variant variant) {
    return m_whole.backend->offers(kernel, variant);
}

std::unique_ptr<Context> SplitDevice::open(std::size_t index) {
    if (!m_partitions.at(index).context) {  // it was opened before
        m_partitions = m_context->partition(m_sizes);
    }
    return std::move(m_partitions[index].context);
}

}  // namespace bench4xpu
