// All that `fit` reads: tables, the JSON of other benchmarks, and legacy results.
#include "results/import/import.hpp"
#include "tests/fuzz/driver.hpp"

namespace bench4xpu {

void fuzz(std::string_view bytes) {
    const Record record = import_record(as_file(bytes));
    require_round_trip(record);
    show(record);
}

}  // namespace bench4xpu
