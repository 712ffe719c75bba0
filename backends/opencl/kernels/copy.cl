// Tuned copy, which DRAM limits.
#include "backends/opencl/kernels/tickets.h"
#include "workloads/copy/params.h"

B4X_FUNCTION void copy_tail(Job job, u64 first, u64 end, __global const u8* source,
                            __global u8* target) {
    for (u64 byte = first; job_slot(job) == 0 && byte < end; ++byte) {
        target[byte] = source[byte];
    }
}

#if defined(WORDS)

/// For a GPU. A tile is WORDS 16-byte words for each thread of a group.
__kernel void run_job(Job job, CopyParams params, __global const uint4* restrict source,
                      __global uint4* restrict target, volatile __global u32* counter) {
    __local u64 next_tiles[2];
    const u32 thread = get_local_id(0);
    const u32 threads = get_local_size(0);
    const u64 words = params.bytes / sizeof(uint4);
    const u64 tiles = (words + WORDS * threads - 1) / (WORDS * threads);
    u32 parity = 0;
    for (u64 tile = get_group_id(0); tile < tiles; parity ^= 1) {
        const u32 ticket = TICKETED && thread == 0 ? draw_ticket(counter) : 0;
        const u64 first = tile * WORDS * threads + thread;
        uint4 held[WORDS];
        for (u32 word = 0; word < WORDS; ++word) {
            held[word] = source[min(first + word * threads, words - 1)];
        }
        for (u32 word = 0; word < WORDS; ++word) {
            if (first + word * threads < words) {
                target[first + word * threads] = held[word];
            }
        }
#if TICKETED
        if (thread == 0) {
            next_tiles[parity] = tile_of_ticket(ticket, counter, tiles);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        tile = next_tiles[parity];
#else
        tile += get_num_groups(0);
#endif
    }
    copy_tail(job, words * sizeof(uint4), params.bytes, (__global const u8*)source,
              (__global u8*)target);
}

#else

#if defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store) && STREAMING
#define STORE(line, to) __builtin_nontemporal_store(line, to)
#endif
#endif
#if !defined(STORE)
#define STORE(line, to) (*(to) = (line))
#endif

/// For a CPU. A group's first work-item moves one run of cache lines, past the cache if it can.
__kernel void run_job(Job job, CopyParams params, __global const uint16* restrict source,
                      __global uint16* restrict target, volatile __global u32* counter) {
    if (get_local_id(0) != 0) {
        return;
    }
    const Range all = {0, params.bytes / sizeof(uint16)};
    const Range lines = piece_of(all, get_group_id(0), get_num_groups(0));
    for (u64 line = lines.first; line < lines.end; ++line) {
        STORE(source[line], target + line);
    }
    copy_tail(job, all.end * sizeof(uint16), params.bytes, (__global const u8*)source,
              (__global u8*)target);
}

#endif
