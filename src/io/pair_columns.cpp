#include "io/pair_columns.hpp"

#include <algorithm>

#include "io/problem.hpp"

namespace graintouch::io {
namespace {

using Chosen = std::vector<std::size_t>;

/// In lower case, and without anything but letters and digits.
std::string plain(std::string_view name) {
  std::string kept = lowercase(name);
  std::erase_if(kept,
                [](char letter) { return !is_digit(letter) && (letter < 'a' || letter > 'z'); });
  return kept;
}

/// Such as i and j, id1 and id2, or particle_a and particle_b.
bool name_two_grains(std::string first, std::string second) {
  if (first == "source" && second == "target") {
    return true;
  }
  const auto [in_first, in_second] = std::ranges::mismatch(first, second);
  if (first.size() != second.size() || in_first == first.end() ||
      !is_one_of(std::string{*in_first, *in_second}, {"ij", "12", "01", "ab"})) {
    return false;
  }
  const bool lettered = !is_digit(*in_first);
  first.erase(in_first);
  second.erase(in_second);
  if (first != second) {
    return false;
  }
  const std::string_view stem =
      std::string_view(first).substr(0, first.size() - (first.ends_with("id") ? 2 : 0));
  return first.empty() ? lettered
                       : is_one_of(stem, {"", "p", "tag", "idx", "index", "atom", "patom", "natom",
                                          "grain", "particle", "sphere", "body", "ball"});
}

Chosen requested(const std::vector<std::string>& names, std::size_t width,
                 std::string_view request) {
  Chosen chosen;
  for (const std::string_view word : split(request, ',')) {
    const auto named = std::ranges::find(names, word);
    const std::int64_t number =
        named != names.end() ? named - names.begin() + 1 : to_integer(word).value_or(0);
    if (number < 1 || static_cast<std::size_t>(number) > width) {
      refuse("--pair-columns asks for '{}', which is neither a column's name nor a number from 1 "
             "to {}",
             excerpt(word), width);
    }
    chosen.push_back(number - 1);
  }
  if (chosen.size() != 2 || chosen[0] == chosen[1]) {
    refuse("--pair-columns takes two columns, as in 2,3");
  }
  return chosen;
}

Chosen by_name(const std::vector<std::string>& names) {
  Chosen chosen;
  for (std::size_t first = 0; first < std::min<std::size_t>(names.size(), 256); ++first) {
    for (std::size_t second = 0; second < std::min<std::size_t>(names.size(), 256); ++second) {
      if (name_two_grains(plain(names[first]), plain(names[second]))) {
        chosen.insert(chosen.end(), {first, second});
      }
    }
  }
  return chosen;
}

/// Of more than two columns of whole numbers, it drops row counters, flags and constants.
Chosen by_value(const std::vector<std::string>& names, const std::vector<Fields>& rows) {
  Chosen whole;
  Chosen varied;
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    std::vector<std::int64_t> values;
    for (const Fields& row : rows) {
      if (const auto value = column < row.size() ? to_integer(row[column]) : std::nullopt) {
        values.push_back(*value);
      }
    }
    const std::string name = column < names.size() ? plain(names[column]) : "";
    if (2 * values.size() <= rows.size() || name == "index" || names_a_moment(name)) {
      continue;
    }
    whole.push_back(column);
    const auto [low, high] = std::ranges::minmax(values);
    const bool counter = column == 0 && (low == 0 || low == 1) &&
                         std::ranges::is_sorted(values, std::less_equal()) &&
                         high - low + 1 == std::ssize(values);
    if (high > 1 && !counter && (low < high || values.size() < 100)) {
      varied.push_back(column);
    }
  }
  return whole.size() == 2 ? whole : varied;
}

} // namespace

bool names_a_moment(std::string_view name) {
  return is_one_of(plain(name), {"timestep", "step", "frame", "time"});
}

std::array<std::size_t, 2> choose_pair_columns(const std::vector<std::string>& names,
                                               const std::vector<Fields>& rows,
                                               std::string_view request) {
  const std::size_t width = std::max(names.size(), rows[0].size());
  Chosen chosen = request.empty() ? by_name(names) : requested(names, width, request);
  if (chosen.size() != 2) {
    chosen = width == 2 ? Chosen{0, 1} : by_value(names, rows);
  }
  if (chosen.size() != 2) {
    refuse(
        "{} of the {} columns could hold ids. Give the two that do with --pair-columns, by name or "
        "by number, as in 2,3",
        chosen.size(), width);
  }
  return {chosen[0], chosen[1]};
}

} // namespace graintouch::io
