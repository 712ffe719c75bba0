// Copies one 32-bit word at a time.
#include "workloads/copy/params.h"

B4X_KERNEL run_job(Job job, CopyParams params, B4X_GLOBAL const u32* source,
                   B4X_GLOBAL u32* target) {
    const Range words = {0, params.bytes / 4};
    const Range turns = turns_of(words, job, params.dealing);
    for (u64 word = turns.first; word < turns.end; word += params.dealing.stride) {
        target[word] = source[word];
    }
    if (job_slot(job) == 0) {
        for (u64 byte = words.end * 4; byte < params.bytes; ++byte) {
            ((B4X_GLOBAL u8*)target)[byte] = ((B4X_GLOBAL const u8*)source)[byte];
        }
    }
}
