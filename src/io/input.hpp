#pragma once

#include <filesystem>
#include <optional>

#include "graintouch/array.hpp"
#include "graintouch/error.hpp"
#include "io/file_bytes.hpp"
#include "io/problem.hpp"

namespace graintouch::io {

/// A window onto a file or pipe, gzipped or not. A view lasts until the next call that reads.
class Input {
public:
  /// "-" is standard input.
  explicit Input(const std::filesystem::path& file);
  struct Contents {
    std::string_view bytes;
  };
  explicit Input(Contents contents);

  /// The number of the last line that was taken, from 1.
  [[nodiscard]] std::uint64_t line_number() const { return lines_; }
  [[nodiscard]] std::optional<double> progress() const;

  /// What is buffered, which is at least `bytes` unless the input ends first.
  std::string_view peek(std::size_t bytes);
  /// Takes everything that is left.
  std::string_view take_all();

  /// From here on, drops a byte-order mark and makes every line end in a line feed. Refuses a
  /// binary file.
  void read_as_text();
  /// The buffered whole lines: at least one, unless the input has ended.
  std::string_view peek_lines();
  void consume(std::size_t bytes, std::size_t lines);
  /// The next line, trimmed. Refuses the input if it ends where `wanted` should be.
  std::string_view take_line(std::string_view wanted);
  /// Passes blank lines and `#` comments, and shows the next line, trimmed. It is empty at the end.
  std::string_view peek_filled_line();
  std::string_view take_filled_line(std::string_view wanted);

  struct Mark {
    std::uint64_t offset;
    std::uint64_t lines;
  };
  /// Whether going back to a mark is possible and cheap.
  [[nodiscard]] bool can_return() const;
  /// The size of such a file.
  [[nodiscard]] std::uint64_t size() const { return *file_->plain_size(); }
  [[nodiscard]] Mark mark() const { return {offset_ + begin_, lines_}; }
  void return_to(const Mark& mark);

private:
  void fill(std::size_t bytes);
  void mend_line_ends(std::size_t from);

  std::optional<FileBytes> file_;
  Array<char> buffer_;
  /// The position in the decompressed data of the buffer's first byte.
  std::uint64_t offset_ = 0;
  std::size_t begin_ = 0;
  std::uint64_t lines_ = 0;
  bool ended_ = false;
  bool text_ = false;
  bool carriage_returns_only_ = false;
};

inline std::string name_of_input(const std::filesystem::path& file) {
  return file == "-" ? "standard input" : file;
}

/// Runs a step of reading, and turns its `Problem` into an `Error` with the file and the line.
template <class Step>
auto located(const std::string& name, const std::optional<Input>& input, const Step& step) {
  try {
    return step();
  } catch (const Problem& problem) {
    const std::uint64_t line = problem.line == 0 && input ? input->line_number() : problem.line;
    const bool has_line = line != 0 && line != Problem::whole_file;
    const std::string message = fmt::format(
        "{}{}: {}", name, has_line ? fmt::format(", line {}", line) : "", problem.what());
    if (problem.system_error != 0) {
      throw FileError(message, {problem.system_error, std::generic_category()});
    }
    throw Error(message);
  }
}

} // namespace graintouch::io
