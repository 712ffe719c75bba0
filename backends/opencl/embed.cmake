# Writes embedded.cpp, which holds each file of TEXTS under its path from ROOT.
set(entries "")
foreach(path IN LISTS TEXTS)
  file(READ ${path} text)
  file(RELATIVE_PATH name ${ROOT} ${path})
  string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE embedded.cpp "#include \"backends/opencl/source.hpp\"
const bench4xpu::opencl::SourceFiles& bench4xpu::opencl::embedded_files() {
    static const SourceFiles files{\n${entries}};
    return files;
}\n")
