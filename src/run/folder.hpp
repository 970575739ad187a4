#pragma once

#include <filesystem>
#include <vector>

namespace graintouch::runner {

/// A run's output folder. While this lives, no other run can take it.
class Folder {
public:
  static constexpr const char* checkpoint_name = "checkpoint.gt";

  /// Makes the folder. Throws `Error` if another run has it.
  explicit Folder(std::filesystem::path path);
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  /// Takes the folder away again if it made it and nothing arrived.
  ~Folder();

  [[nodiscard]] std::filesystem::path checkpoint() const { return path_ / checkpoint_name; }
  [[nodiscard]] std::filesystem::path series() const { return path_ / "series.csv"; }
  [[nodiscard]] std::filesystem::path final_grains() const { return path_ / "final.csv"; }
  [[nodiscard]] std::filesystem::path agglomerates() const { return path_ / "agglomerates.csv"; }
  [[nodiscard]] std::filesystem::path events() const { return path_ / "events.csv"; }
  /// Makes the folder for the frames.
  [[nodiscard]] std::filesystem::path frame(std::int64_t step, const std::string& format) const;

  /// The frames after `step`, and the other outputs that are there, the checkpoint first.
  [[nodiscard]] std::vector<std::filesystem::path> frames_after(std::int64_t step) const;
  [[nodiscard]] std::vector<std::filesystem::path> results() const;

  /// Removes what a killed run had not finished writing.
  void remove_partial_files() const;

private:
  std::filesystem::path path_;
  bool made_ = false;
  int lock_ = -1;
};

} // namespace graintouch::runner
