#pragma once

#include "render/draw/painter.h"

namespace tessera {

/// The lamps' depth maps and the floor's contact shadow. Each is drawn again only when what it shows has changed.
class ShadowMaps {
 public:
  /// Brings them up to date for the painter's frame, and binds them.
  void update(Painter& painter);

  /// For a lamp that has a shadow.
  const gl::Target& map(size_t lamp) const { return *maps_[lamp].target; }

  /// How many depth maps were ever drawn.
  size_t drawn() const { return drawn_; }

 private:
  struct Kept {
    uint64_t key = 0;
    std::optional<gl::Target> target;
  };

  void update_map(Painter& painter, Kept& kept, const ShadowPlan& plan, uint64_t casters);
  void update_contact(Painter& painter, const Floor& floor, uint64_t casters);

  std::array<Kept, limits::shadow_lights> maps_;
  uint64_t contact_key_ = 0;
  gl::Handle contact_;
  size_t drawn_ = 0;
};

}  // namespace tessera
