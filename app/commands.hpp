// The subcommands. Each takes its parsed arguments and returns the exit status.
#pragma once

#include "processes.hpp"

namespace graintouch::app {

constexpr int bad_input_status = 2;

/// What the commands that read a file share.
struct Common {
  Processes& processes;
  std::vector<std::string> files{};
  ReadOptions read{};
  double gap = 0;
  Device device = Device::cpu;
  bool json = false;
  std::string report{};
};

struct ContactsArguments {
  std::string pairs_file;
  std::string grains_file;
};

struct AnalyzeArguments {
  AnalysisOptions options;
  std::string folder;
  std::string grains_file;
};

struct AuditArguments {
  std::optional<SectorGrid> grid;
  std::string pairs_file;
  std::string pair_columns;
  std::string findings_file;
  std::string splits_file;
};

/// Parses the arguments, and calls one of the others.
int run_command(int argc, char** argv, Processes& processes);

int run_analyze(const Common& common, AnalyzeArguments arguments);
int run_audit(const Common& common, const AuditArguments& arguments);
int run_case(const Common& common, RunOptions options);
int run_contacts(Common common, const ContactsArguments& arguments);
int run_convert(Common common, const std::string& output_file);
int run_pack(const Common& common, const std::string& output_file);
int run_demo(const Common& common);

} // namespace graintouch::app
