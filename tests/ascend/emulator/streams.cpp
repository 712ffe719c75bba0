// Streams and what goes on them: kernel launches, events and captured models.
#include <chrono>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "tests/ascend/emulator/core.hpp"
#include "tests/ascend/emulator/runtime.hpp"

namespace ascend_emulator {
namespace {

using WorkList = std::vector<std::function<void()>>;

struct Stream {
    WorkList pending;
    std::unique_ptr<WorkList> capture;
};

struct Event {
    bool timed = false;
    std::optional<std::chrono::steady_clock::time_point> reached;
};

Stream& stream_of(aclrtStream handle) {
    require(handle != nullptr, "the default stream is not emulated");
    return *static_cast<Stream*>(handle);
}

template <class Object>
void* new_handle(Object object) {
    ++live_handles();
    return new Object(std::move(object));
}

template <class Object>
void delete_handle(void* handle) {
    --live_handles();
    delete static_cast<Object*>(handle);
}

}  // namespace

void submit(aclrtStream stream, std::function<void()> work) {
    Stream& queue = stream_of(stream);
    (queue.capture ? *queue.capture : queue.pending).push_back(std::move(work));
}

void launch(const char* kernel, std::uint64_t blocks, void* stream, std::function<void()> block) {
    call("launch", Needs::Context, [&] {
        require(blocks >= 1 && blocks <= 65535, "a launch takes 1 to 65535 blocks");
        submit(stream,
               [kernel, count = static_cast<std::int64_t>(blocks), body = std::move(block)] {
                   try {
                       // Last to first, since the hardware promises no order.
                       for (std::int64_t index = count - 1; index >= 0; --index) {
                           run_block(index, count, body);
                       }
                   } catch (const Failure& failure) {
                       throw Failure(ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                                     std::string(kernel) + ": " + failure.what());
                   }
               });
    });
}

}  // namespace ascend_emulator

using namespace ascend_emulator;

aclError aclrtCreateStream(aclrtStream* stream) {
    return call(__func__, Needs::Context, [=] { *stream = new_handle(Stream{}); });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
    // Taken first, so that a call that fails leaves no work behind to run on freed memory.
    const WorkList pending = std::exchange(stream_of(stream).pending, {});
    return call(__func__, Needs::Context, [&] {
        require(!stream_of(stream).capture, "a capturing stream was synchronized");
        for (const auto& work : pending) {
            work();
        }
    });
}

aclError aclrtDestroyStream(aclrtStream stream) {
    return call(__func__, Needs::Context, [=] {
        require(stream_of(stream).pending.empty(), "a stream was destroyed with work pending");
        delete_handle<Stream>(stream);
    });
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, std::uint32_t flag) {
    return call(__func__, Needs::Context,
                [=] { *event = new_handle(Event{.timed = (flag & ACL_EVENT_TIME_LINE) != 0}); });
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream) {
    return call(__func__, Needs::Context, [=] {
        auto* mark = static_cast<Event*>(event);
        mark->reached.reset();
        submit(stream, [mark] { mark->reached = std::chrono::steady_clock::now(); });
    });
}

aclError aclrtEventElapsedTime(float* elapsed_ms, aclrtEvent start, aclrtEvent end) {
    return call(__func__, Needs::Context, [=] {
        const Event& first = *static_cast<Event*>(start);
        const Event& second = *static_cast<Event*>(end);
        require(first.timed && second.timed, "an event lacks ACL_EVENT_TIME_LINE");
        require(first.reached && second.reached, "an event has not been reached");
        *elapsed_ms =
            std::chrono::duration<float, std::milli>(*second.reached - *first.reached).count();
    });
}

aclError aclrtDestroyEvent(aclrtEvent event) {
    return call(__func__, Needs::Context, [=] { delete_handle<Event>(event); });
}

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode /*mode*/) {
    return call(__func__, Needs::Context, [=] {
        require(!stream_of(stream).capture, "the stream is capturing already");
        stream_of(stream).capture = std::make_unique<WorkList>();
    });
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* model) {
    return call(__func__, Needs::Context, [=] {
        const std::unique_ptr<WorkList> captured = std::move(stream_of(stream).capture);
        require(captured != nullptr, "the stream is not capturing");
        *model = new_handle(std::move(*captured));
    });
}

aclError aclmdlRIExecuteAsync(aclmdlRI model, aclrtStream stream) {
    return call(__func__, Needs::Context, [=] {
        for (const auto& work : *static_cast<WorkList*>(model)) {
            submit(stream, work);
        }
    });
}

aclError aclmdlRIDestroy(aclmdlRI model) {
    return call(__func__, Needs::Context, [=] { delete_handle<WorkList>(model); });
}
