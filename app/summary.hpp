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
  Summary(const Frame& frame, double gap);

  /// Adds a line of text and a JSON key. An empty `text` shows the value.
  void add(const std::string& key, const Json& value, const std::string& text = "");
  /// Adds text alone.
  void say(const std::string& label, const std::string& text);
  /// Adds a JSON key alone.
  void record(const std::string& key, const Json& value) { json_[key] = value; }

  /// Goes to standard error if the standard output is taken by a file.
  void print(bool json, bool output_is_taken = false) const;

private:
  Json json_ = Json::object();
  std::vector<std::pair<std::string, std::string>> lines_;
};

/// Such as "1,539".
std::string grouped(std::uint64_t count);

} // namespace graintouch::app
