// An analysis in words.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/analysis.hpp"

namespace bench4xpu {

/// `1 job`, `1,024 jobs`.
std::string jobs_phrase(double jobs);

/// The peak, where scaling stops, and the serial fraction, which comes from `unsaturated`.
std::vector<std::string> conclusion_sentences(const Sweep& sweep, const Analysis& analysis,
                                              const std::optional<fit::Fit>& unsaturated);

/// What a reader should know before trusting the fits.
std::vector<std::string> fit_notes(const Sweep& sweep, const Analysis& analysis);

}  // namespace bench4xpu
