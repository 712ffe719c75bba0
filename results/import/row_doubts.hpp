// Rows that do not go with the others are not fitted with them. Each check throws an InputError
// that names the cell and what settles it.
#pragma once

#include <string>
#include <vector>

#include "results/import/series.hpp"

namespace bench4xpu {

/// For `go test -cpu`, which ends its names in the job count and then gives its iterations.
void question_go_benchmarks(const Table& table, const ColumnChoice& choice);

/// For rows whose times stand apart from the others', along with a remark or a setting that was
/// left out. `failures` is empty for each row that counts as measured.
void question_unlike_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                          const std::vector<std::string>& failures, const ImportOptions& options);

/// For `900 MB/s` above `1.7 GB/s`, where the unit is a cell of its own.
void question_rate_units(const Table& table, const ColumnChoice& choice, const Series& series);

/// Beside 921, `1.812` may be a grouped thousand, where no other cell shows the decimal mark.
void question_thousands(const Table& table, std::size_t column);

}  // namespace bench4xpu
