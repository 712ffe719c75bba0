bench4xpu_suite(plan bench4xpu_plan)
