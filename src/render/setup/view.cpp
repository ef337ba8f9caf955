#include "render/setup/view.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include "core/error.h"
#include "core/text.h"

namespace tessera {
namespace {

constexpr double default_fov = 30;

/// The share of the picture that a fitted scene spans.
constexpr double fill = 0.84;

double half_tangent(double degrees) { return std::tan(glm::radians(degrees) / 2); }

bool parallel(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::length(glm::cross(glm::normalize(a), glm::normalize(b))) < 1e-9;
}

/// What must be in view, around `centre`. With an `axis`, it is seen from every side of that.
struct Subject {
  std::span<const glm::dvec3> points;
  glm::dvec3 centre;
  std::optional<glm::dvec3> axis;

  /// How far it reaches in a direction, times that direction's length.
  double reach(const glm::dvec3& direction) const {
    const double along = axis ? glm::dot(direction, *axis) : 0;
    const double across = axis ? glm::length(direction - along * *axis) : 0;
    double furthest = -std::numeric_limits<double>::infinity();
    for (const glm::dvec3& point : points) {
      const glm::dvec3 offset = point - centre;
      const double height = axis ? glm::dot(offset, *axis) : 0;
      furthest = std::max(furthest, axis ? height * along + glm::length(offset - height * *axis) * across
                                         : glm::dot(offset, direction));
    }
    return furthest;
  }
};

/// For a view whose sides open by `spread` along the camera's axis i: how far each side must reach to hold the subject.
glm::dvec2 sides(const View& view, const Subject& subject, const glm::dmat3& axes, int i, double spread) {
  const glm::dvec3 lean = view.orthographic ? glm::dvec3(0) : spread * axes[2];
  return {subject.reach(lean + axes[i]), subject.reach(lean - axes[i])};
}

/// Where along axis i an eye at this distance has the subject in the middle: between the narrowest sides that hold it.
double middle(const View& view, const Subject& subject, const glm::dmat3& axes, int i, double distance) {
  double spread = view.half_size[i];
  for (int halving = 1; halving <= 8; ++halving) {
    const double narrower = spread - std::ldexp(view.half_size[i], -halving);
    const glm::dvec2 needed = sides(view, subject, axes, i, narrower);
    if (needed.x + needed.y <= 2 * narrower * distance) spread = narrower;
  }
  const glm::dvec2 needed = sides(view, subject, axes, i, spread);
  return (needed.x - needed.y) / 2;
}

/// Where the eye must stand, in the camera's axes from the subject's centre, for the view to hold the subject and its
/// surroundings. An orthographic view gets its size instead.
glm::dvec3 fit(View& view, const Subject& subject, std::span<const glm::dvec3> surroundings, const glm::dmat3& axes,
               bool may_shift, bool size_open, double radius) {
  std::array<glm::dvec2, 2> needed{};
  double scale = 0;
  for (int i = 0; i < 2; ++i) {
    const double spread = fill * view.half_size[i];
    needed[i] = glm::max(sides(view, subject, axes, i, spread),
                         sides(view, {surroundings, subject.centre, subject.axis}, axes, i, spread));
    scale =
        std::max(scale, (may_shift ? (needed[i].x + needed[i].y) / 2 : std::max(needed[i].x, needed[i].y)) / spread);
  }
  // A single point, or a line seen end on, has no size to fit.
  const double front = subject.reach(axes[2]);
  glm::dvec3 eye(0, 0, view.orthographic ? std::max(front, 0.0) + 2 * radius : std::max(scale, front + 0.2 * radius));
  for (int i = 0; i < 2 && may_shift; ++i) {
    const double room = fill * view.half_size[i] * (view.orthographic ? scale : eye.z);
    eye[i] = std::min(std::max(middle(view, subject, axes, i, eye.z), needed[i].x - room), room - needed[i].y);
  }
  if (view.orthographic && size_open) view.half_size *= scale > 1e-9 * radius ? scale : radius;
  return eye;
}

View fitted_view(const Frame& frame, std::span<const glm::dvec3> outline, std::span<const glm::dvec3> surroundings,
                 double aspect) {
  const Camera& camera = frame.scene.camera;
  static const std::array<glm::dvec3, 2> nothing{glm::dvec3(-0.5), glm::dvec3(0.5)};
  if (outline.empty()) outline = nothing;
  Bounds bounds;
  for (const glm::dvec3& point : outline) bounds.add(point);
  const double radius = bounds.radius() > 0 ? bounds.radius() : 1;
  const glm::dvec3 up = glm::normalize(camera.up.value_or(glm::dvec3(0, 1, 0)));
  const Subject subject{outline, camera.target.value_or(bounds.center()),
                        camera.orbit ? std::optional(up) : std::nullopt};

  const double azimuth = glm::radians(camera.azimuth);
  const double elevation = glm::radians(camera.elevation);
  // Azimuth and elevation are taken around `up`, wherever that points.
  const glm::dvec3 front =
      parallel(up, {0, 0, 1}) ? glm::dvec3(0, -up.z, 0) : glm::normalize(glm::dvec3(0, 0, 1) - up.z * up);
  const glm::dvec3 level = std::cos(azimuth) * front + std::sin(azimuth) * glm::cross(up, front);
  glm::dvec3 back = std::cos(elevation) * level + std::sin(elevation) * up;
  if (camera.position)
    back = *camera.position != subject.centre ? glm::normalize(*camera.position - subject.centre) : front;
  // Straight above or below, the picture's top is where the camera came from.
  const glm::dvec3 top = !parallel(back, up) ? up : -glm::dot(back, up) * (camera.position ? front : level);
  const glm::dmat3 axes = glm::transpose(glm::dmat3(look_along(glm::dvec3(0), -back, top)));

  View view{.azimuth = std::atan2(back.x, back.z), .orthographic = camera.projection == Projection::orthographic};
  view.half_size = glm::dvec2(aspect, 1) *
                   (view.orthographic ? camera.height.value_or(2) / 2 : half_tangent(camera.fov.value_or(default_fov)));
  glm::dvec3 offset(0);
  const bool size_open = view.orthographic && !camera.height && !camera.fov;
  if (!camera.position || size_open)
    offset = fit(view, subject, surroundings, axes, !camera.position && !camera.target, size_open, radius);
  view.eye = camera.position.value_or(subject.centre + axes * offset);
  view.target_distance = std::max(glm::dot(view.eye - subject.centre, back), 1e-6 * radius);
  if (view.orthographic && camera.fov && !camera.height)
    view.half_size *= view.target_distance * half_tangent(*camera.fov);
  if (!view.orthographic && camera.height && !camera.fov)
    view.half_size = glm::dvec2(aspect, 1) * (*camera.height / 2 / view.target_distance);

  const glm::dmat3 turn(glm::rotate(glm::dmat4(1), glm::radians(camera.orbit.value_or(0)), up));
  if (camera.orbit.value_or(0) != 0) view.eye = subject.centre + turn * (view.eye - subject.centre);
  view.matrix = look_along(view.eye, turn * -back, turn * top);
  return view;
}

View stored_view(const Frame& frame, std::span<const ModelCamera> cameras, std::span<const glm::dvec3> outline,
                 double aspect) {
  const std::string& wanted = frame.scene.camera.from_model->text;
  std::vector<std::string> names;
  for (const ModelCamera& camera : cameras) {
    if (camera.name != wanted && std::to_string(names.size()) != wanted) {
      names.push_back(fmt::format("{} \"{}\"", names.size(), camera.name));
      continue;
    }
    const Camera& given = frame.scene.camera;
    Bounds bounds;
    for (const glm::dvec3& point : outline) bounds.add(point);
    const glm::dmat4 place = glm::translate(glm::dmat4(1), bounds.center()) *
                             glm::rotate(glm::dmat4(1), glm::radians(given.orbit.value_or(0)), {0, 1, 0}) *
                             glm::translate(glm::dmat4(1), -bounds.center()) * camera.transform;
    const double half =
        camera.orthographic ? given.height.value_or(camera.height) / 2 : half_tangent(given.fov.value_or(camera.fov));
    return {.matrix = look_along(place[3], -place[2], place[1]),
            .eye = place[3],
            .target_distance = std::max(glm::distance(glm::dvec3(place[3]), bounds.center()), bounds.radius()),
            .azimuth = std::atan2(camera.transform[2].x, camera.transform[2].z),
            .orthographic = camera.orthographic,
            .half_size = glm::dvec2(aspect, 1) * half,
            .near = camera.near,
            .far = camera.far};
  }
  fail_input("{}: camera.from_model: there is no camera \"{}\"; {}", frame.file, wanted,
             names.empty() ? "the scene's models have none" : "choose from " + join(names, ", "));
}

}  // namespace

glm::dmat4 look_along(const glm::dvec3& eye, const glm::dvec3& forward, const glm::dvec3& up) {
  const glm::dmat4 turn = glm::lookAt(glm::dvec3(0), forward, parallel(forward, up) ? glm::dvec3(0, 0, -1) : up);
  return glm::translate(turn, -eye);
}

View aim_camera(const Frame& frame, std::span<const glm::dvec3> outline, std::span<const glm::dvec3> surroundings,
                std::span<const ModelCamera> from_models) {
  const Camera& camera = frame.scene.camera;
  const double aspect = static_cast<double>(frame.scene.size.x) / frame.scene.size.y;
  View view = camera.from_model ? stored_view(frame, from_models, outline, aspect)
                                : fitted_view(frame, outline, surroundings, aspect);
  view.half_size /= camera.zoom;
  if (camera.near) view.near = camera.near;
  if (camera.far) view.far = camera.far;
  return view;
}

void fit_depth_range(View& view, const Bounds& scene, std::span<const Bounds> contents) {
  // The scene's sphere gives a range that holds still as things move and turn.
  const double radius = scene.empty() || scene.radius() == 0 ? view.target_distance / 2 : 1.02 * scene.radius();
  const double middle = scene.empty() ? view.target_distance : -transform_point(view.matrix, scene.center()).z;
  double near = middle - radius;
  double far = middle + radius;
  double clearance = std::numeric_limits<double>::infinity();
  for (const Bounds& box : contents) {
    const Bounds seen = box.transformed(view.matrix);
    near = std::min(near, -seen.high.z - 0.01 * radius);
    far = std::max(far, -seen.low.z + 0.01 * radius);
    clearance = std::min(clearance, glm::distance(view.eye, glm::clamp(view.eye, box.low, box.high)));
  }
  far = view.far.value_or(std::max({far, 0.01 * radius, view.near.value_or(0) + 0.01 * radius}));
  if (!view.orthographic) {
    // Nothing can be seen nearer than the nearest box, at the picture's corner.
    const double safe = 0.9 * clearance / glm::length(glm::dvec3(view.half_size, 1));
    // From inside a box there is no telling, and a nearer plane costs depth precision.
    const double guess = std::min(far * 3e-3, view.target_distance * 0.01);
    near = std::max({near, clearance > 0 && !contents.empty() ? safe : guess, far * 1e-6});
  }
  // An orthographic view may reach behind its eye for the ground, unless that would bring in part of the scene.
  const bool scene_behind = scene.empty() || scene.transformed(view.matrix).high.z > 0;
  near = view.near.value_or(std::min(scene_behind ? std::max(near, 0.0) : near, 0.999 * far));
  view.near = near;
  view.far = far;
  const glm::dvec2 half = view.half_size * (view.orthographic ? 1 : near);
  view.projection = view.orthographic ? glm::ortho(-half.x, half.x, -half.y, half.y, near, far)
                                      : glm::frustum(-half.x, half.x, -half.y, half.y, near, far);
}

bool outside_view(const glm::dmat4& to_clip, const Bounds& box) {
  const glm::dmat4 rows = glm::transpose(to_clip);
  for (int side = 0; side < 6; ++side) {
    // A little slack, for the jitter of 16 samples and for rounding.
    const glm::dvec4 plane = 1.02 * rows[3] + (side % 2 == 0 ? rows[side / 2] : -rows[side / 2]);
    const double best =
        glm::dot(plane, glm::dvec4(box.center(), 1)) + glm::dot(glm::abs(glm::dvec3(plane)), box.size()) / 2;
    if (best < 0) return true;
  }
  return false;
}

Rect screen_extent(const glm::dmat4& to_clip, std::span<const glm::vec3> points, const Rect& viewport, double margin) {
  Bounds seen;
  for (const glm::vec3& point : points) {
    const glm::dvec4 corner = to_clip * glm::dvec4(point, 1);
    if (corner.w > 0) {
      seen.add(glm::dvec3(corner) / corner.w);
    } else {
      seen.add(Bounds{glm::dvec3(-1), glm::dvec3(1)});
    }
  }
  const auto pixel = [&](double x, double y) {
    const glm::dvec2 share = glm::clamp(glm::dvec2(x, -y), -1.0, 1.0) / 2.0 + 0.5;
    return glm::dvec2(viewport.x, viewport.y) + share * glm::dvec2(viewport.width, viewport.height);
  };
  const glm::ivec2 first(glm::floor(pixel(seen.low.x, seen.high.y) - margin));
  const glm::ivec2 last(glm::ceil(pixel(seen.high.x, seen.low.y) + margin));
  return {first.x, first.y, last.x - first.x, last.y - first.y};
}

}  // namespace tessera
