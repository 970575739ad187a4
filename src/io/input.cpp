#include "io/input.hpp"

#include <algorithm>
#include <utility>

#include "core/interrupt.hpp"
#include "core/memory.hpp"
#include "io/text.hpp"

namespace graintouch::io {
namespace {

constexpr std::size_t first_read = std::size_t{1} << 17;
/// Enough lines to keep every thread busy, and few enough to stay in the cache.
constexpr std::size_t largest_read = std::size_t{1} << 22;
constexpr std::size_t max_line = std::size_t{1} << 20;

} // namespace

Input::Input(const std::filesystem::path& file) : file_(std::in_place, file) {}

Input::Input(Contents contents)
    : buffer_(contents.bytes.begin(), contents.bytes.end()), ended_(true) {}

std::optional<double> Input::progress() const {
  const auto fetched = file_ ? file_->progress() : std::nullopt;
  const double taken = double(offset_ + begin_) / double(offset_ + buffer_.size() + 1);
  return fetched ? std::optional(*fetched * taken) : std::nullopt;
}

void Input::fill(std::size_t bytes) {
  buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(begin_));
  offset_ += std::exchange(begin_, 0);
  while (!ended_ && buffer_.size() < bytes) {
    check_interrupt();
    const std::size_t held = buffer_.size();
    const std::size_t wanted =
        std::clamp<std::size_t>(3 * (offset_ + held), first_read, largest_read);
    if (held + wanted >= buffer_.capacity()) {
      require_memory(2.0 * double(held));
      buffer_.reserve(2 * held + wanted + 1);
    }
    buffer_.resize(held + wanted);
    const std::size_t got = file_->read({&buffer_[held], wanted});
    buffer_.resize(held + got);
    ended_ = got < wanted;
    if (text_) {
      mend_line_ends(held);
    }
  }
}

std::string_view Input::peek(std::size_t bytes) {
  if (!ended_ && buffer_.size() - begin_ < bytes) {
    fill(bytes);
  }
  return {buffer_.data() + begin_, buffer_.size() - begin_};
}

std::string_view Input::take_all() {
  if (can_return()) {
    const std::uint64_t size = file_->plain_size().value_or(0);
    require_memory(double(size));
    buffer_.reserve(size + largest_read + 1);
  }
  const std::string_view all = peek(std::string_view::npos);
  consume(all.size(), 0);
  return all;
}

void Input::mend_line_ends(std::size_t from) {
  if (carriage_returns_only_) {
    std::replace(buffer_.begin() + static_cast<std::ptrdiff_t>(from), buffer_.end(), '\r', '\n');
  }
  if (ended_ && buffer_.size() > begin_ && buffer_.back() != '\n') {
    buffer_.push_back('\n');
  }
}

void Input::read_as_text() {
  const std::string_view head = peek(first_read);
  if (head.substr(0, first_read / 2).contains('\0')) {
    refuse("this is a binary or UTF-16 file, in no format that graintouch reads. Save it as plain "
           "UTF-8 text; of archives, only gzip is read");
  }
  consume(head.starts_with("\xEF\xBB\xBF") ? 3 : 0, 0);
  text_ = true;
  carriage_returns_only_ = !head.contains('\n');
  mend_line_ends(begin_);
}

std::string_view Input::peek_lines() {
  for (std::size_t bytes = first_read;; bytes *= 2) {
    const std::string_view text = peek(bytes);
    if (const std::size_t last = text.rfind('\n'); last != std::string_view::npos || text.empty()) {
      return text.substr(0, last + 1);
    }
    if (text.size() > max_line) {
      throw Problem(fmt::format("the line is longer than {}, so this is not a particle file",
                                format_bytes(max_line)),
                    lines_ + 1);
    }
  }
}

void Input::consume(std::size_t bytes, std::size_t lines) {
  begin_ += bytes;
  lines_ += lines;
}

std::string_view Input::take_line(std::string_view wanted) {
  std::string_view text = peek_lines();
  if (text.empty()) {
    refuse("the file ends before {}. It is cut short, or still being written", wanted);
  }
  const std::string_view line = io::take_line(text);
  consume(line.size() + 1, 1);
  return trim(line);
}

std::string_view Input::peek_filled_line() {
  for (std::string_view text = peek_lines(); !text.empty();
       text = text.empty() ? peek_lines() : text) {
    const std::string_view line = io::take_line(text);
    if (const std::string_view filled = trim(line);
        !filled.empty() && (filled[0] != '#' || !starts_comment(filled))) {
      return filled;
    }
    consume(line.size() + 1, 1);
  }
  return {};
}

std::string_view Input::take_filled_line(std::string_view wanted) {
  peek_filled_line();
  return take_line(wanted);
}

bool Input::can_return() const { return file_ && file_->plain_size(); }

void Input::return_to(const Mark& mark) {
  file_->seek(mark.offset);
  buffer_.clear();
  offset_ = mark.offset;
  lines_ = mark.lines;
  begin_ = 0;
  ended_ = false;
}

} // namespace graintouch::io
