#include "run/case.hpp"

#include <fmt/core.h>

#include "dem/model_settings.hpp"
#include "graintouch/read.hpp"
#include "graintouch/simulation.hpp"
#include "io/file_bytes.hpp"
#include "io/text.hpp"

namespace graintouch::runner {
namespace {

using io::Settings;

void describe_grains(Settings& table, Case& setup) {
  std::string file;
  if (table.key("file", file)) {
    setup.grains_file = setup.file.parent_path() / file;
  }
  table.require(!file.empty() || setup.recipe, "file", "or a [pack] table is needed");
  table.key("columns", setup.columns);
  table.key("frame", setup.frame);
  table.key("scale", setup.scale, io::positive);
  table.key("relax", setup.relax);
}

void describe_box(Settings& table, Case& setup) {
  table.key("lower", setup.lower);
  table.key("upper", setup.upper);
  table.require(setup.lower || !setup.upper, "lower", "is missing");
  table.require(setup.upper || !setup.lower, "upper", "is missing");
  table.require(!setup.lower || !setup.upper ||
                    std::ranges::equal(*setup.lower, *setup.upper, std::less()),
                "upper", "must be above lower on each axis");
  if (std::string letters; table.key("periodic", letters)) {
    setup.periodic = periodic_axes(letters);
    table.require(setup.periodic.has_value(), "periodic",
                  "takes some of the letters x, y and z, or none");
  }
}

void describe_length(Settings& table, Case& setup) {
  table.key("steps", setup.steps, io::not_negative);
  table.key("duration", setup.duration, io::not_negative);
  table.require(setup.steps || setup.duration, "steps", "or time.duration is needed");
  table.require(!setup.steps || !setup.duration, "duration", "and time.steps cannot both be given");
}

void describe_output(Settings& table, Case& setup) {
  std::string folder = "out";
  table.key("directory", folder);
  setup.folder = (setup.file.parent_path() / folder).lexically_normal();
  table.require(!folder.empty(), "directory", "needs a name");
  table.key("checkpoint_steps", setup.checkpoint_steps, io::positive);
  table.key("frame_steps", setup.frame_steps, io::positive);
  table.key("series_steps", setup.series_steps, io::positive);
  table.key("formats", setup.formats);
  for (const std::string& format : setup.formats) {
    const std::string_view plain =
        std::string_view(format).substr(0, format.size() - (format.ends_with(".gz") ? 3 : 0));
    table.require(io::is_one_of(plain, {"dump", "vtp", "xyz", "csv"}), "formats",
                  "takes dump, vtp, xyz and csv, each with .gz or without");
  }
  setup.oxide_shell = setup.model.burning ? setup.model.burning->oxide_shell : 0;
  table.key("oxide_shell", setup.oxide_shell, io::not_negative);
}

Frame read_grains(const Case& setup, int threads, const Note& note) {
  ReadOptions options;
  options.frames = setup.frame;
  options.columns = setup.columns;
  options.slack = false;
  options.threads = threads;
  Frame frame = read(setup.grains_file, options);
  for (const std::string& text : frame.source.notes) {
    if (!text.contains("--periodic")) {
      note(fmt::format("{}: {}", frame.source.file, text));
    }
  }
  return frame;
}

void convert_units(const Case& setup, Frame& frame) {
  if (!setup.scale && !io::is_one_of(frame.source.unit, {"", "m"})) {
    throw Error(
        fmt::format("{} has lengths in {}, but a case is in SI units. Give the factor to metres, "
                    "as in scale = 1e-3 under [grains]",
                    frame.source.file, frame.source.unit));
  }
  const double scale = setup.scale.value_or(1);
  for (Array<Vec3>* vectors : {&frame.centers, &frame.velocities}) {
    std::ranges::transform(*vectors, vectors->begin(),
                           [&](const Vec3& one) { return scale * one; });
  }
  std::ranges::transform(frame.radii, frame.radii.begin(), [&](double one) { return scale * one; });
  auto& [a, b, c] = frame.box.cell;
  frame.box = {scale * frame.box.origin, {scale * a, scale * b, scale * c}, frame.box.periodic};
}

void settle_box(const Case& setup, Frame& frame, const Note& note) {
  if (!setup.has_box && setup.grains_file.empty()) {
    return;
  }
  if (!setup.has_box) {
    if (frame.box.any_periodic()) {
      note("the case has no [box], so the run is open, although the grains' file is periodic. An "
           "empty [box] takes the file's");
    }
    frame.box = {};
    return;
  }
  if (setup.lower) {
    frame.box = Box::orthogonal(*setup.lower, *setup.upper, {});
  } else if (!frame.has_box()) {
    throw Error(fmt::format("{} has no box, so [box] needs lower and upper",
                            setup.grains_file.empty() ? "a cloud" : frame.source.file));
  }
  frame.box.periodic = setup.periodic.value_or(frame.box.periodic);
  if (!frame.box.any_periodic() && setup.model.walls.empty() && !setup.periodic) {
    note("the box is not periodic and there is no [[wall]], so grains can leave it");
  }
}

void compare_masses(const Frame& frame, const dem::Engine& engine, const Note& note) {
  const dem::Grains& grains = engine.grains();
  for (std::size_t grain = 0; grains.size() == frame.size() && grain < grains.size(); ++grain) {
    const std::int32_t row = grains.rows[grain];
    const double density = engine.physics().model.materials[grains.materials[grain]].density;
    const double theirs = !frame.masses.empty()
                              ? frame.masses[row] / sphere_volume(frame.radii[row])
                          : !frame.densities.empty() ? frame.densities[row]
                                                     : density;
    if (std::abs(theirs / density - 1) > 0.01) {
      return note(fmt::format(
          "the file gives grain {} a density of {:.4g}; the run takes its material's, {:.4g}",
          grains.id(grain), theirs, density));
    }
  }
}

} // namespace

Case read_case(const std::filesystem::path& file) {
  Case setup;
  setup.file = file;
  setup.text = io::read_whole(file, max_case_bytes);
  Settings::read(setup.text, file.string(), [&](Settings& top) {
    top.table("pack", [&](Settings& table) { setup.recipe.emplace().read(table); }, true);
    top.table("grains", [&](Settings& table) { describe_grains(table, setup); });
    dem::describe_model(top, setup.model, [&](Settings& table) { describe_length(table, setup); });
    setup.has_box = top.table("box", [&](Settings& table) { describe_box(table, setup); }, true);
    top.table("output", [&](Settings& table) { describe_output(table, setup); });
  });
  return setup;
}

std::optional<std::string> changed_key(const Case& now, std::string_view earlier) {
  return Settings::difference(now.text, earlier, {"output", "time.steps", "time.duration"});
}

dem::Engine start_case(const Case& setup, int threads, const Note& note) {
  Frame frame = setup.grains_file.empty() ? Frame() : read_grains(setup, threads, note);
  try {
    if (setup.grains_file.empty()) {
      frame = packing::pack(*setup.recipe, threads);
    }
    convert_units(setup, frame);
    settle_box(setup, frame, note);
    if (setup.relax) {
      const double left = relax(frame, setup.model, threads);
      if (left > 0) {
        note(fmt::format(
            "the grains have no room to part fully; overlaps of up to {:.2g} radii remain", left));
      }
    }
    dem::Engine engine(frame, setup.model, threads);
    engine.rehearse();
    compare_masses(frame, engine, note);
    return engine;
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", setup.file.string(), error.what()));
  }
}

} // namespace graintouch::runner
