// Stands in for the NVIDIA driver of CUDA 11.4, which a later runtime asks for its version first.
extern "C" [[gnu::visibility("default")]] int cuDriverGetVersion(int* version) {
    *version = 11040;
    return 0;
}

extern "C" [[gnu::visibility("default")]] int cuInit(unsigned /*flags*/) {
    return 0;
}
