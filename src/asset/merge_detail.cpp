#include "asset/merge_detail.h"

namespace tessera {

std::shared_ptr<const Mesh> merge_fine_detail(const Mesh&, double) { return nullptr; }

}  // namespace tessera
