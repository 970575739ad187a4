// The public calls that pack.
#include "graintouch/pack.hpp"

#include <fmt/core.h>

#include "io/file_bytes.hpp"
#include "run/case.hpp"

namespace graintouch {
namespace {

/// The other tables are those of a run.
packing::Recipe read_recipe(std::string_view toml, const std::string& file) {
  packing::Recipe recipe;
  io::Settings::read(toml, file, [&](io::Settings& top) {
    top.require(top.table(
                    "pack", [&](io::Settings& table) { recipe.read(table); }, true),
                "pack", "is missing");
    top.pass_over_the_rest();
  });
  return recipe;
}

} // namespace

Frame pack_text(std::string_view toml, int threads) {
  return packing::pack(read_recipe(toml, ""), threads);
}

Frame pack(const std::filesystem::path& case_file, int threads) {
  const packing::Recipe recipe =
      read_recipe(io::read_whole(case_file, runner::max_case_bytes), case_file.string());
  try {
    return packing::pack(recipe, threads);
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", case_file.string(), error.what()));
  }
}

} // namespace graintouch
