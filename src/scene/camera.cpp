#include "scene/camera.h"

#include <glm/geometric.hpp>

#include "scene/fields.h"

namespace tessera {

void describe(Fields& f, Camera& camera) {
  f.title("camera", "What is left out is fitted to the scene over its whole animation, so that the view holds still.");
  f("position", camera.position, "The eye. Default: far enough away, at `azimuth` and `elevation`, to see everything.");
  f("target", camera.target, "The point in the middle of the picture. Default: the middle of the scene.");
  f("up", camera.up, "Which way is up. Default: +Y, or -Z when looking straight down.");
  f("projection", camera.projection, "Whether distant things look smaller.");
  f("fov", camera.fov, "Vertical field of view in degrees. Default 30.", {.min = 0, .max = 179, .above_min = true});
  f("height", camera.height, "Visible height in scene units: of an orthographic view, or at the target.", positive);
  f("near", camera.near, "Distance to the near clipping plane.");
  f("far", camera.far, "Distance to the far clipping plane.", positive);
  f("azimuth", camera.azimuth, "Where a fitted camera stands: degrees from +Z towards +X.");
  f("elevation", camera.elevation, "Degrees above the horizon at which a fitted camera stands.", {-90, 90});
  f("zoom", camera.zoom, "Magnifies the picture.", {1e-3, 1e6});
  f("orbit", camera.orbit,
    "Turns the camera about the target by so many degrees. A fitted view then holds the scene "
    "from every side, as on a turntable.");
  f("from_model", camera.from_model, "Uses a camera stored in a model file, by its name or number.");

  const bool perspective = camera.projection == Projection::perspective;
  f.refuse_if(camera.position && camera.position == camera.target, "position",
              "is the same point as camera.target, so the camera looks nowhere; move one of them");
  f.refuse_if(camera.up == glm::dvec3(0), "up", "has no length; give a direction, such as [0, 1, 0]");
  f.refuse_if(perspective && camera.near && *camera.near <= 0, "near", "must be above 0 in a perspective view");
  f.refuse_if(camera.near && camera.far && *camera.far <= *camera.near, "far", "must be greater than camera.near");
  for (const char* angle : {"azimuth", "elevation"}) {
    f.refuse_if(camera.position && f.has(angle), angle,
                "places a fitted camera, but camera.position is given; remove one of them, or use camera.orbit");
  }
  for (const char* placed : {"position", "target", "up", "azimuth", "elevation", "projection"}) {
    f.refuse_if(camera.from_model && f.has(placed), placed, "comes from the model with camera.from_model; remove one");
  }
  f.warn_if(camera.fov && camera.height, perspective ? "height" : "fov", "is not used in this projection");
}

}  // namespace tessera
