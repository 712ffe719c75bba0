#include "backends/ascend/operators/operator.hpp"

#include <optional>
#include <string>
#include <utility>

namespace bench4xpu::ascend {
namespace {

using Workspace = std::optional<Memory>;

class Executions {
public:
    Executions(const Device& device, Operator call, std::shared_ptr<Workspace> workspace)
        : m_device(device), m_call(std::move(call)), m_workspace(std::move(workspace)) {}
    ~Executions() { m_device.drain(); }

    void prepare() {
        if (m_executor != nullptr) {
            return;
        }
        m_device.make_current();
        aclOpExecutor* executor = nullptr;
        check(m_call.prepare(&m_workspace_bytes, &executor),
              (std::string(m_call.name) + "GetWorkspaceSize").c_str());
        if (!*m_workspace || (*m_workspace)->bytes() < m_workspace_bytes) {
            m_workspace->emplace(m_device, m_workspace_bytes);
        }
        m_executor = executor;
    }

    void launch() {
        prepare();
        check(
            m_call.launch(m_workspace_bytes > 0 ? (*m_workspace)->data() : nullptr,
                          m_workspace_bytes, std::exchange(m_executor, nullptr), m_device.stream()),
            m_call.name);
    }

private:
    const Device& m_device;
    Operator m_call;
    std::shared_ptr<Workspace> m_workspace;
    std::uint64_t m_workspace_bytes = 0;
    aclOpExecutor* m_executor = nullptr;
};

}  // namespace

TensorView view_of(Buffer* buffer, aclDataType type, const Extents& stored, LastAxes last_axes) {
    const std::size_t rank = stored.size();
    const std::vector<std::int64_t> storage(stored.begin(), stored.end());
    std::vector<std::int64_t> extents = storage;
    std::vector<std::int64_t> strides(rank, 1);
    for (std::size_t axis = rank - 1; axis > 0; --axis) {
        strides[axis - 1] = strides[axis] * storage[axis];
    }
    if (last_axes == LastAxes::Swapped) {
        std::swap(extents[rank - 2], extents[rank - 1]);
        std::swap(strides[rank - 2], strides[rank - 1]);
    }
    aclTensor* tensor = aclCreateTensor(extents.data(), rank, type, strides.data(), 0,
                                        ACL_FORMAT_ND, storage.data(), rank, address(buffer));
    if (tensor == nullptr) {
        throw DeviceError("aclCreateTensor returned no tensor");
    }
    return {tensor, aclDestroyTensor};
}

aclDataType data_type(const KernelName& name) {
    return by_tag<aclDataType>(name, {{"fp32", ACL_FLOAT},
                                      {"tf32", ACL_FLOAT},
                                      {"fp16", ACL_FLOAT16},
                                      {"bf16", ACL_BF16},
                                      {"int8", ACL_INT8}});
}

Kernel operator_kernel(const Device& device,
                       std::function<Operator(const Launch&, Buffers)> describe) {
    const auto bind = [&device, describe = std::move(describe),
                       workspace = std::make_shared<Workspace>()](const Launch& launch,
                                                                  Buffers buffers) {
        const Operator call = describe(launch, buffers);
        const auto executions = std::make_shared<Executions>(device, call, workspace);
        return Task{.enqueue = [executions] { executions->launch(); },
                    .before = [executions] { executions->prepare(); },
                    .after = call.after,
                    .details =
                        [name = call.name] {
                            return Fields{{"operator", std::string(name)}};
                        }};
    };
    return {{.job_meaning = JobMeaning::WholeDevice}, bind};
}

}  // namespace bench4xpu::ascend
