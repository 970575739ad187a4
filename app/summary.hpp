#pragma once

#include <nlohmann/json.hpp>

#include "commands.hpp"

namespace graintouch::app {

using Json = nlohmann::ordered_json;

/// What a command says about one frame, as aligned text and as JSON.
class Summary {
public:
  Summary() = default;
  /// Starts with what was read, and how.
  Summary(const Frame& frame, std::size_t grains, double gap);

  /// Adds a line of text and a JSON key. An empty `text` shows the value.
  void add(const std::string& key, const Json& value, const std::string& text = "");
  void add_box(const Frame& frame);
  /// Adds text alone.
  void say(const std::string& label, const std::string& text);
  /// Adds a JSON key alone.
  void record(const std::string& key, const Json& value) { json_[key] = value; }
  /// Adds a JSON key for each column of a table with one row.
  void record(const Table& row);
  /// Adds the text for a key that is recorded.
  void show(const std::string& key) { add(key, Json(json_.at(key))); }
  void note(const std::string& text);
  [[nodiscard]] bool empty() const { return lines_.empty(); }

  /// Goes to standard error if the standard output is taken by a file.
  void print(bool json, bool output_is_taken = false) const;

private:
  Json json_ = Json::object();
  std::vector<std::pair<std::string, std::string>> lines_;
};

/// Such as "1,539".
std::string grouped(std::int64_t count);
/// Such as "1 grain" or "2,400 grains".
std::string counted(std::int64_t count, const char* thing);
std::string as_text(const Json& value);

template <class Row> std::span<const Row> at_most(std::size_t count, const Array<Row>& rows) {
  return {rows.data(), std::min(count, rows.size())};
}

/// An object for each row.
Json rows_as_json(const Table& table);

} // namespace graintouch::app
