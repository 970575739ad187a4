#pragma once

#include <filesystem>
#include <vector>

#include <fmt/core.h>

#include "graintouch/error.hpp"

namespace graintouch::app {

/// Makes a folder for outputs, and takes it away again if none arrives. An empty name is no folder.
class OutputFolder {
public:
  OutputFolder(const std::filesystem::path& name, bool makes_it) : name_(name) {
    if (name == "-" || name.string().contains('*')) {
      throw Error(fmt::format("{}: the output is a folder, and needs a plain name", name.string()));
    }
    if (!makes_it) {
      return;
    }
    std::error_code error;
    for (auto missing = name; missing.has_relative_path() && !exists(missing, error);
         missing = missing.parent_path()) {
      made_.push_back(missing);
    }
    if (!name.empty() && !create_directories(name, error) && error) {
      throw Error(fmt::format("{}: the folder cannot be made: {}", name.string(), error.message()));
    }
  }
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;

  ~OutputFolder() {
    for (const std::filesystem::path& folder : made_) {
      std::error_code not_empty;
      remove(folder, not_empty);
    }
  }

  [[nodiscard]] std::string file(const char* name) const {
    return name_.empty() ? "" : (name_ / name).string();
  }

private:
  std::filesystem::path name_;
  std::vector<std::filesystem::path> made_;
};

} // namespace graintouch::app
