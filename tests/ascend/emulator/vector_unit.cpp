#include "tests/ascend/emulator/vector_unit.hpp"

namespace ascend_emulator {

const std::byte* vector_source(Place source, std::size_t source_bytes, Place into,
                               std::size_t into_bytes) {
    const bool apart = source.slab != into.slab || source.offset + source_bytes <= into.offset ||
                       into.offset + into_bytes <= source.offset;
    require(apart || (source.offset == into.offset && source_bytes == into_bytes),
            "vector operands overlap in part");
    return touch(Pipe::Vector, Access::Read, source, source_bytes);
}

}  // namespace ascend_emulator
