#include "io/frame_file.hpp"

#include <algorithm>

#include "io/formats.hpp"

namespace graintouch::io {

struct FrameFile::Format {
  std::string_view name;
  bool (*matches)(std::string_view head);
  void (*read)(Input&, Draft*);
  bool many_frames = false;
};

namespace {

constexpr std::size_t head_bytes = std::size_t{1} << 16;

constexpr std::array<FrameFile::Format, 3> whole_file_formats{{
    {"NumPy array", is_npy, read_npy},
    {"VTK legacy", is_vtk_legacy, read_vtk_legacy},
    {"VTK XML", is_vtk_xml, read_vtk_xml},
}};

constexpr std::array<FrameFile::Format, 6> line_formats{{
    {"LAMMPS dump", is_lammps_dump, read_lammps_dump, true},
    {"extended XYZ", is_xyz, read_xyz, true},
    {"LAMMPS data", is_lammps_data, read_lammps_data},
    {"MercuryDPM data", is_mercury, read_mercury, true},
    {"Yade text", is_yade, read_yade},
    {"table", [](std::string_view /*head*/) { return true; }, read_table},
}};

} // namespace

FrameFile::FrameFile(const std::filesystem::path& file) : name_(name_of_input(file)) {
  located(name_, input_, [&] {
    input_.emplace(file);
    detect();
  });
}

FrameFile::FrameFile(std::string_view contents, const std::string& name)
    : name_(name), input_(Input::Contents{contents}) {
  located(name_, input_, [&] { detect(); });
}

void FrameFile::detect() {
  const auto head = [&] { return input_->peek(head_bytes).substr(0, head_bytes); };
  const auto matches = [&](const Format& format) { return format.matches(head()); };
  format_ = std::ranges::find_if(whole_file_formats, matches);
  if (format_ != whole_file_formats.end()) {
    return;
  }
  input_->read_as_text();
  format_ = std::ranges::find_if(line_formats, matches);
}

bool FrameFile::has_frame() {
  return !started_ || (format_->many_frames &&
                       located(name_, input_, [&] { return !input_->peek_filled_line().empty(); }));
}

void FrameFile::read(Frame& frame, const ReadOptions& options) {
  started_ = true;
  located(name_, input_, [&] {
    Draft draft(frame, options);
    frame.source.file = name_;
    frame.source.format = format_->name;
    format_->read(*input_, &draft);
    draft.finish();
  });
}

void FrameFile::pass() {
  started_ = true;
  if (format_->many_frames) {
    located(name_, input_, [&] { format_->read(*input_, nullptr); });
  }
}

std::size_t FrameFile::read_last(Frame& frame, const ReadOptions& options) {
  std::size_t frames = 0;
  std::optional<Input::Mark> last;
  for (; has_frame(); ++frames) {
    if (frames > 0 && input_->can_return()) {
      last = input_->mark();
      pass();
    } else {
      read(frame, options);
    }
  }
  if (last) {
    input_->return_to(*last);
    read(frame, options);
  }
  return frames;
}

} // namespace graintouch::io
