#include "core/interrupt.hpp"

#include <utility>

namespace graintouch {
namespace {

thread_local Interrupt* heeded = nullptr;

} // namespace

void Interrupt::poll() {
  if (!raised_ && std::this_thread::get_id() == owner_) {
    try {
      check_();
    } catch (...) {
      cause_ = std::current_exception();
      raised_ = true;
    }
  }
  if (raised_) {
    std::rethrow_exception(cause_);
  }
}

Heeding::Heeding(Interrupt* interrupt) : outer_(std::exchange(heeded, interrupt)) {}

Heeding::~Heeding() { heeded = outer_; }

Interrupt* Heeding::current() { return heeded; }

void check_interrupt() {
  if (heeded != nullptr) {
    heeded->poll();
  }
}

} // namespace graintouch
