#pragma once

#include <stdexcept>
#include <string>
#include <system_error>

namespace graintouch {

/// Bad input. The message names the place and the cause.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A result that does not fit in memory. The message gives its size.
class ResultTooLarge : public Error {
public:
  using Error::Error;
};

/// A file that the system would not open, read or write.
class FileError : public Error {
public:
  FileError(const std::string& message, std::error_code code) : Error(message), code(code) {}

  std::error_code code;
};

} // namespace graintouch
