// What the shape of a curve contradicts is not assumed. Each check throws an InputError that names
// the option that settles it.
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

/// For a rate that hardly rises beside a size that grows with the jobs, as one in steps a second
/// does.
void question_level_rates(const Table& table, const ColumnChoice& choice, const Series& series,
                          const Record& record);

/// For a `CPU time` that does not fall, as a sum over the jobs would not.
void question_summed_times(const Table& table, const ColumnChoice& choice, const Record& record);

}  // namespace bench4xpu
