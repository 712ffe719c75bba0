// What a table's numbers contradict is not assumed. Each check throws an InputError that names the
// option that settles it.
#pragma once

#include "results/import/series.hpp"

namespace bench4xpu {

/// Whether, over three points or more, the time grows at least as the root of the jobs.
bool rises_in_step(const Sweep& sweep);

/// Takes the record in which the table's values were read as times.
void question_rising_times(const Table& table, const ColumnChoice& choice, const Record& record,
                           const ImportOptions& options);

/// For values under no known title that fall slowly at first and faster later, as a throughput does
/// under contention and no law's time does. Takes the same record.
void question_late_falls(const Table& table, const ColumnChoice& choice, const Record& record);

/// Whether, over two points or more, the time stays between 0.8 and 2 times the first.
bool hardly_changes(const Sweep& sweep);

/// For times that do not fall as they would for fixed work, beside a size that grows with the jobs
/// or the word `weak`.
void question_strong_scaling(const Table& table, const ColumnChoice& choice, const Series& series,
                             const Record& record);

/// For a `CPU time` that does not fall, as a sum over the jobs would not.
void question_summed_times(const Table& table, const ColumnChoice& choice, const Record& record);

/// For `go test -cpu`, which ends its names in the job count and then gives its iterations.
void question_go_benchmarks(const Table& table, const ColumnChoice& choice);

/// For a setting that was left out, though the time leaps with it from one job count to the next.
void question_leaps(const Table& table, const ColumnChoice& choice, const Series& series,
                    const std::vector<std::string>& failures);

/// For a row that is faster than the others can explain, and has a remark that most rows lack.
/// `failures` is empty for each row that counts as measured.
void question_odd_rows(const Table& table, const ColumnChoice& choice, const Series& series,
                       const std::vector<std::string>& failures);

/// For `900 MB/s` above `1.7 GB/s`, where the unit is a cell of its own.
void question_rate_units(const Table& table, const ColumnChoice& choice, const Series& series);

/// Beside 921, `1.812` may be a grouped thousand, where no other cell shows the decimal mark.
void question_thousands(const Table& table, std::size_t column);

}  // namespace bench4xpu
