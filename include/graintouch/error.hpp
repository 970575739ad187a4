#pragma once

#include <stdexcept>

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

} // namespace graintouch
