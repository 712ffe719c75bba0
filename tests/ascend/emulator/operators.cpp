// The aclnn operators: strided tensors, and executors that serve one launch each.
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "aclnnop/aclnn_batch_matmul.h"
#include "aclnnop/aclnn_deep_norm.h"
#include "aclnnop/aclnn_quant_matmul_v5.h"
#include "tests/ascend/emulator/normalise.hpp"
#include "tests/ascend/emulator/runtime.hpp"
#include "tests/ascend/emulator/tensors.hpp"

using namespace ascend_emulator;

struct aclTensor {
    std::vector<std::int64_t> extents;
    std::vector<std::int64_t> strides;
    aclDataType type;
    void* address;
    std::size_t stored_elements;
};

namespace {

constexpr aclnnStatus kInvalidOperands = 161002;
constexpr std::uint64_t kWorkspaceBytes = 512;

std::map<aclOpExecutor*, std::function<void()>> g_executors;
std::uintptr_t g_executors_made = 0;

void require_operands(bool valid, const char* rule) {
    if (!valid) {
        throw Failure(kInvalidOperands, rule);
    }
}

bool is_real(aclDataType type) {
    return type == ACL_FLOAT || type == ACL_FLOAT16 || type == ACL_BF16;
}

/// Calls `use` with a value of the C++ type that holds the tensor's elements, and their memory.
template <class Use>
void with_elements(const aclTensor& tensor, Use use) {
    const auto as = [&](auto element) {
        use(element, global_memory(tensor.address, tensor.stored_elements * sizeof element));
    };
    switch (tensor.type) {
        case ACL_FLOAT:
            return as(float{});
        case ACL_FLOAT16:
            return as(half{});
        case ACL_BF16:
            return as(bfloat16_t{});
        case ACL_INT8:
            return as(std::int8_t{});
        case ACL_INT32:
            return as(std::int32_t{});
    }
}

/// In storage order. A double holds each element type exactly.
std::vector<double> read_tensor(const aclTensor& tensor) {
    std::vector<double> values(tensor.stored_elements);
    with_elements(tensor, [&]<class T>(T /*element*/, const std::byte* memory) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            values[at] = static_cast<float>(load<T>(memory, at));
        }
    });
    return values;
}

void write_tensor(const aclTensor& tensor, const std::vector<double>& values) {
    with_elements(tensor, [&]<class T>(T /*element*/, std::byte* memory) {
        for (std::size_t at = 0; at < values.size(); ++at) {
            store(memory, at, static_cast<T>(values[at]));
        }
    });
}

void make_executor(std::function<void()> work, std::uint64_t* workspace_bytes,
                   aclOpExecutor** executor) {
    *workspace_bytes = kWorkspaceBytes;
    *executor = reinterpret_cast<aclOpExecutor*>(++g_executors_made);
    g_executors[*executor] = std::move(work);
    ++live_handles();
}

aclnnStatus execute(const char* name, void* workspace, std::uint64_t workspace_bytes,
                    aclOpExecutor* executor, aclrtStream stream) {
    return call(name, Needs::Context, [=] {
        auto entry = g_executors.extract(executor);
        require_operands(!entry.empty(), "an executor serves one launch");
        --live_handles();
        require_operands(workspace_bytes >= kWorkspaceBytes, "the workspace is too small");
        submit(stream, [workspace, work = std::move(entry.mapped())] {
            global_memory(workspace, kWorkspaceBytes);
            work();
        });
    });
}

/// [batch, m, k] x [batch, k, n]. `mantissa_bits` of each operand's 23 take part.
std::function<void()> product(const aclTensor& a, const aclTensor& b, const aclTensor& c,
                              int mantissa_bits) {
    require_operands(a.extents.size() == 3 && b.extents.size() == 3 &&
                         b.extents == std::vector{a.extents[0], a.extents[2], b.extents[2]} &&
                         c.extents == std::vector{a.extents[0], a.extents[1], b.extents[2]},
                     "the shapes of a product do not agree");
    return [=] {
        std::vector<double> left = read_tensor(a);
        std::vector<double> right = read_tensor(b);
        for (std::vector<double>* operand : {&left, &right}) {
            for (double& value : *operand) {
                const auto bits = __builtin_bit_cast(std::uint64_t, value);
                value = __builtin_bit_cast(double, bits & ~0ULL << (52 - mantissa_bits));
            }
        }
        std::vector<double> sums;
        for (std::int64_t batch = 0; batch < c.extents[0]; ++batch) {
            for (std::int64_t row = 0; row < c.extents[1]; ++row) {
                for (std::int64_t column = 0; column < c.extents[2]; ++column) {
                    const double* across = &left[batch * a.strides[0] + row * a.strides[1]];
                    const double* down = &right[batch * b.strides[0] + column * b.strides[2]];
                    double sum = 0;
                    for (std::int64_t term = 0; term < a.extents[2]; ++term) {
                        sum += across[term * a.strides[2]] * down[term * b.strides[1]];
                    }
                    sums.push_back(sum);
                }
            }
        }
        write_tensor(c, sums);
    };
}

}  // namespace

aclTensor* aclCreateTensor(const std::int64_t* view_extents, std::uint64_t view_rank,
                           aclDataType type, const std::int64_t* strides, std::int64_t offset,
                           aclFormat /*format*/, const std::int64_t* storage_extents,
                           std::uint64_t storage_rank, void* address) {
    aclTensor* tensor = nullptr;
    call(__func__, Needs::Nothing, [&] {
        std::size_t stored = 1;
        std::size_t last = 0;
        for (std::uint64_t axis = 0; axis < storage_rank; ++axis) {
            stored *= storage_extents[axis];
        }
        for (std::uint64_t axis = 0; axis < view_rank; ++axis) {
            last += (view_extents[axis] - 1) * strides[axis];
        }
        require_operands(offset == 0 && last < stored, "a view lies outside its storage");
        tensor = new aclTensor{{view_extents, view_extents + view_rank},
                               {strides, strides + view_rank},
                               type,
                               address,
                               stored};
        ++live_handles();
    });
    return tensor;
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) {
    return call(__func__, Needs::Nothing, [=] {
        delete tensor;
        --live_handles();
    });
}

aclnnStatus aclnnBatchMatMulGetWorkspaceSize(const aclTensor* a, const aclTensor* b, aclTensor* c,
                                             std::int8_t cube_math_type,
                                             std::uint64_t* workspace_bytes,
                                             aclOpExecutor** executor) {
    return call(__func__, Needs::Context, [=] {
        require_operands(is_real(a->type) && b->type == a->type && c->type == a->type,
                         "aclnnBatchMatMul does not take these types");
        make_executor(product(*a, *b, *c, cube_math_type == 0 ? 23 : 10), workspace_bytes,
                      executor);
    });
}

aclnnStatus aclnnBatchMatMul(void* workspace, std::uint64_t workspace_bytes,
                             aclOpExecutor* executor, aclrtStream stream) {
    return execute(__func__, workspace, workspace_bytes, executor, stream);
}

aclnnStatus aclnnQuantMatmulV5GetWorkspaceSize(const aclTensor* a, const aclTensor* b,
                                               const aclTensor* a_scale, const aclTensor* b_scale,
                                               const aclTensor* c_scale, const aclTensor* a_offset,
                                               const aclTensor* b_offset, const aclTensor* c_offset,
                                               const aclTensor* bias, bool transpose_a,
                                               bool transpose_b, std::int64_t group_size,
                                               aclTensor* c, std::uint64_t* workspace_bytes,
                                               aclOpExecutor** executor) {
    return call(__func__, Needs::Context, [=] {
        for (const aclTensor* unused : {a_scale, c_scale, a_offset, b_offset, c_offset, bias}) {
            require_operands(unused == nullptr, "this form of the product is not emulated");
        }
        require_operands(a->type == ACL_INT8 && b->type == ACL_INT8 && c->type == ACL_INT32 &&
                             !transpose_a && transpose_b && group_size == 0,
                         "this form of the product is not emulated");
        require_operands(b_scale != nullptr && b_scale->type == ACL_FLOAT,
                         "the second operand needs a float scale");
        require_operands(a->extents.back() <= 65535, "a last extent is above 65535");
        aclTensor transposed = *b;
        std::swap(transposed.extents.at(1), transposed.extents.at(2));
        std::swap(transposed.strides.at(1), transposed.strides.at(2));
        make_executor(product(*a, transposed, *c, 23), workspace_bytes, executor);
    });
}

aclnnStatus aclnnQuantMatmulV5(void* workspace, std::uint64_t workspace_bytes,
                               aclOpExecutor* executor, aclrtStream stream) {
    return execute(__func__, workspace, workspace_bytes, executor, stream);
}

aclnnStatus aclnnDeepNormGetWorkspaceSize(const aclTensor* x, const aclTensor* gx,
                                          const aclTensor* beta, const aclTensor* gamma,
                                          double alpha, double epsilon, const aclTensor* mean,
                                          const aclTensor* rstd, const aclTensor* y,
                                          std::uint64_t* workspace_bytes,
                                          aclOpExecutor** executor) {
    return call(__func__, Needs::Context, [=] {
        require_operands(is_real(x->type) && mean->type == ACL_FLOAT && rstd->type == ACL_FLOAT &&
                             gx->type == x->type && beta->type == x->type &&
                             gamma->type == x->type && y->type == x->type,
                         "aclnnDeepNorm does not take these types");
        const std::vector row{x->extents.back()};
        std::vector per_row = x->extents;
        per_row.back() = 1;
        require_operands(x->extents.size() >= 2 && gx->extents == x->extents &&
                             y->extents == x->extents && beta->extents == row &&
                             gamma->extents == row && mean->extents == per_row &&
                             rstd->extents == per_row,
                         "the shapes of a DeepNorm do not agree");
        const auto work = [alpha = static_cast<float>(alpha), epsilon = static_cast<float>(epsilon),
                           x = *x, gx = *gx, beta = *beta, gamma = *gamma, mean = *mean,
                           rstd = *rstd, y = *y] {
            const std::vector<double> added = read_tensor(gx);
            const std::vector<double> shifts = read_tensor(beta);
            const std::vector<double> scales = read_tensor(gamma);
            std::vector<double> all = read_tensor(x);
            std::vector<double> means;
            std::vector<double> reciprocals;
            std::vector<float> values(scales.size());
            for (std::size_t first = 0; first < all.size(); first += values.size()) {
                for (std::size_t at = 0; at < values.size(); ++at) {
                    values[at] = alpha * static_cast<float>(all[first + at]) +
                                 static_cast<float>(added[first + at]);
                }
                const RowMoments moments = normalise(values, epsilon);
                means.push_back(moments.mean);
                reciprocals.push_back(1 / std::sqrt(moments.variance + epsilon));
                for (std::size_t at = 0; at < values.size(); ++at) {
                    all[first + at] = values[at] * scales[at] + shifts[at];
                }
            }
            write_tensor(y, all);
            write_tensor(mean, means);
            write_tensor(rstd, reciprocals);
        };
        make_executor(work, workspace_bytes, executor);
    });
}

aclnnStatus aclnnDeepNorm(void* workspace, std::uint64_t workspace_bytes, aclOpExecutor* executor,
                          aclrtStream stream) {
    return execute(__func__, workspace, workspace_bytes, executor, stream);
}
