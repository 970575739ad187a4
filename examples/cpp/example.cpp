#include <cstdio>
#include <vector>

#include <graintouch/graintouch.hpp>

namespace gt = graintouch;

/// A host code's own layout.
struct Particle {
  double position[3];
  double velocity[3];
  double radius;
};

int main() try {
  const std::vector<Particle> particles{
      {{0.5, 0, 0}, {}, 1}, {{2, 0, 0}, {}, 0.75}, {{9.25, 0, 0}, {}, 0.5}};
  constexpr std::ptrdiff_t stride = sizeof(Particle) / sizeof(double);
  const auto centers = gt::Centers::interleaved(particles[0].position, particles.size(), stride);
  const gt::Radii radii(&particles[0].radius, particles.size(), stride);
  const auto box = gt::Box::orthogonal({0, 0, 0}, {10, 10, 10}, {true, false, false});

  gt::ContactFinder finder;
  const gt::Contacts& found =
      finder.find(centers, radii, box, 0, {.shifts = true, .overlaps = true, .sorted = true});
  for (std::size_t k = 0; k < found.pairs.size(); ++k) {
    std::printf("%d touches %d, shift %d, overlap %.2f\n", found.pairs[k][0], found.pairs[k][1],
                found.shifts[k][0], found.overlaps[k]);
  }
  std::printf("exposed area %.4f\n", gt::analyze({centers, radii, box}).statistics.exposed_area);
} catch (const gt::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
