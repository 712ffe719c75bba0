// The typed errors. Each message names the cause and, where there is one, the next step.
#pragma once

#include <stdexcept>

namespace bench4xpu {

struct Error : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A bad option or input file: exit code 2.
struct InputError : Error {
    using Error::Error;
};

/// No device matches the request: exit code 3.
struct NoDeviceError : Error {
    using Error::Error;
};

/// A file could not be written: exit code 1.
struct OutputError : Error {
    using Error::Error;
};

/// The device cannot do this, by design or by size: the point is `unsupported`.
struct Unsupported : Error {
    using Error::Error;
};

/// A call into a device's runtime went wrong: the point is `failed`.
struct DeviceError : Error {
    using Error::Error;
};

}  // namespace bench4xpu
