// The public calls for grains on the device.
#include <bit>

#include "core/memory.hpp"
#include "search/cuda/tree.cuh"
#include "search/images.hpp"

namespace graintouch::cuda {
namespace {

constexpr std::size_t sample_size = 512;
constexpr std::size_t usual_rows_per_grain = 4;

/// Pinned memory that kernels write to.
struct Mailbox {
  Status status;
  Vec3 centers[sample_size];
  double radii[sample_size];
};

/// The GPU that holds the grains.
int device_of(const Grains& grains) {
  int device = -1;
  for (const Numbers& numbers : {grains.x, grains.y, grains.z, grains.radii}) {
    cudaPointerAttributes memory{};
    check(cudaPointerGetAttributes(&memory, numbers.first));
    if (memory.devicePointer == nullptr && memory.type != cudaMemoryTypeDevice) {
      throw Error("the grains are not in a GPU's memory");
    }
    if (const int before = std::exchange(device, memory.device); before >= 0 && before != device) {
      throw Error("the centres and the radii are on different GPUs");
    }
  }
  return device;
}

/// Copies `count` grains from `first` on, or so many from all over if `first` is negative.
void fetch(const Job& job, std::int64_t first, std::size_t count, Mailbox* mailbox) {
  launch(job.stream, count, [=] __device__(std::size_t row) {
    const std::size_t grain =
        first < 0 ? search::sampled_grain(row, count, job.grains.count) : first + row;
    mailbox->centers[row] = center_at(job.grains, grain);
    mailbox->radii[row] = number_at(job.grains.radii, grain);
  });
  check(cudaStreamSynchronize(job.stream));
}

std::uint32_t first_with_radius(const Job& job, double radius) {
  job.set_status({});
  launch(job.stream, job.grains.count, [=] __device__(std::size_t grain) {
    if (number_at(job.grains.radii, grain) == radius) {
      atomicMin(&job.status->first_invalid, std::uint32_t(grain));
    }
  });
  return job.read_status().first_invalid;
}

} // namespace

void Job::set_status(const Status& values) const {
  check(
      cudaMemcpyAsync(status, &(*status_copy = values), sizeof values, cudaMemcpyDefault, stream));
}

Status Job::read_status() const {
  check(cudaMemcpyAsync(status_copy, status, sizeof(Status), cudaMemcpyDefault, stream));
  check(cudaStreamSynchronize(stream));
  return *status_copy;
}

struct ContactFinder::State {
  TreeBuilder builder;
  Memory status;
  std::array<Memory, 2> scratch;
  Pinned pinned = make_pinned(sizeof(Mailbox));

  [[nodiscard]] Mailbox* mailbox() const { return static_cast<Mailbox*>(pinned.get()); }

  /// Calls `collect(job, search)`, where `search(output)` runs the search and gives its row count.
  /// It runs on a float tree if that serves, and otherwise on a double tree.
  template <class Collect>
  void run(const Grains& grains, const Box& box, double gap, Stream stream,
           const Collect& collect) {
    const Lattice lattice(box);
    search::check_size(grains.count);
    search::check_distance("gap", gap);
    if (grains.count == 0) {
      return;
    }
    const OnDevice current(device_of(grains));
    Job job{grains, {lattice, {}, gap}, stream, reserve<Status>(status, 1), &mailbox()->status};
    const std::size_t sampled = std::min(grains.count, sample_size);
    fetch(job, -1, sampled, mailbox());
    const std::span centers(mailbox()->centers, sampled);
    const std::span radii(mailbox()->radii, sampled);
    const search::Query sample(centers, radii, box, gap, 1);
    job.storage.precision = Precision::choose(sample);
    job.storage.precision.wrapping_pad = lattice.periodic() ? wrapping_pad : 0;
    double largest = 0;
    for (std::size_t row = 0; row < sampled; ++row) {
      centers[row] = sample.valid(row) ? centers[row] : lattice.box().origin;
      lattice.wrap(centers[row]);
      largest = radii[row] > largest ? radii[row] : largest;
    }
    const Curve curve = Curve::through(centers, grains.count);
    try {
      if (job.storage.precision.floats) {
        return run_on<float>(job, curve, largest, collect);
      }
    } catch (const search::TooCoarse&) { // NOLINT(bugprone-empty-catch)
    }
    run_on<double>(job, curve, largest, collect);
  }

  template <class Real, class Collect>
  void run_on(const Job& job, const Curve& curve, double largest_sampled, const Collect& collect) {
    const Lattice& lattice = job.storage.lattice;
    Status built{.largest_radius = std::bit_cast<unsigned long long>(largest_sampled)};
    const Tree<Real> tree = builder.build<Real>(job, curve, built);
    if (built.first_invalid != Status().first_invalid) {
      fetch(job, built.first_invalid, 1, mailbox());
      search::refuse_grain(built.first_invalid, mailbox()->centers[0], mailbox()->radii[0]);
    }
    const auto largest = std::bit_cast<double>(built.largest_radius);
    const double reach = 2 * largest + job.storage.gap;
    const double tried = search::count_images(lattice, reach);
    if (is_float<Real> && (built.too_coarse != 0 || tried > search::max_float_images)) {
      throw search::TooCoarse();
    }
    if (tried > search::max_images) {
      search::refuse_images(first_with_radius(job, largest), largest, job.storage.gap, tried);
    }
    const Images images{search::farthest_images(lattice, reach)};
    collect(job, [&](const Output& output) {
      job.set_status({});
      walk(job, tree, images, output);
      const Status done = job.read_status();
      if (done.too_coarse != 0) {
        throw search::TooCoarse();
      }
      return done.rows;
    });
  }
};

ContactFinder::ContactFinder() {
  require_device();
  state_ = std::make_unique<State>();
}

ContactFinder::ContactFinder(ContactFinder&&) noexcept = default;
ContactFinder& ContactFinder::operator=(ContactFinder&&) noexcept = default;
ContactFinder::~ContactFinder() = default;

std::uint64_t ContactFinder::count(const Grains& grains, const Box& box, double gap,
                                   Stream stream) {
  std::uint64_t rows = 0;
  state_->run(grains, box, gap, stream,
              [&](const Job& /*job*/, const auto& search) { rows = search(Output()); });
  return rows;
}

void ContactFinder::find_into(Contacts& result, const Grains& grains, const Box& box, double gap,
                              Outputs outputs, Stream stream) {
  const bool with_shifts =
      box.any_periodic() && (outputs.shifts || outputs.overlaps || outputs.sorted);
  const std::size_t row_bytes = sizeof(Pair) + (with_shifts ? sizeof(Shift) : 0);
  const auto room_for = [&](std::size_t rows, std::size_t limit) {
    Pair* const pairs = reserve<Pair>(result.pairs.memory, rows);
    rows = result.pairs.memory.bytes() / sizeof(Pair);
    return Output{pairs, with_shifts ? reserve<Shift>(result.shifts.memory, rows) : nullptr, rows,
                  limit};
  };
  const auto collect = [&](const Job& job, const auto& search) {
    Output output = room_for(usual_rows_per_grain * grains.count + 1024, 0);
    // A crowded result is counted only as far as the free memory could hold it.
    output.limit = output.capacity;
    std::uint64_t rows = search(output);
    if (rows > output.capacity) {
      result = {};
      std::size_t free = 0;
      std::size_t total = 0;
      check(cudaMemGetInfo(&free, &total));
      if ((rows = search(Output{.limit = free / row_bytes})) > free / row_bytes) {
        throw ResultTooLarge("the contacts need more than the " + format_bytes(double(free)) +
                             " that is free on the GPU. Check that the sizes and the gap are in "
                             "the unit of the centres");
      }
      search(room_for(rows + std::min(rows, free / row_bytes - rows) / 16, Output().limit));
    }
    result.pairs.count = rows;
    result.shifts.count = with_shifts ? rows : 0;
    if (outputs.sorted) {
      sort_rows(job, result, state_->scratch);
    }
    if (outputs.overlaps) {
      measure_overlaps(job, result);
    }
    if (outputs.shifts && !with_shifts) {
      check(cudaMemsetAsync(reserve<Shift>(result.shifts.memory, rows + 1), 0, rows * sizeof(Shift),
                            stream));
    }
    result.shifts.count = outputs.shifts ? rows : 0;
    check(cudaStreamSynchronize(stream));
  };
  result.pairs.count = result.shifts.count = result.overlaps.count = 0;
  try {
    state_->run(grains, box, gap, stream, collect);
  } catch (...) {
    result = {};
    throw;
  }
}

} // namespace graintouch::cuda
