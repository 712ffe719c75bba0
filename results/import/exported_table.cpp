// The table that `--format csv` writes, as a record again.
#include <map>

#include "core/device.hpp"
#include "results/import/cells.hpp"
#include "results/import/collector.hpp"
#include "results/import/columns.hpp"
#include "results/import/readers.hpp"
#include "support/parse.hpp"

namespace bench4xpu {
namespace {

/// Without the apostrophe that keeps a spreadsheet from running the text as a formula.
std::string exported_text(const TableRow& row, std::optional<std::size_t> column) {
    const std::string_view cell = column ? row.cell(*column) : "";
    const bool guarded = cell.starts_with('\'') && cell.find_first_of("=+-@") == 1;
    return std::string(cell.substr(guarded ? 1 : 0));
}

Fields exported_parameters(const Table& table, const TableRow& row) {
    constexpr std::string_view kPrefix = "parameter_";
    Fields parameters;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        if (table.header[column].starts_with(kPrefix) && !row.cell(column).empty()) {
            parameters.push_back(
                {table.header[column].substr(kPrefix.size()), exported_text(row, column)});
        }
    }
    return parameters;
}

}  // namespace

std::optional<Record> read_exported_table(const Table& table) {
    std::map<std::string_view, std::size_t> columns;
    for (const std::string_view title :
         {"sweep", "workload", "device", "device_name", "alu", "emulated", "variant", "para",
          "scaling", "timing", "jobs", "groups", "threads", "status", "median_s", "rate",
          "rate_unit", "reason"}) {
        const auto column = table.column({title});
        if (!column) {
            return std::nullopt;
        }
        columns[title] = *column;
    }

    const auto ranks = table.column({"ranks"});
    const auto load = table.column({"detail_load"});
    const auto axis = table.column({"axis"});
    const auto axis_unit = table.column({"axis_unit"});
    const auto x = table.column({"x"});
    const auto label = table.column({"label"});

    std::map<std::uint64_t, Sweep> sweeps;
    for (const TableRow& row : table.rows) {
        const auto text = [&](std::string_view title) {
            return exported_text(row, columns[title]);
        };
        const auto count = [&](std::string_view title) {
            const bool may_be_zero = title == "sweep" || text("status") != name_of(Status::Ok);
            return table.count(row, columns[title], may_be_zero ? 0 : 1);
        };
        const auto quantity = [&](std::string_view title) {
            return usable_cell(table, row, columns[title], table.real(row, columns[title]));
        };
        const auto [entry, is_new] = sweeps.try_emplace(count("sweep"));
        check_import_size(sweeps.size(), table.rows.size(), table.source);
        Sweep& sweep = entry->second;
        if (is_new) {
            const auto alu = parse_enum<Alu>(text("alu"), table.where(row, columns["alu"]));
            sweep = {.workload = text("workload"),
                     .variant = text("variant"),
                     .para = text("para"),
                     .scaling = text("scaling"),
                     .timing = text("timing"),
                     .device = {.id = text("device"),
                                .alu = alu,
                                .name = text("device_name"),
                                .emulated = to_lower(text("emulated")) == "true"},
                     .rate_unit = text("rate_unit")};
            sweep.parameters = exported_parameters(table, row);
            if (const std::string name = exported_text(row, axis); !name.empty()) {
                sweep.axis = name;
                sweep.axis_unit = exported_text(row, axis_unit);
            }
        }
        Point point{.jobs = count("jobs"), .groups = count("groups"), .threads = count("threads")};
        point.status = parse_enum<Status>(text("status"), table.where(row, columns["status"]));
        point.reason = text("reason");
        point.label = exported_text(row, label);
        if (x && !row.cell(*x).empty()) {
            point.x = table.real(row, *x);
        }
        if (ranks && !row.cell(*ranks).empty()) {
            point.ranks = table.count(row, *ranks, 0);
        }
        if (load && !row.cell(*load).empty()) {
            point.details.push_back(
                {"load", usable_cell(table, row, *load, table.real(row, *load))});
        }
        if (!is_new && !axis && point.ranks != sweep.points.front().ranks) {
            sweep.axis = "ranks";
        }
        if (point.ok()) {
            point.time = bare_median(quantity("median_s"));
            point.work = quantity("rate") * point.time.median_s;
        }
        sweep.points.push_back(std::move(point));
    }
    Record record{.complete = true};
    for (auto& [index, sweep] : sweeps) {
        record.sweeps.push_back(std::move(sweep));
    }
    return record;
}

}  // namespace bench4xpu
