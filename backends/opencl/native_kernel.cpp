#include "backends/opencl/native_kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <regex>
#include <sstream>

namespace bench4xpu::opencl {
namespace {

/// NVIDIA's compiler ignores `#line`, and so counts the lines that are put before the user's text.
std::string with_own_lines(std::string log, const NativeSource& source) {
    static const std::regex place(R"(<kernel>:(\d{1,9}))");
    const long added = std::ssize(source.defines) + 1;
    std::string mended;
    for (std::smatch found; std::regex_search(log, found, place); log = found.suffix()) {
        const long line = std::stol(found[1]) - added;
        mended += found.prefix();
        mended += line > 0 ? source.file.string() + ":" + std::to_string(line) : "--define";
    }
    return mended + log;
}

cl::Program built_program(Device& device, const NativeSource& source) {
    // Drivers cut their options at spaces, so the macros go into the text.
    std::ostringstream text;
    for (std::string define : source.defines) {
        define.at(define.find('=')) = ' ';
        text << "#define " << define << '\n';
    }
    text << "#line 1 " << source.file << '\n' << source.text;
    const std::string folder = std::filesystem::absolute(source.file).parent_path();
    const bool is_one_word = folder.find_first_of(" \t\"") == std::string::npos;
    const std::string options = "-w -cl-kernel-arg-info" + (is_one_word ? " -I " + folder : "");

    cl_int status = CL_SUCCESS;
    cl::Program program(device.context, text.str(), false, &status);
    check(status, "clCreateProgramWithSource");
    if (program.build({device.handle}, options.c_str()) != CL_SUCCESS) {
        const std::string log = program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device.handle);
        throw DeviceError(
            log.find("Parsing error near '}'") != std::string::npos
                ? "it does not compile: NVIDIA's OpenCL cannot list a file's parameters "
                  "where one of its kernels has none. Give that kernel one, or remove it:\n" +
                      log
                : "it does not compile:\n" + with_own_lines(log, source));
    }
    return program;
}

/// OpenCL names a parameter by its typedef, and not every driver checks its size. So a kernel that
/// never runs is made to tell the size and kind of the scalar behind it, as its shape.
std::string without_alias(Device& device, NativeSource source, const std::string& type) {
    if (std::regex_match(type,
                         std::regex(R"((u?(char|short|int|long)|half|float|double)\d*|.* .*)"))) {
        return type;
    }
    source.text += "\n#define B4X_T " + type + R"(
        __kernel __attribute__((reqd_work_group_size(sizeof(B4X_T), vec_step(B4X_T),
            sizeof((B4X_T)0 + 0L) < 8 || sizeof((B4X_T)0 + 0.0f) == 8 ? 2 : 1)))
        void b4x_alias(int unused) {})";
    try {
        const auto [bytes, lanes, real] =
            cl::Kernel(built_program(device, source), "b4x_alias")
                .getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(device.handle);
        const auto names = real == 2 ? std::array{"", "half", "float", "double"}
                                     : std::array{"char", "short", "int", "long"};
        return lanes == 1 && std::has_single_bit(bytes) && bytes <= 8
                   ? names.at(std::countr_zero(bytes))
                   : type;
    } catch (const DeviceError&) {  // a struct
        return type;
    }
}

bool is_local(const cl::Kernel& kernel, cl_uint index) {
    return kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index) == CL_KERNEL_ARG_ADDRESS_LOCAL;
}

std::function<void()> bound_launch(Device& device, cl::Kernel kernel, const NativeLaunch& launch) {
    std::vector<cl::Buffer> parts;
    auto argument = launch.arguments.begin();
    for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
        if (is_local(kernel, index)) {
            if (launch.shared_bytes == 0) {
                throw InputError("the kernel has a __local parameter: give its size with --shared");
            }
            check(kernel.setArg(index, cl::Local(launch.shared_bytes)), "clSetKernelArg");
            continue;
        }
        if (argument->buffer != nullptr) {
            const cl_buffer_region region{argument->offset_bytes, argument->bytes};
            cl_int status = CL_SUCCESS;
            parts.push_back(
                cl::Buffer(handle_of(argument->buffer))
                    .createSubBuffer(0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status));
            check(status, "clCreateSubBuffer");
            check(kernel.setArg(index, parts.back()), "clSetKernelArg");
        } else {
            check(kernel.setArg(index, argument->value.size(), argument->value.data()),
                  "clSetKernelArg");
        }
        ++argument;
    }
    // Some drivers end the process where a launch needs too much.
    if (const auto bytes = kernel.getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(device.handle);
        bytes > device.handle.getInfo<CL_DEVICE_LOCAL_MEM_SIZE>()) {
        throw Unsupported("the device lacks " + std::to_string(bytes) + " bytes of local memory");
    }
    const Extents& threads = launch.threads;
    const Extents& groups = launch.groups;
    return [&device, kernel, parts, local = cl::NDRange(threads[0], threads[1], threads[2]),
            global = cl::NDRange(groups[0] * threads[0], groups[1] * threads[1],
                                 groups[2] * threads[2])] {
        cl::Event event;
        check(device.queue.enqueueNDRangeKernel(kernel, cl::NullRange, global, local, nullptr,
                                                &event),
              "clEnqueueNDRangeKernel");
        device.track(event);
    };
}

}  // namespace

NativeKernel native_kernel(Device& device, const NativeSource& source) {
    const cl::Program program = built_program(device, source);
    std::vector<std::string> names;
    std::istringstream listed(program.getInfo<CL_PROGRAM_KERNEL_NAMES>());
    for (std::string name; std::getline(listed, name, ';');) {
        names.push_back(name);
    }
    NativeKernel native{source.chosen_from(names)};
    cl_int status = CL_SUCCESS;
    const cl::Kernel kernel(program, native.name.c_str(), &status);
    check(status, "clCreateKernel");
    for (cl_uint index = 0; index < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++index) {
        std::string type = kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index, &status);
        check(status, "clGetKernelArgInfo");
        const bool is_pointer = std::erase(type, '*') > 0;
        if (!is_local(kernel, index)) {
            native.parameters.push_back({without_alias(device, source, type), is_pointer, true});
        }
    }
    native.max_threads = device.info.max_threads;  // the launch refuses what this one cannot take
    native.bind = [&device, kernel](const NativeLaunch& launch) {
        return bound_launch(device, kernel, launch);
    };
    return native;
}

}  // namespace bench4xpu::opencl
