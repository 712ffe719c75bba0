// The search for the width P of `waves`, a staircase in P that no gradient can follow.
#pragma once

#include "fit/models.hpp"

namespace bench4xpu::fit {

/// The `width` coefficient. Of widths that fit alike it is the device's, else the smallest; its
/// interval spans all that the data does not reject. It is at its bound where no point needs a
/// second wave. Takes at least four points.
Coefficient find_width(const Series& series);

}  // namespace bench4xpu::fit
