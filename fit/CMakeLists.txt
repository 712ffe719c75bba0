find_package(Boost 1.74 REQUIRED CONFIG)
find_package(Eigen3 REQUIRED NO_MODULE)
bench4xpu_library(fit PRIVATE Boost::headers Eigen3::Eigen)
