#include "tests/ascend/emulator/pipes.hpp"

#include <algorithm>

namespace ascend_emulator {

Queue::Queue(Pipe producer, Pipe consumer, std::size_t depth)
    : m_producer(producer), m_consumer(consumer), m_depth(depth) {}

void Queue::init(int buffers, std::size_t bytes) {
    take_event_ids(m_producer, m_consumer, buffers);
    for (int buffer = 0; buffer < buffers; ++buffer) {
        Slab& slab = reserve(bytes);
        slab.lease = Lease::Free;
        m_slabs.push_back(&slab);
        m_free.push_back(&slab);
    }
}

Slab& Queue::allocate() {
    require(!m_free.empty(), "AllocTensor finds no free buffer");
    Slab& slab = *m_free.front();
    m_free.pop_front();
    slab.lease = Lease::Held;
    wait(m_producer, slab.handed_over);
    return slab;
}

void Queue::push(Place place) {
    Slab& slab = held(place);
    require(m_queued.size() < m_depth, "EnQue on a full queue");
    slab.lease = Lease::Queued;
    slab.handed_over = signal(m_producer);
    m_queued.push_back(&slab);
}

Slab& Queue::pop() {
    require(!m_queued.empty(), "DeQue on an empty queue");
    Slab& slab = *m_queued.front();
    m_queued.pop_front();
    slab.lease = Lease::Held;
    wait(m_consumer, slab.handed_over);
    return slab;
}

void Queue::release(Place place) {
    Slab& slab = held(place);
    slab.lease = Lease::Free;
    slab.handed_over = signal(m_consumer);
    m_free.push_back(&slab);
}

Slab& Queue::held(Place place) {
    require(std::find(m_slabs.begin(), m_slabs.end(), place.slab) != m_slabs.end() &&
                place.offset == 0 && place.slab->lease == Lease::Held,
            "a queue was given a tensor that it had not lent");
    return *place.slab;
}

}  // namespace ascend_emulator

AscendC::TPipe::TPipe() {
    ascend_emulator::require(ascend_emulator::registers().pipe == nullptr,
                             "a kernel has a second TPipe");
    ascend_emulator::registers().pipe = this;
}

AscendC::TPipe* GetTPipePtr() {
    ascend_emulator::require(ascend_emulator::registers().pipe != nullptr,
                             "the kernel has no TPipe");
    return ascend_emulator::registers().pipe;
}
