// Each of the emulator's rules for AscendCL and aclnn trips.
#include <array>
#include <thread>

#include "aclnnop/aclnn_batch_matmul.h"
#include "tests/ascend/runtime_fixture.hpp"

namespace ascend_emulator {
namespace {

using testing::HasSubstr;
using HostRules = RuntimeFixture;

TEST_F(HostRules, AThreadNeedsAContext) {
    std::thread([&] {
        EXPECT_EQ(aclrtSynchronizeStream(m_stream), ACL_ERROR_RT_CONTEXT_NULL);
    }).join();
}

TEST_F(HostRules, NothingRunsUntilTheStreamIsSynchronized) {
    std::uint8_t* memory = allocate(1);
    const auto value = [&] {
        std::uint8_t byte = 0;
        EXPECT_EQ(aclrtMemcpy(&byte, 1, memory, 1, ACL_MEMCPY_DEVICE_TO_HOST), ACL_SUCCESS);
        return byte;
    };
    ASSERT_EQ(aclrtMemsetAsync(memory, 1, 7, 1, m_stream), ACL_SUCCESS);
    EXPECT_NE(value(), 7);
    ASSERT_EQ(aclrtSynchronizeStream(m_stream), ACL_SUCCESS);
    EXPECT_EQ(value(), 7);
}

TEST_F(HostRules, CopiesStayWithinDeviceMemory) {
    std::array<char, 65> host{};
    std::uint8_t* memory = allocate(64);
    EXPECT_THAT(outcome(aclrtMemcpy(memory, 65, host.data(), 65, ACL_MEMCPY_HOST_TO_DEVICE)),
                HasSubstr("outside device memory"));
    EXPECT_THAT(outcome(aclrtMemcpy(memory, 8, host.data(), 9, ACL_MEMCPY_HOST_TO_DEVICE)),
                HasSubstr("longer than its destination"));
    EXPECT_THAT(outcome(aclrtMemcpy(host.data(), 8, memory, 8, ACL_MEMCPY_HOST_TO_DEVICE)),
                HasSubstr("outside device memory"));
}

TEST_F(HostRules, ALaunchTakesAtMost65535Blocks) {
    aclrtGetLastError(ACL_RT_THREAD_LEVEL);
    launch("kernel", 65536, m_stream, [] {});
    EXPECT_THAT(outcome(aclrtGetLastError(ACL_RT_THREAD_LEVEL)), HasSubstr("65535 blocks"));
}

TEST_F(HostRules, EventsAreTimedAndReachedBeforeTheyAreRead) {
    const auto elapsed = [&](std::uint32_t flag, bool synchronize) {
        aclrtEvent event = nullptr;
        float elapsed_ms = 0;
        aclrtCreateEventExWithFlag(&event, flag);
        aclrtRecordEvent(event, m_stream);
        if (synchronize) {
            aclrtSynchronizeStream(m_stream);
        }
        std::string result = outcome(aclrtEventElapsedTime(&elapsed_ms, event, event));
        aclrtSynchronizeStream(m_stream);
        aclrtDestroyEvent(event);
        return result;
    };
    EXPECT_EQ(elapsed(ACL_EVENT_TIME_LINE, true), "ok");
    EXPECT_THAT(elapsed(ACL_EVENT_TIME_LINE, false), HasSubstr("not been reached"));
    EXPECT_THAT(elapsed(0, true), HasSubstr("ACL_EVENT_TIME_LINE"));
}

TEST_F(HostRules, AnExecutorServesOneLaunch) {
    const std::array<std::int64_t, 3> ones{1, 1, 1};
    aclTensor* tensor = aclCreateTensor(ones.data(), 3, ACL_FLOAT, ones.data(), 0, ACL_FORMAT_ND,
                                        ones.data(), 3, allocate(4));
    std::uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    const auto prepare = [&] {
        return aclnnBatchMatMulGetWorkspaceSize(tensor, tensor, tensor, 0, &bytes, &executor);
    };
    ASSERT_EQ(prepare(), ACL_SUCCESS);
    void* workspace = allocate(bytes);
    EXPECT_EQ(outcome(aclnnBatchMatMul(workspace, bytes, executor, m_stream)), "ok");
    EXPECT_THAT(outcome(aclnnBatchMatMul(workspace, bytes, executor, m_stream)),
                HasSubstr("one launch"));

    ASSERT_EQ(prepare(), ACL_SUCCESS);
    EXPECT_THAT(outcome(aclnnBatchMatMul(nullptr, 0, executor, m_stream)), HasSubstr("workspace"));
    EXPECT_EQ(outcome(aclrtSynchronizeStream(m_stream)), "ok");
    aclDestroyTensor(tensor);
}

}  // namespace
}  // namespace ascend_emulator
