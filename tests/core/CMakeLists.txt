bench4xpu_suite(core bench4xpu_core)
