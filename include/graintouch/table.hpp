#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <type_traits>
#include <variant>
#include <vector>

#include "graintouch/array.hpp"

namespace graintouch {

/// One number for each row. Its name holds only letters, digits and underscores.
struct Column {
  std::string name;
  std::variant<std::span<const double>, std::span<const std::int32_t>,
               std::span<const std::int64_t>>
      values;
  /// If there are any, the values are 32-bit and count these words from 1.
  std::vector<std::string> words{};
  /// Whether the values are 1 for yes and 0 for no.
  bool is_flag = false;
  /// Keeps the values alive, unless they are the caller's.
  std::shared_ptr<const void> owner{};

  [[nodiscard]] std::size_t size() const {
    return std::visit([](auto span) { return span.size(); }, values);
  }
};

using Table = std::vector<Column>;

/// A column that owns a copy of `value(row)` for each row. An enum counts `words` from 0.
template <class Rows, class Value>
Column column_of(std::string name, const Rows& rows, const Value& value,
                 std::vector<std::string> words = {}) {
  using Given = std::decay_t<std::invoke_result_t<Value, std::ranges::range_value_t<Rows>>>;
  using Stored =
      std::conditional_t<std::is_floating_point_v<Given>, double,
                         std::conditional_t<sizeof(Given) <= 4, std::int32_t, std::int64_t>>;
  auto values = std::make_shared<Array<Stored>>(std::ranges::size(rows));
  auto at = values->begin();
  for (const auto& row : rows) {
    *at++ = static_cast<Stored>(std::invoke(value, row)) + (std::is_enum_v<Given> ? 1 : 0);
  }
  return {std::move(name), std::span<const Stored>(*values), std::move(words),
          std::is_same_v<Given, bool>, values};
}

/// Adds a column for each axis, named `prefix` and then x, y or z.
template <class Rows, class Value>
void add_axes(Table& table, const std::string& prefix, const Rows& rows, const Value& value) {
  for (int axis = 0; axis < 3; ++axis) {
    table.push_back(column_of(prefix + "xyz"[axis], rows,
                              [&](const auto& row) { return std::invoke(value, row)[axis]; }));
  }
}

} // namespace graintouch
