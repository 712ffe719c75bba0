// A library opened at run time, so that its absence costs one feature and not the whole program.
#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string>

#include "core/errors.hpp"

namespace bench4xpu {

/// Never unloaded: libgomp and GPU drivers leave threads behind that crash once their code is gone.
class SharedLibrary {
public:
    /// Opens the first that loads, or throws Unsupported with the system's reason.
    explicit SharedLibrary(std::initializer_list<std::string> candidates) {
        std::string reason;
        for (const std::string& candidate : candidates) {
            m_handle = dlopen(candidate.c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
            if (m_handle != nullptr) {
                m_name = candidate;
                return;
            }
            if (reason.empty()) {
                reason = dlerror();
            }
        }
        throw Unsupported(reason);
    }

    /// For example `library.function<decltype(cblas_sgemm)>("cblas_sgemm")`.
    template <class Signature>
    Signature* function(const char* symbol) const {
        void* address = dlsym(m_handle, symbol);
        if (address == nullptr) {
            throw Unsupported(m_name + " has no symbol " + symbol);
        }
        return reinterpret_cast<Signature*>(address);
    }

private:
    void* m_handle = nullptr;
    std::string m_name;
};

}  // namespace bench4xpu
