#include "tools/mpi/steps.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/parse.hpp"
#include "results/field_text.hpp"
#include "results/record_json.hpp"
#include "workloads/registry.hpp"

namespace bench4xpu::mpi {
namespace {

Json parse_step(std::string_view text) {
    return parse_json(text, "a rank's letter");
}

template <class Enum>
std::optional<Enum> named_member(const Json& json, std::string_view name) {
    const std::optional<Json> word = json.find(name);
    return word ? std::optional(parse_enum<Enum>(word->text(), name)) : std::nullopt;
}

template <class Enum>
std::optional<std::string> name_if_any(std::optional<Enum> value) {
    return value ? std::optional(name_of(*value)) : std::nullopt;
}

/// A rank reads its own copy of a file that an option names, and that copy may differ.
void require_same_problem(const SweepOrder& order, const Fields& leaders) {
    const Fields own = order.problem()->parameters();
    for (const Field& field : leaders) {
        if (exact_text(own, field.name) != exact_text(field.value)) {
            throw Error(fmt::format("it has another problem than rank 0: {} is {}, not {}",
                                    field.name, exact_text(own, field.name),
                                    exact_text(field.value)));
        }
    }
}

}  // namespace

std::string order_to_text(const SweepOrder& order) {
    const Fields parameters = order.problem()->parameters();
    Arguments arguments = order.arguments;
    for (const Field& field : parameters) {
        if (std::ranges::count(order.workload->options, field.name, &Option::name) > 0) {
            arguments.try_emplace(field.name, exact_text(field.value));
        }
    }
    JsonWriter json;
    json.begin_object().key("arguments").begin_object();
    for (const auto& [name, value] : arguments) {
        json.member(name, value);
    }
    return json.end()
        .member("workload", order.workload->name)
        .member("parameters", parameters)
        .member("variant", name_if_any(order.variant))
        .member("para", name_of(order.para))
        .member("scaling", name_of(order.target.scaling))
        .member("timing", name_of(order.method.timing))
        .member("timeout_s", order.method.timeout_s)
        .end()
        .take();
}

SweepOrder order_from_text(std::string_view text, const FoundDevice& device) {
    const Json json = parse_step(text);
    SweepOrder order;
    order.workload = &find_workload(json.at("workload").text());
    for (const auto& [name, value] : json.at("arguments").members()) {
        order.arguments[name] = value.text();
    }
    order.device = device;
    order.target.device = device.info;
    order.target.scaling = named_member<Scaling>(json, "scaling").value();
    order.variant = named_member<Variant>(json, "variant");
    order.para = named_member<Para>(json, "para").value();
    order.method.timing = named_member<Timing>(json, "timing").value();
    if (const auto timeout = json.find("timeout_s")) {
        order.method.timeout_s = timeout->number();
    }
    require_same_problem(order, json.at("parameters").fields());
    return order;
}

std::string opening_to_text(const Opening& opening) {
    const KernelInfo& kernel = opening.kernel;
    return JsonWriter()
        .begin_object()
        .member("variant", opening.variant)
        .member("max_threads", kernel.max_threads)
        .member("group_threads", kernel.group_threads)
        .member("resident_groups", kernel.resident_groups)
        .member("lanes", kernel.lanes)
        .member("job_meaning", name_if_any(kernel.job_meaning))
        .member("job_counts", kernel.job_counts)
        .end()
        .take();
}

Opening opening_from_text(std::string_view text) {
    const Json json = parse_step(text);
    KernelInfo kernel{json.at("max_threads").count(), json.at("group_threads").count(),
                      json.at("resident_groups").count()};
    if (const auto lanes = json.find("lanes")) {
        kernel.lanes = lanes->count();
    }
    kernel.job_meaning = named_member<JobMeaning>(json, "job_meaning");
    for (const Json& jobs : json.at("job_counts").items()) {
        kernel.job_counts.push_back(jobs.count());
    }
    return {json.at("variant").text(), kernel};
}

std::string point_to_text(const Point& point) {
    JsonWriter json;
    write_point(json, point);
    return json.take();
}

Point point_from_text(std::string_view text) {
    return read_point(parse_step(text));
}

}  // namespace bench4xpu::mpi
