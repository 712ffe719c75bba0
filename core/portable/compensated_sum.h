// Kahan's summation, whose error does not grow with the number of terms.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    float total;
    float excess;  ///< what rounding has added to the total
} CompensatedSum;

B4X_FUNCTION CompensatedSum add_term(CompensatedSum sum, float term) {
    const float corrected = term - sum.excess;
    CompensatedSum grown;
    grown.total = sum.total + corrected;
    grown.excess = (grown.total - sum.total) - corrected;
    return grown;
}

B4X_NAMESPACE_END
