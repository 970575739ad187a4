// Turns the command line into a call of one command.
#include <cmath>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "commands.hpp"

namespace graintouch::app {
namespace {

Box box_from(const std::vector<double>& n) {
  Box box;
  if (n.size() == 1 || n.size() == 3) {
    box = Box::orthogonal({}, {n[0], n[n.size() / 2], n.back()}, {});
  } else if (n.size() == 6) {
    box = Box::orthogonal({n[0], n[2], n[4]}, {n[1], n[3], n[5]}, {});
  } else if (n.size() == 9) {
    box.cell = {{{n[0], n[1], n[2]}, {n[3], n[4], n[5]}, {n[6], n[7], n[8]}}};
  } else {
    throw CLI::ValidationError(
        "--box takes L, or Lx,Ly,Lz, or xlo,xhi,ylo,yhi,zlo,zhi, or the nine "
        "components of three edges");
  }
  const bool backwards =
      n.size() != 9 && std::min({box.cell[0][0], box.cell[1][1], box.cell[2][2]}) < 0;
  if (backwards || !std::ranges::all_of(n, [](double value) { return std::isfinite(value); })) {
    throw CLI::ValidationError("--box needs finite numbers and no negative length. Six numbers are "
                               "xlo,xhi,ylo,yhi,zlo,zhi");
  }
  return box;
}

std::array<bool, 3> axes_from(const std::string& letters) {
  const auto axes = periodic_axes(letters);
  if (!axes) {
    throw CLI::ValidationError("--periodic takes some of the letters x, y and z, or none");
  }
  return *axes;
}

CLI::App& add_command(CLI::App& app, const char* name, const char* summary, Common& common) {
  CLI::App& command = *app.add_subcommand(name, summary);
  command.add_option("--threads", common.read.threads, "Threads to use; the default is every core");
  command.add_flag("--json", common.json, "Print one JSON object for each frame");
  return command;
}

void add_report(CLI::App& command, Common& common) {
  command.add_option("--report", common.report, "Write a page that opens offline")
      ->type_name("PAGE.html")
      ->check([](const std::string& name) {
        const std::string lower = CLI::detail::to_lower(name);
        return lower.ends_with(".html") || lower.ends_with(".htm") ? "" : "it must end in .html";
      });
}

CLI::App& add_reading_command(CLI::App& app, const char* name, const char* summary,
                              Common& common) {
  CLI::App& command = add_command(app, name, summary, common);
  ReadOptions& read = common.read;
  command.add_option("FILE", common.files, "A particle file, a numbered series, or - for a pipe")
      ->required();
  command.add_option("--frame", read.frames,
                     "last (the default), all, a number from 0, or start:stop:step");
  command.add_option("--columns", read.columns,
                     "All in order (id,x,y,z,diameter) or some by name (radius=c_r)");
  command
      .add_option_function<std::vector<double>>(
          "--box", [&](const auto& numbers) { read.box = box_from(numbers); },
          "Lx,Ly,Lz or xlo,xhi,ylo,yhi,zlo,zhi or the nine components of three edges")
      ->delimiter(',')
      ->allow_extra_args(false);
  command.add_option_function<std::string>(
      "--periodic", [&](const auto& letters) { read.periodic = axes_from(letters); },
      "The periodic axes, such as xy, or none");
  command.add_option("--types", read.types, "Keep only these types, such as 1,3")
      ->delimiter(',')
      ->allow_extra_args(false);
  return command;
}

CLI::App& add_searching_command(CLI::App& app, const char* name, const char* summary,
                                Common& common) {
  CLI::App& command = add_reading_command(app, name, summary, common);
  command.add_option("--gap", common.gap,
                     "Count grains as touching when they are closer than this");
  command
      .add_option_function<std::string>(
          "--device",
          [&](const auto& name) { common.device = name == "cuda" ? Device::cuda : Device::cpu; },
          "Where the search runs; the default is cpu")
      ->check(CLI::IsMember({"cpu", "cuda"}));
  return command;
}

CLI::App& add_analyze(CLI::App& app, Common& common, AnalyzeArguments& arguments) {
  CLI::App& command = add_searching_command(
      app, "analyze", "Find the agglomerates, their sizes and their exposed area", common);
  command.add_option("-o,--output", arguments.folder, "Write the tables into this folder");
  command.add_option("--grains", arguments.grains_file,
                     "Write the grains with their results as .csv, .dump, .xyz or .vtp");
  command.add_option("--oxide-shell", arguments.options.oxide_shell,
                     "A shell of this thickness widens what each contact covers");
  command.add_option("--sweep", arguments.options.sweep,
                     "Give the agglomerates and D43 for every gap up to this");
  add_report(command, common);
  return command;
}

CLI::App& add_audit(CLI::App& app, Common& common, SectorGrid& grid, AuditArguments& arguments) {
  CLI::App& command = add_searching_command(
      app, "audit", "Tell whether another code's search loses contacts", common);
  auto* const size = command.add_option("--cell-size", grid.cell_size, "The edge of its sectors");
  command
      .add_option("--shell", grid.shell, "The layers of sectors that it searches; the default is 1")
      ->needs(size);
  command
      .add_option("--stencil", grid.stencil,
                  "27 (the default), 19 without corners, or 7 without edges too")
      ->needs(size);
  command
      .add_option("--split-largest", grid.split_largest,
                  "So many of the largest grains are checked against all others")
      ->needs(size);
  auto* const pairs = command.add_option("--pairs", arguments.pairs_file,
                                         "Its pairs, as a table or a LAMMPS dump local");
  command
      .add_option("--pair-columns", arguments.pair_columns,
                  "The two columns with the ids, by name or number, such as 2,3")
      ->needs(pairs);
  command.add_option("-o,--output", arguments.findings_file,
                     "Write the pairs that are wrong as .csv");
  command.add_option("--splits", arguments.splits_file,
                     "Write the agglomerates that split as .csv");
  add_report(command, common);
  command.callback([&, size, pairs] {
    if (*size) {
      arguments.grid = grid;
    } else if (!*pairs) {
      throw CLI::RequiredError("--cell-size or --pairs");
    }
  });
  return command;
}

CLI::App& add_run(CLI::App& app, Common& common, RunOptions& options) {
  CLI::App& command = add_command(app, "run", "Simulate the grains of a case file", common);
  command.add_option("CASE", common.files, "A TOML case file")->required()->expected(1);
  auto* const resume =
      command.add_flag("--resume", options.resume, "Go on from the last checkpoint");
  command.add_flag("--overwrite", options.overwrite, "Replace the output of an earlier run")
      ->excludes(resume);
  command
      .add_option("--verify", options.verify_steps,
                  "Check the contacts against a fresh search every N steps")
      ->type_name("N")
      ->check(CLI::PositiveNumber);
  add_report(command, common);
  return command;
}

/// Lets the numbers of --box stand apart, without taking a file name that follows them.
std::vector<std::string> reversed_arguments(int argc, char** argv) {
  std::vector<std::string> arguments;
  for (int at = 1; at < argc; ++at) {
    const bool in_box = arguments.size() >= 2 && arguments.end()[-2] == "--box";
    if (double number = 0; in_box && CLI::detail::lexical_cast(argv[at], number)) {
      arguments.back() += fmt::format(",{}", argv[at]);
    } else {
      arguments.emplace_back(argv[at]);
    }
  }
  return {arguments.rbegin(), arguments.rend()};
}

void check_for_ranks(const Common& common, bool is_spread) {
  if (!is_spread) {
    throw Error(
        "only contacts and analyze run on several ranks; start this command without mpirun");
  }
  if (!common.report.empty() || common.device != Device::cpu) {
    throw Error("--report and --device cuda need one process; start it without mpirun");
  }
  for (std::error_code ignored; const std::filesystem::path file : common.files) {
    if (file == "-" || is_fifo(file, ignored)) {
      throw Error(
          fmt::format("{}: each rank opens the input, so it cannot be a pipe", file.string()));
    }
  }
}

} // namespace

int run_command(int argc, char** argv, Processes& processes) {
  CLI::App app("Finds every contact between spheres of mixed sizes.", "graintouch");
  app.set_version_flag("--version", "graintouch " GRAINTOUCH_VERSION);
  app.require_subcommand(0, 1);
  Common common{processes};

  CLI::App& demo = add_command(app, "demo", "Run the built-in reference case", common);
  add_report(demo, common);

  ContactsArguments pairs;
  CLI::App& contacts = add_searching_command(app, "contacts", "Count or list the contacts", common);
  contacts.add_option("-o,--output", pairs.pairs_file, "Write the pairs as .csv, or as .vtp lines");
  contacts.add_option("--grains", pairs.grains_file, "Write the grains with their coordination");

  AnalyzeArguments analyzed;
  const CLI::App& analyze = add_analyze(app, common, analyzed);

  SectorGrid grid;
  AuditArguments audited;
  const CLI::App& audit = add_audit(app, common, grid, audited);

  std::string packed;
  CLI::App& pack = add_command(app, "pack", "Build grains that do not overlap", common);
  pack.add_option("CASE", common.files, "A TOML case file with a [pack] table")
      ->required()
      ->expected(1);
  pack.add_option("-o,--output", packed, "A .dump, .xyz, .csv or .vtp file")->required();

  RunOptions run_options;
  const CLI::App& simulate = add_run(app, common, run_options);

  std::string converted;
  CLI::App& convert = add_reading_command(app, "convert", "Write grains in another format", common);
  convert.add_option("-o,--output", converted, "A .csv, .dump, .xyz or .vtp file")->required();

  try {
    app.parse(reversed_arguments(argc, argv));
  } catch (const CLI::ParseError& error) {
    const int status = processes.leads() ? app.exit(error) : error.get_exit_code();
    return status == 0 ? 0 : bad_input_status;
  }
  processes.share_out(common.read);
  if (common.read.parts > 1) {
    check_for_ranks(common, contacts || analyze);
  }
  if (common.device == Device::cuda) {
    cuda::require_device();
  }
  if (demo) {
    return run_demo(common);
  }
  if (contacts) {
    return run_contacts(common, pairs);
  }
  if (analyze) {
    return run_analyze(common, analyzed);
  }
  if (audit) {
    return run_audit(common, audited);
  }
  if (pack) {
    return run_pack(common, packed);
  }
  if (simulate) {
    return run_case(common, run_options);
  }
  if (convert) {
    return run_convert(common, converted);
  }
  fmt::print(stderr, "{}", app.help());
  return bad_input_status;
}

} // namespace graintouch::app
