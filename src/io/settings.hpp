// TOML settings. One function names a table's keys and limits, and serves to read and to write it.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "graintouch/box.hpp"

namespace graintouch::io {

/// What a number may be. It is always finite.
struct Range {
  double least = std::numeric_limits<double>::lowest();
  double most = std::numeric_limits<double>::max();
  const char* words = "finite";
};

constexpr Range positive{std::numeric_limits<double>::min(), std::numeric_limits<double>::max(),
                         "above 0"};
constexpr Range not_negative{0, std::numeric_limits<double>::max(), "0 or more"};

class Settings {
public:
  using Describe = std::function<void(Settings&)>;
  using Words = std::vector<std::string>;

  /// Fills the values that `describe` names. Throws `Error` for a bad or unknown key, with the line
  /// if `file` has a name.
  static void read(std::string_view toml, const std::string& file, const Describe& describe);
  static std::string write(const Describe& describe);

  /// The first key on which two texts differ, if any. It passes over those that are `free`.
  static std::optional<std::string> difference(std::string_view a, std::string_view b,
                                               const Words& free);

  /// Each of these returns whether the key is there. A value stays as it is without its key.
  template <class Value> bool key(const char* name, Value& value, const Range& range = {}) {
    return transfer(name, &value, range);
  }

  template <class Value>
  bool key(const char* name, std::optional<Value>& value, const Range& range = {}) {
    Value held = value.value_or(Value{});
    const bool there = (is_reading() || value) && key(name, held, range);
    value = there ? held : value;
    return there;
  }

  template <class Enum> bool choice(const char* name, Enum& value, const Words& words) {
    auto number = static_cast<std::size_t>(value);
    const bool there = choose(name, number, words);
    value = static_cast<Enum>(number);
    return there;
  }

  template <class Value> void needed(const char* name, Value& value, const Range& range = {}) {
    require(key(name, value, range), name, "is missing");
  }

  /// `[name]`. If it is not there, `describe` sees an empty table unless the table is `optional`.
  bool table(const char* name, const Describe& describe, bool optional = false);

  /// `[[name]]`, or `[name.label]` if the rows have a `label`.
  template <class Row, class DescribeRow>
  void tables(const char* name, std::vector<Row>& rows, const DescribeRow& describe,
              std::string Row::* label = nullptr) {
    Words labels;
    labels.reserve(rows.size());
    for (const Row& row : rows) {
      labels.push_back(label != nullptr ? row.*label : "");
    }
    each_table(name, label != nullptr, labels,
               [&](Settings& one, std::size_t number, const std::string& text) {
                 rows.resize(std::max(rows.size(), number + 1));
                 if (label != nullptr) {
                   rows[number].*label = text;
                 }
                 describe(one, rows[number]);
               });
  }

  /// Accepts every key of this table that has not been named.
  void pass_over_the_rest();

  /// The fault is that the key `name` and then `complaint`. An unknown key in this table comes
  /// first, since a misspelling is the likelier cause.
  void require(bool holds, const char* name, const std::string& complaint);

  [[nodiscard]] bool is_reading() const;

private:
  struct Node;
  using Target = std::variant<double*, std::int64_t*, bool*, std::string*, Words*,
                              std::vector<double>*, Vec3*, std::array<Vec3, 3>*>;

  explicit Settings(Node& node) : node_(node) {}
  static void visit(Node node, const Describe& describe);
  bool transfer(const char* name, Target target, const Range& range);
  bool choose(const char* name, std::size_t& number, const Words& words);
  void each_table(const char* name, bool labelled, const Words& labels,
                  const std::function<void(Settings&, std::size_t, const std::string&)>& describe);

  Node& node_;
};

} // namespace graintouch::io
