#include <animstep/sequence/batch.hpp>

namespace animstep {

void Batch::resize(std::size_t rows, std::size_t columns) {
    // At least one spare vector, and an odd number in all, which spreads a column over the cache's sets.
    const std::size_t vectors = ((columns + vector_lanes - 1) / vector_lanes + 1) | 1U;
    stride_ = vectors * vector_lanes;
    const std::size_t floats = rows * stride_;
    if (floats <= capacity_) return;
    storage_ = std::make_unique<float[]>(floats + vector_lanes);
    capacity_ = floats;
    void* start = storage_.get();
    std::size_t room = (floats + vector_lanes) * sizeof(float);
    data_ = static_cast<float*>(std::align(vector_lanes * sizeof(float), floats * sizeof(float), start, room));
}

}  // namespace animstep
