bench4xpu_library(plan bench4xpu_results bench4xpu_workloads PRIVATE Threads::Threads)
