// The kernels of one backend, which register themselves by name when its module loads.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "core/backend.hpp"

namespace bench4xpu {

/// `Device` is what the backend hands its kernels: its queue, its limits, its compiler.
template <class Device>
class KernelTable {
public:
    /// Picks the specialisation that the name's tags ask for, or throws Unsupported.
    using Factory = std::function<Kernel(Device&, const KernelName&)>;

    /// A constant of this type at namespace scope adds a kernel to its module's table.
    struct Entry {
        Entry(const std::string& base, Variant variant, Factory factory) {
            instance().m_factories[{base, variant}] = std::move(factory);
        }
    };

    static KernelTable& instance() {
        static KernelTable table;
        return table;
    }

    [[nodiscard]] bool offers(const std::string& base, Variant variant) const {
        return m_factories.contains({base, variant});
    }

    Kernel load(Device& device, const KernelName& name, Variant variant) const {
        const auto found = m_factories.find({name.base, variant});
        if (found == m_factories.end()) {
            throw Unsupported("this backend has no " + name_of(variant) + " kernel for " +
                              name.base);
        }
        return found->second(device, name);
    }

    /// The factory of a tuned kernel that cannot improve on the plain one.
    static Kernel same_as_plain(Device& device, const KernelName& name) {
        return instance().load(device, name, Variant::Plain);
    }

private:
    std::map<std::pair<std::string, Variant>, Factory> m_factories;
};

}  // namespace bench4xpu
