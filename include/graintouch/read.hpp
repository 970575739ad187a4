#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "graintouch/error.hpp"
#include "graintouch/frame.hpp"

namespace graintouch {

struct ReadOptions {
  /// "last", "all", a number from 0, a negative number from the end, or "start:stop[:step]" as in
  /// Python.
  std::string frames = "last";
  /// Every column in order, as in "id,x,y,z,diameter", or some by name or by number from 1, as in
  /// "radius=c_size,x=3".
  std::string columns;
  /// Replaces the file's origin and cell. Its `periodic` is not used.
  std::optional<Box> box;
  /// Replaces the file's periodic axes.
  std::optional<std::array<bool, 3>> periodic;
  /// Keeps only the grains of these types, given as numbers or names. Empty keeps all.
  std::vector<std::string> types;
  /// Put the grains in the order of their ids, not of the rows.
  bool sort_by_id = false;
  /// Fill `Frame::slack`, which agglomerates and audits need. Reading is quicker without it.
  bool slack = true;
  int threads = 0;
  /// Keep only this one of so many shares of each frame's rows, and fill `Frame::rows`. What needs
  /// all rows is then left undone: `types`, `box`, `periodic` and `sort_by_id`.
  int part = 0;
  int parts = 1;
};

/// The flags for letters such as "xy", or for "none". It is empty for any other text.
std::optional<std::array<bool, 3>> periodic_axes(std::string_view letters);

/// Reads the chosen frames one at a time, in constant memory. It tells the format by the content.
/// Every call throws `Error`, with the file, the line and the cause, for input that it cannot read.
class Trajectory {
public:
  /// Several files, or a name with `*`, are one series in the order of their numbers. "-" is
  /// standard input.
  explicit Trajectory(const std::vector<std::filesystem::path>& files, ReadOptions options = {});
  Trajectory(Trajectory&&) noexcept;
  Trajectory& operator=(Trajectory&&) noexcept;
  ~Trajectory();

  /// Overwrites `frame` with the next one. Returns false after the last.
  bool next(Frame& frame);

  /// Whether the choice of frames is a range, and so may give more than one.
  [[nodiscard]] bool is_range() const;
  /// The share of the input that has been read, if its size is known.
  [[nodiscard]] std::optional<double> progress() const;
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The first of the chosen frames, which by default is the file's last.
Frame read(const std::filesystem::path& file, const ReadOptions& options = {});

/// The first frame of a file that is already in memory, and is not compressed.
Frame parse(std::string_view contents, const std::string& name, const ReadOptions& options = {});

} // namespace graintouch
