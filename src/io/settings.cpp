#include "io/settings.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include <toml++/toml.h>

#include "graintouch/error.hpp"
#include "io/problem.hpp"
#include "io/text.hpp"

namespace graintouch::io {
namespace {

using Words = Settings::Words;

std::string place(const std::string& file, const toml::source_region& source) {
  return file.empty()             ? ""
         : source.begin.line == 0 ? file + ": "
                                  : fmt::format("{}, line {}: ", file, source.begin.line);
}

toml::table parse(std::string_view text, const std::string& file) {
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error(place(file, error.source()) + excerpt(error.description(), 300));
  }
}

/// Levenshtein's, where a word that holds the other counts as near.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at <= b.size(); ++at) {
      diagonal = std::exchange(row[at], std::min({row[at] + 1, row[at - 1] + 1,
                                                  diagonal + (letter == b[at - 1] ? 0 : 1)}));
    }
  }
  return 2 * row.back() / (a.contains(b) || b.contains(a) ? 4 : 1);
}

const std::string& nearest(std::string_view word, const Words& known) {
  return *std::ranges::min_element(
      known, {},
      [plain = lowercase(excerpt(word))](const std::string& one) { return distance(plain, one); });
}

std::optional<double> number_in(const toml::node& node) {
  return node.is_integer() ? std::optional(double(node.as_integer()->get()))
                           : node.value_exact<double>();
}

/// Each of these returns what the value must be, or nothing if it is that.
std::string take(const toml::node& node, double& value, const Range& range) {
  const double number = number_in(node).value_or(std::nan(""));
  const bool good = number >= range.least && number <= range.most;
  value = good ? number : value;
  return good ? "" : fmt::format("a number that is {}", range.words);
}

std::string take(const toml::node& node, std::int64_t& value, const Range& range) {
  double number = 0;
  const bool whole = take(node, number, range).empty() && std::abs(number) < 0x1p62 &&
                     number == std::floor(number);
  value = whole ? static_cast<std::int64_t>(number) : 0;
  return whole ? "" : fmt::format("a whole number that is {}", range.words);
}

std::string take(const toml::node& node, bool& value, const Range& /*range*/) {
  value = node.value_or(false);
  return node.is_boolean() ? "" : "true or false";
}

std::string take(const toml::node& node, std::string& value, const Range& /*range*/) {
  value =
      node.is_integer() ? std::to_string(node.as_integer()->get()) : node.value_or(std::string());
  return node.is_string() || node.is_integer() ? "" : "text in quotes";
}

template <class Items> bool take_items(const toml::node& node, Items& items, const Range& range);

std::string take(const toml::node& node, Words& words, const Range& range) {
  words.resize(node.is_array() ? node.as_array()->size() : 0);
  return take_items(node, words, range) ? "" : "a list of names";
}

std::string take(const toml::node& node, std::vector<double>& numbers, const Range& range) {
  numbers.resize(node.is_array() ? node.as_array()->size() : 0);
  return take_items(node, numbers, range)
             ? ""
             : fmt::format("a list of numbers that are {}", range.words);
}

std::string take(const toml::node& node, Vec3& vector, const Range& range) {
  return take_items(node, vector, range)
             ? ""
             : fmt::format("three numbers in brackets that are {}", range.words);
}

std::string take(const toml::node& node, std::array<Vec3, 3>& rows, const Range& range) {
  return take_items(node, rows, range) ? "" : "three rows of three finite numbers";
}

template <class Items> bool take_items(const toml::node& node, Items& items, const Range& range) {
  bool good = node.is_array() && node.as_array()->size() == items.size();
  for (std::size_t at = 0; good && at < items.size(); ++at) {
    good = take((*node.as_array())[at], items[at], range).empty();
  }
  return good;
}

template <class Value> auto as_toml(const Value& value) {
  if constexpr (std::is_arithmetic_v<Value> || std::is_same_v<Value, std::string>) {
    return value;
  } else {
    toml::array items;
    for (const auto& item : value) {
      items.push_back(as_toml(item));
    }
    return items;
  }
}

std::optional<std::string> first_difference(const toml::node* a, const toml::node* b,
                                            const std::string& path, const Words& free) {
  const toml::table none;
  if (std::ranges::contains(free, path)) {
    return std::nullopt;
  }
  if ((a == nullptr || a->is_table()) && (b == nullptr || b->is_table())) {
    const toml::table& first = a != nullptr ? *a->as_table() : none;
    const toml::table& second = b != nullptr ? *b->as_table() : none;
    for (const toml::table* table : {&first, &second}) {
      for (const auto& [key, value] : *table) {
        if (auto found =
                first_difference(first.get(key), second.get(key),
                                 (path.empty() ? "" : path + ".") + std::string(key.str()), free)) {
          return found;
        }
      }
    }
    return std::nullopt;
  }
  if (a == nullptr || b == nullptr) {
    return path;
  }
  if (a->is_array() && b->is_array() && a->as_array()->size() == b->as_array()->size()) {
    std::optional<std::string> found;
    for (std::size_t at = 0; !found && at < a->as_array()->size(); ++at) {
      found = first_difference(a->as_array()->get(at), b->as_array()->get(at), path, free);
    }
    return found;
  }
  const bool same = !a->is_array() && !b->is_array() && number_in(*a) == number_in(*b) &&
                    a->value_exact<bool>() == b->value_exact<bool>() &&
                    a->value_exact<std::string>() == b->value_exact<std::string>();
  return same ? std::nullopt : std::optional(path);
}

} // namespace

struct Settings::Node {
  toml::table& table;
  /// Null when writing.
  const std::string* file;
  /// As in "contact.".
  std::string prefix;
  Words known{};
  std::string fault{};
};

bool Settings::is_reading() const { return node_.file != nullptr; }

void Settings::visit(Node node, const Describe& describe) {
  Settings settings(node);
  describe(settings);
  for (const auto& [key, value] : node.table) {
    if (settings.is_reading() && !std::ranges::contains(node.known, key.str())) {
      throw Error(
          fmt::format("{}'{}{}' is not a known key. Did you mean '{}'? The keys here are {}",
                      place(*node.file, key.source()), node.prefix, excerpt(key.str()),
                      nearest(key.str(), node.known), fmt::join(node.known, ", ")));
    }
  }
  if (!node.fault.empty()) {
    throw Error(node.fault);
  }
}

void Settings::read(std::string_view toml, const std::string& file, const Describe& describe) {
  toml::table table = parse(toml, file);
  visit({table, &file, ""}, describe);
}

std::string Settings::write(const Describe& describe) {
  toml::table table;
  visit({table, nullptr, ""}, describe);
  std::ostringstream text;
  text << table;
  return text.str();
}

std::optional<std::string> Settings::difference(std::string_view a, std::string_view b,
                                                const Words& free) {
  const std::array tables{parse(a, ""), parse(b, "")};
  return first_difference(&tables[0], &tables[1], "", free);
}

void Settings::pass_over_the_rest() {
  for (const auto& [key, value] : node_.table) {
    node_.known.emplace_back(key.str());
  }
}

void Settings::require(bool holds, const char* name, const std::string& complaint) {
  if (!holds && is_reading() && node_.fault.empty()) {
    const toml::node* const value = node_.table.get(name);
    const toml::source_region whole =
        node_.prefix.empty() ? toml::source_region() : node_.table.source();
    node_.fault =
        fmt::format("{}{}{} {}", place(*node_.file, value != nullptr ? value->source() : whole),
                    node_.prefix, name, complaint);
  }
}

bool Settings::transfer(const char* name, Target target, const Range& range) {
  if (!is_reading()) {
    std::visit([&](auto* value) { node_.table.insert(name, as_toml(*value)); }, target);
    return true;
  }
  node_.known.emplace_back(name);
  const toml::node* const found = node_.table.get(name);
  if (found != nullptr) {
    const std::string wanted =
        std::visit([&](auto* value) { return take(*found, *value, range); }, target);
    require(wanted.empty(), name, "must be " + wanted);
  }
  return found != nullptr;
}

bool Settings::choose(const char* name, std::size_t& number, const Words& words) {
  std::string word = words.at(number);
  const bool there = key(name, word);
  const auto found = std::ranges::find(words, lowercase(word));
  require(found != words.end(), name,
          fmt::format("cannot be '{}'. Did you mean '{}'? The choices are {}", excerpt(word),
                      nearest(word, words), fmt::join(words, ", ")));
  if (found == words.end()) {
    pass_over_the_rest(); // Which keys are known depends on the choice.
  } else {
    number = found - words.begin();
  }
  return there;
}

bool Settings::table(const char* name, const Describe& describe, bool optional) {
  node_.known.emplace_back(name);
  toml::table empty;
  toml::node* const found =
      is_reading() ? node_.table.get(name) : &node_.table.insert(name, empty).first->second;
  const bool there = found != nullptr && found->is_table();
  require(there || found == nullptr, name,
          fmt::format("must be a table, as in [{}{}]", node_.prefix, name));
  try {
    if (there || !optional) {
      visit({there ? *found->as_table() : empty, node_.file, node_.prefix + excerpt(name) + "."},
            describe);
    }
  } catch (const Error& error) {
    node_.fault = node_.fault.empty() ? error.what() : node_.fault;
  }
  return there;
}

void Settings::each_table(
    const char* name, bool labelled, const Words& labels,
    const std::function<void(Settings&, std::size_t, const std::string&)>& describe) {
  if (labelled) {
    table(name, [&](Settings& group) {
      Words all = labels;
      for (const auto& [label, value] : group.node_.table) {
        all.emplace_back(label.str());
      }
      for (std::size_t number = 0; number < all.size(); ++number) {
        const char* const label = all[number].c_str();
        if (!is_reading() && group.node_.table.contains(label)) {
          throw Error(fmt::format("{}.{} is given twice", name, excerpt(label)));
        }
        group.require(!is_reading() || group.node_.table[all[number]].is_table(), label,
                      fmt::format("must be in a table with a name, as in [{}.glass]", name));
        group.table(label, [&](Settings& one) { describe(one, number, all[number]); }, true);
      }
    });
    return;
  }
  node_.known.emplace_back(name);
  if (!is_reading()) {
    toml::array fresh;
    fresh.insert(fresh.begin(), labels.size(), toml::table());
    node_.table.insert(name, fresh);
  }
  toml::array* const rows = node_.table[name].as_array();
  const bool good = rows != nullptr && (rows->empty() || rows->is_array_of_tables());
  require(good || !node_.table.contains(name), name,
          fmt::format("must be a list of tables, as in [[{}{}]]", node_.prefix, name));
  for (std::size_t number = 0; good && number < rows->size(); ++number) {
    visit({*(*rows)[number].as_table(), node_.file,
           fmt::format("{}{}[{}].", node_.prefix, name, number + 1)},
          [&](Settings& one) { describe(one, number, ""); });
  }
}

} // namespace graintouch::io
