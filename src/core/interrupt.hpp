#pragma once

#include <atomic>
#include <exception>
#include <thread>

namespace graintouch {

/// A way to end a long call. Its own thread runs `check` between steps. Once that throws, the
/// threads that help with the call throw the same.
class Interrupt {
public:
  explicit Interrupt(void (*check)()) : check_(check) {}

  void poll();

private:
  void (*check_)();
  std::thread::id owner_ = std::this_thread::get_id();
  std::exception_ptr cause_;
  std::atomic<bool> raised_ = false;
};

/// While it lives, this thread heeds an interrupt, or none if that is null.
class Heeding {
public:
  explicit Heeding(Interrupt* interrupt);
  Heeding(const Heeding&) = delete;
  Heeding& operator=(const Heeding&) = delete;
  ~Heeding();

  static Interrupt* current();

private:
  Interrupt* outer_;
};

void check_interrupt();

} // namespace graintouch
