// A run of elements or rows, and how it is dealt out to a launch's groups.
#pragma once

#include "core/portable/portable.h"

B4X_NAMESPACE_BEGIN

typedef struct {
    u64 first;
    u64 end;  ///< one past the last
} Range;

/// Piece number `piece` of `pieces` adjoining ones, whose lengths differ by at most one.
B4X_FUNCTION Range piece_of(Range whole, u64 piece, u64 pieces) {
    const u64 length = (whole.end - whole.first) / pieces;
    const u64 longer = (whole.end - whole.first) % pieces;
    Range range;
    range.first = whole.first + piece * length + (piece < longer ? piece : longer);
    range.end = range.first + length + (piece < longer ? 1 : 0);
    return range;
}

/// Each piece of a range goes to `stride` neighbouring jobs, which take turns within it.
typedef struct {
    u64 pieces;
    u64 stride;
} Dealing;

/// What one job visits, in steps of the stride.
B4X_FUNCTION Range turns_of(Range whole, Job job, Dealing dealing) {
    Range range = piece_of(whole, job_slot(job) / dealing.stride, dealing.pieces);
    range.first += job_slot(job) % dealing.stride;
    return range;
}

B4X_NAMESPACE_END
