#include "scene/sequence.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/limits.h"
#include "core/text.h"
#include "scene/fields.h"

namespace tessera {
namespace {

/// Enough to follow a turn between two keys, on top of the keys themselves.
constexpr int pose_samples = 24;

double time_of(const Scene& still, int number) { return still.time + number / still.fps; }

std::vector<Override> keyed_values(const Scene& still, double time) {
  std::vector<Override> values;
  for (const auto& [path, track] : still.keyframes) values.push_back({path, track.at(time)});
  return values;
}

std::vector<Override> joined(std::vector<Override> first, const std::vector<Override>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// One of `paths` that lies inside `whole`, or null.
const std::string* part_of(const std::string& whole, const std::set<std::string>& paths) {
  const auto part = paths.lower_bound(whole + '.');
  return part != paths.end() && paths_overlap(*part, whole) ? &*part : nullptr;
}

}  // namespace

Sequence::Sequence(SceneDocument document, const std::vector<Override>& settings, std::vector<Axis> axes)
    : document_(std::move(document)), settings_(settings), axes_(std::move(axes)) {
  std::set<std::string> set_paths;
  for (const Override& setting : settings) {
    set_paths.insert(resolve_path(document_.root, setting.path, document_.file));
    release_path(setting.path, "keyframes");
    release_path(setting.path, "sweep");
    document_.root = apply_override(document_.root, setting, document_.file);
  }
  if (axes_.empty()) adopt_declared_sweep();
  std::set<std::string> paths;
  for (const Axis& axis : axes_) {
    release_path(axis.path, "keyframes");
    const std::string path = resolve_path(document_.root, axis.path, document_.file);
    if (const std::string* part = part_of(path, set_paths)) {
      fail_input("{}: the values of {} would replace {}, which is set; put that in each value", document_.file,
                 axis.path, *part);
    }
    if (const std::string* part = part_of(path, paths)) {
      fail_input("{}: the values of {} would replace those of {}, which is part of it; vary {} first", document_.file,
                 axis.path, *part, axis.path);
    }
    if (!paths.insert(path).second) {
      fail_input("{}: {} is varied twice; give all its values in one list", document_.file, axis.path);
    }
  }
  check_all();
}

void Sequence::release_path(const std::string& path, const char* from) {
  const Value* list = document_.root.find(from);
  if (list == nullptr || list->members() == nullptr) return;
  const std::string resolved = resolve_path(document_.root, path, document_.file);
  Value::Members kept = *list->members();
  std::erase_if(kept, [&](const auto& member) {
    const std::string other = resolve_path(document_.root, member.first, document_.file);
    if (other.size() < resolved.size() && paths_overlap(resolved, other)) {
      fail_input(
          "{}: {} is part of {}.{}, which would replace it; change all of that, or list its parts there one by one",
          document_.file, path, from, member.first);
    }
    return paths_overlap(resolved, other);
  });
  document_.root = document_.root.with(from, kept);
}

void Sequence::adopt_declared_sweep() {
  const Value* sweep = document_.root.find("sweep");
  if (sweep == nullptr || sweep->members() == nullptr) return;
  for (const auto& [path, values] : *sweep->members()) {
    const std::string place = fmt::format("{}: sweep.{}", document_.file, path);
    if (values.text() != nullptr) {
      axes_.push_back({path, parse_values(*values.text(), place)});
    } else if (values.list() != nullptr && !values.list()->empty()) {
      axes_.push_back({path, *values.list()});
    } else {
      fail_input("{}: expected a list of values, or text such as \"1..64\"", place);
    }
  }
}

void Sequence::check_all() {
  const auto refuse_past_limit = [&](size_t pictures) {
    if (pictures <= limits::frames) return;
    fail_input("{}: more pictures than the limit of {}; vary fewer values", document_.file,
               with_commas(limits::frames));
  };
  size_t variants = 1;
  for (const Axis& axis : axes_) refuse_past_limit(variants *= axis.values.size());

  std::set<std::filesystem::path> files;
  const auto check = [&](const Value& root, const std::vector<Override>& changes, BulkCache* new_lists) {
    Reading reading{.new_lists = new_lists};
    Scene scene = read_scene(root, changes, &reading);
    files.insert(reading.files.begin(), reading.files.end());
    largest_size_ = glm::max(largest_size_, scene.size);
    return scene;
  };
  for (size_t variant = 0; variant < variants; ++variant) {
    const std::vector<Override> values = variant_values(variant);
    const Value root = applied(document_.root, values);
    if (variant == 0) cached_root_ = root;
    const Scene still = check(root, values, variant == 0 ? &lists_ : nullptr);
    variant_starts_.push_back(size() + still.frame_count());
    refuse_past_limit(size());
    if (still.keyframes.empty()) continue;
    // Every key is checked, also those that no frame reaches.
    for (const auto& [path, track] : still.keyframes) {
      for (const char* clock : {"time", "frames", "fps", "turntable", "keyframes", "sweep"}) {
        if (!paths_overlap(path, clock)) continue;
        fail_input("{}: keyframes.{}: this field cannot change with time; remove its keys", document_.file, path);
      }
      for (const Track::Key& key : track.keys) {
        const auto keyed = keyed_values(still, key.time);
        check(applied(root, keyed), joined(values, keyed), nullptr);
      }
    }
    for (int number = 0; number < still.frame_count(); ++number) {
      const auto keyed = keyed_values(still, time_of(still, number));
      check(applied(root, keyed), joined(values, keyed), nullptr);
    }
  }
  files_.assign(files.begin(), files.end());
}

std::vector<Override> Sequence::variant_values(size_t variant) const {
  std::vector<Override> values(axes_.size());
  for (size_t i = axes_.size(); i-- > 0;) {
    values[i] = {axes_[i].path, axes_[i].values[variant % axes_[i].values.size()]};
    variant /= axes_[i].values.size();
  }
  return values;
}

Value Sequence::applied(Value root, const std::vector<Override>& changes) const {
  for (const Override& change : changes) root = apply_override(root, change, document_.file);
  return root;
}

Scene Sequence::read_scene(const Value& root, const std::vector<Override>& changes, Reading* kept) const {
  Reading own;
  Reading& reading = kept != nullptr ? *kept : own;
  reading.file = document_.file;
  reading.folder = document_.folder;
  reading.known_lists = &lists_;
  Scene scene;
  read(Place{reading}, root, scene, {});
  if (reading.error_count == 0) return scene;
  std::string message = join(reading.errors, "\n");
  if (const size_t more = reading.error_count - reading.errors.size()) {
    message += fmt::format("\n  and {} more", with_commas(more));
  }
  const std::string context = describe_overrides(joined(settings_, changes));
  throw Error(Status::bad_input, context.empty() ? message : message + "\n  with " + context.substr(0, 400));
}

FrameKey Sequence::key(size_t index) const {
  const auto next = std::ranges::upper_bound(variant_starts_, index);
  return {variant_values(next - variant_starts_.begin() - 1), static_cast<int>(index - next[-1]),
          static_cast<int>(*next - next[-1])};
}

std::vector<std::pair<size_t, Object>> Sequence::sample_poses(const Value& root, const Scene& still) const {
  std::set<size_t> moving;
  std::set<double> times;
  for (const auto& [path, track] : still.keyframes) {
    const std::string resolved = resolve_path(root, path, document_.file);
    const auto parts = split(resolved, '.');
    if (parts.size() < 3 || parts[0] != "objects" || parts[2] == "material" || parts[2] == "level") continue;
    moving.insert(parse_integer(parts[1]).value());
    for (const Track::Key& key : track.keys) times.insert(key.time);
  }
  if (moving.empty()) return {};
  const double first = *times.begin();
  const double last = *times.rbegin();
  for (int i = 1; i < pose_samples; ++i) times.insert(std::lerp(first, last, static_cast<double>(i) / pose_samples));
  std::vector<std::pair<size_t, Object>> poses;
  for (const double time : times) {
    const Value objects = *applied(root, keyed_values(still, time)).find("objects");
    Reading reading{.file = document_.file, .folder = document_.folder, .known_lists = &lists_};
    for (const size_t index : moving) {
      const size_t errors_before = reading.error_count;
      Object object;
      read(Place{reading}, objects.list()->at(index), object, {});
      if (reading.error_count == errors_before) poses.emplace_back(index, std::move(object));
    }
  }
  return poses;
}

Frame Sequence::frame(size_t index) const {
  const FrameKey place = key(index);
  const Value root = applied(document_.root, place.values);
  Frame frame{read_scene(root, place.values), place.number, document_.file, document_.folder};
  const double time = time_of(frame.scene, place.number);
  Camera& camera = frame.scene.camera;
  if (!frame.scene.keyframes.empty()) {
    frame.poses = sample_poses(root, frame.scene);
    const auto keyed = keyed_values(frame.scene, time);
    frame.scene = read_scene(applied(root, keyed), keyed);
    if (std::ranges::count(keyed, "camera.azimuth", &Override::path) > 0) camera.orbit = camera.orbit.value_or(0);
  }
  frame.scene.time = time;
  if (frame.scene.turntable) camera.orbit = camera.orbit.value_or(0) + 360.0 * place.number / *frame.scene.turntable;
  return frame;
}

}  // namespace tessera
