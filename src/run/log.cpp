#include "run/log.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace graintouch::runner {

void Log::add(const Table& rows) {
  const std::size_t before = columns_.empty() ? 0 : columns_[0].values.size();
  for (const Column& column : rows) {
    auto known = std::ranges::find(columns_, column.name, &Numbers::name);
    if (known == columns_.end()) {
      known = columns_.insert(
          known, {column.name, column.values.index() > 0, std::vector(before, std::nan(""))});
    }
    std::visit(
        [&](auto span) { known->values.insert(known->values.end(), span.begin(), span.end()); },
        column.values);
  }
  for (Numbers& column : columns_) {
    column.values.resize(before + rows[0].size(), std::nan(""));
  }
}

Table Log::table() const {
  Table table;
  for (const auto& [name, whole, values] : columns_) {
    table.push_back(
        whole && std::ranges::none_of(values, [](double value) { return std::isnan(value); })
            ? column_of(name, values, [](double value) { return std::int64_t(value); })
            : column_of(name, values, std::identity()));
  }
  return table;
}

void Log::save(const std::string& name, io::ArchiveWriter& archive) const {
  for (std::size_t number = 0; const Numbers& column : columns_) {
    const std::string stem = fmt::format("{}_{}", name, ++number);
    archive.array(stem + "_name", column.name);
    archive.value(stem + "_whole", column.whole);
    archive.array(stem, column.values);
  }
}

void Log::load(const std::string& name, const io::ArchiveReader& archive) {
  for (std::string stem; archive.has(stem = fmt::format("{}_{}", name, columns_.size() + 1));) {
    Numbers& column = columns_.emplace_back();
    archive.array(stem + "_name", column.name);
    archive.value(stem + "_whole", column.whole);
    archive.array(stem, column.values);
  }
}

} // namespace graintouch::runner
