bench4xpu_suite(fit bench4xpu_fit)
