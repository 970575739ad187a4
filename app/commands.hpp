// The subcommands. Each takes its parsed arguments and returns the exit status.
#pragma once

#include "graintouch/graintouch.hpp"

namespace graintouch::app {

/// What the commands that read a file share.
struct Common {
  std::vector<std::string> files;
  ReadOptions read;
  double gap = 0;
  bool json = false;
};

struct ContactsArguments {
  std::string pairs_file;
  std::string grains_file;
};

int run_contacts(Common common, const ContactsArguments& arguments);
int run_convert(const Common& common, const std::string& output_file);
int run_demo(const Common& common);

} // namespace graintouch::app
