// The fixture of tests that run kernels on the first card. They are skipped where there is none.
#pragma once

#include <gtest/gtest.h>

#include <memory>

#include "core/errors.hpp"
#include "core/plugin.hpp"

namespace bench4xpu::cuda {

class OnCard : public testing::Test {
protected:
    void SetUp() override {
        const auto backend = bench4xpu_plugin()->create();
        try {
            m_info = backend->devices().at(0);
        } catch (const Error& error) {
            GTEST_SKIP() << error.what();
        }
        m_context = backend->open(0);
    }

    DeviceInfo m_info;
    std::unique_ptr<Context> m_context;
};

}  // namespace bench4xpu::cuda
