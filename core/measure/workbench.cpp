#include "core/measure/workbench.hpp"

#include <algorithm>

namespace bench4xpu {

void Workbench::BoundStage::enqueue() const {
    if (graph) {
        graph();
    } else {
        call(&Task::enqueue);
    }
}

void Workbench::BoundStage::call(std::function<void()> Task::*hook) const {
    for (const Task& task : tasks) {
        if (task.*hook) {
            (task.*hook)();
        }
    }
}

Workbench::Workbench(Context& context, const DeviceInfo& device, Problem& problem, Variant variant)
    : m_context(context),
      m_problem(problem),
      m_variant(variant),
      m_tensors(context, device, problem) {}

Kernel& Workbench::kernel(const KernelName& name) {
    auto found = m_kernels.find(name.text());
    if (found == m_kernels.end()) {
        found = m_kernels.emplace(name.text(), m_context.load(name, m_variant)).first;
    }
    return found->second;
}

const KernelInfo& Workbench::kernel_info() {
    Kernel& leading = kernel(m_problem.kernel());
    if (leading.info_for) {
        leading.info = leading.info_for(m_problem.recipe({}).stages.at(0).launches.at(0).params);
    }
    return leading.info;
}

void Workbench::prepare(const Shape& shape) {
    allocate(shape);
    m_tensors.reset();
    bind();
}

void Workbench::allocate(const Shape& shape) {
    m_stages.clear();
    m_shape = shape;
    m_recipe = m_problem.recipe(shape);
    m_tensors.allocate(m_recipe.tensors, m_recipe.host_bytes);
}

void Workbench::bind() {
    for (const Stage& stage : m_recipe.stages) {
        m_stages.push_back(bind_stage(stage));
    }
}

Workbench::BoundStage Workbench::bind_stage(const Stage& stage) {
    const std::vector<Buffer*> all = m_tensors.buffers();
    BoundStage bound;
    for (const Launch& launch : stage.launches) {
        std::vector<Buffer*> arguments;
        for (const std::size_t index : launch.tensors) {
            arguments.push_back(all.at(index));
        }
        bound.tasks.push_back(kernel(launch.kernel).bind(launch, arguments));
    }
    if (stage.as_graph) {
        bound.graph = m_context.capture_graph([&] { bound.call(&Task::enqueue); });
    }
    return bound;
}

std::vector<double> Workbench::run_s(std::uint64_t batch, bool flush) {
    std::vector<double> stage_s;
    for (const BoundStage& stage : m_stages) {
        stage.call(&Task::before);
        if (m_recipe.cold_cache && flush) {
            m_context.flush_cache();
        }
        const double batch_s = m_context.time_s([&] {
            for (std::uint64_t run = 0; run < batch; ++run) {
                stage.enqueue();
            }
        });
        stage.call(&Task::after);
        stage_s.push_back(batch_s / static_cast<double>(batch));
    }
    return stage_s;
}

void Workbench::run_in_a_row(std::uint64_t runs) const {
    m_context.time_s([&] {
        for (std::uint64_t run = 0; run < runs; ++run) {
            std::ranges::for_each(m_stages, &BoundStage::enqueue);
        }
    });
}

void Workbench::call(std::function<void()> Task::*hook) const {
    for (const BoundStage& stage : m_stages) {
        stage.call(hook);
    }
}

Verdict Workbench::check() {
    return m_problem.check(m_shape, m_tensors.buffers());
}

Fields Workbench::details() const {
    Fields merged;
    for (const BoundStage& stage : m_stages) {
        const bool has_details = !stage.tasks.empty() && stage.tasks.back().details;
        for (Field& field : has_details ? stage.tasks.back().details() : Fields{}) {
            const auto known = std::ranges::find(merged, field.name, &Field::name);
            if (known == merged.end()) {
                merged.push_back(std::move(field));
            } else if (field.name == "kernel") {  // each stage picks its own
                std::get<std::string>(known->value) += ", " + std::get<std::string>(field.value);
            }
        }
    }
    return merged;
}

}  // namespace bench4xpu
