# A backend is a folder that builds one plug-in, and its line in this list.
foreach(backend
    ascend
    cuda
    opencl
    openmp
)
  string(TOUPPER BENCH4XPU_WITH_${backend} wanted)
  option(${wanted} "Build the ${backend} backend where its toolkit is found" ON)
  if(${wanted})
    add_subdirectory(${backend})
  else()
    bench4xpu_absent_backend(${backend} "not built: it was configured with ${wanted}=OFF")
  endif()
endforeach()
