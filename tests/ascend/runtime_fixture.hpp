// A fixture with the emulated runtime started, a context and a stream.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "tests/ascend/emulator/core.hpp"

namespace ascend_emulator {

class RuntimeFixture : public testing::Test {
protected:
    RuntimeFixture() {
        aclInit(nullptr);
        EXPECT_EQ(aclrtCreateContext(&m_context, 0), ACL_SUCCESS);
        EXPECT_EQ(aclrtCreateStream(&m_stream), ACL_SUCCESS);
    }

    ~RuntimeFixture() override {
        for (void* allocation : m_allocations) {
            aclrtFree(allocation);
        }
        aclrtDestroyStream(m_stream);
        aclrtDestroyContext(m_context);
    }

    std::uint8_t* allocate(std::size_t bytes) {
        EXPECT_EQ(aclrtMalloc(&m_allocations.emplace_back(), bytes, ACL_MEM_MALLOC_HUGE_FIRST),
                  ACL_SUCCESS);
        return static_cast<std::uint8_t*>(m_allocations.back());
    }

    /// The runtime's message for a status, or `ok`.
    static std::string outcome(aclError status) {
        return status == ACL_SUCCESS ? "ok" : aclGetRecentErrMsg();
    }

    std::string run(std::function<void()> kernel) {
        launch("kernel", 1, m_stream, std::move(kernel));
        return outcome(aclrtSynchronizeStream(m_stream));
    }

    aclrtStream m_stream = nullptr;

private:
    aclrtContext m_context = nullptr;
    std::vector<void*> m_allocations;
};

}  // namespace ascend_emulator
