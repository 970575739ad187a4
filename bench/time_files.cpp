// Times reading one file and writing it to another, and prints the medians as JSON.
#include <algorithm>
#include <iostream>

#include <nlohmann/json.hpp>

#include "graintouch/graintouch.hpp"
#include "stopwatch.hpp"

int main(int argc, char** argv) try {
  if (argc != 3) {
    std::cerr << "usage: time_files INPUT OUTPUT\n";
    return 2;
  }
  graintouch::ReadOptions options;
  options.slack = false;
  std::vector<double> reads;
  std::vector<double> writes;
  for (int repeat = 0; repeat < 7; ++repeat) {
    graintouch::Frame frame;
    reads.push_back(milliseconds([&] { frame = graintouch::read(argv[1], options); }));
    std::filesystem::remove(argv[2]);
    writes.push_back(milliseconds([&] { graintouch::write(argv[2], frame); }));
  }
  std::cout << nlohmann::json{{"read_ms", median(reads)},
                              {"write_ms", median(writes)},
                              {"written_bytes", std::filesystem::file_size(argv[2])}}
            << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
