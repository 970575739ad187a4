#pragma once

#include <cmath>
#include <limits>

namespace graintouch {

/// A sum that carries its rounding error along, so that it is as good for 10^9 terms as for two.
class Sum {
public:
  Sum& operator+=(double term) {
    const double next = sum_ + term;
    const double taken = next - sum_;
    error_ += (sum_ - (next - taken)) + (term - taken);
    sum_ = next;
    return *this;
  }

  /// Adds another sum's terms, or with a `sign` of -1 takes them away.
  void add(const Sum& other, double sign = 1) {
    *this += sign * other.sum_;
    error_ += sign * other.error_;
  }

  [[nodiscard]] double value() const { return sum_ + error_; }

private:
  double sum_ = 0;
  double error_ = 0;
};

/// It takes a logarithm only when the running product nears the end of its range.
class GeometricMean {
public:
  void include(double value) {
    product_ *= value;
    ++count_;
    if (product_ < 1e-100 || product_ > 1e100) {
      logarithms_ += std::log(product_);
      product_ = 1;
    }
  }

  [[nodiscard]] double value() const {
    return std::exp((logarithms_ + std::log(product_)) / count_);
  }

private:
  double product_ = 1;
  double logarithms_ = 0;
  double count_ = 0;
};

/// NaN if the whole is zero.
inline double ratio(double part, double whole) {
  return whole > 0 ? part / whole : std::numeric_limits<double>::quiet_NaN();
}

} // namespace graintouch
