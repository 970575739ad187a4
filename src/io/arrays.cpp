#include "io/arrays.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>

#include "core/parallel.hpp"
#include "io/problem.hpp"

namespace graintouch::io {
namespace {

template <class Bits> Bits load_bits(const char* bytes, bool big_endian) {
  std::array<char, sizeof(Bits)> ordered{};
  std::memcpy(ordered.data(), bytes, sizeof(Bits));
  if (big_endian != (std::endian::native == std::endian::big)) {
    std::ranges::reverse(ordered);
  }
  return std::bit_cast<Bits>(ordered);
}

template <class Signed> double load_whole(const char* bytes, const StoredNumbers& numbers) {
  const auto value = load_bits<Signed>(bytes, numbers.big_endian);
  return numbers.type.kind == 'u' ? double(std::make_unsigned_t<Signed>(value)) : double(value);
}

/// Turns text into doubles, so that it can go the way of binary numbers.
StoredNumbers parse_text(const NamedArray& array, std::string_view text, std::size_t count,
                         Digits* digits, Array<double>& values) {
  values.clear();
  for (auto word = take_word(text); !word.empty() && values.size() <= count;
       word = take_word(text)) {
    const auto number = to_number(word);
    if (!number) {
      refuse("the array '{}' holds '{}', which is not a number", excerpt(array.name),
             excerpt(word));
    }
    values.push_back(*number);
    if (digits != nullptr) {
      digits->include(word);
    }
  }
  return {{'f', sizeof(double)},
          {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double)},
          false,
          std::endian::native == std::endian::big};
}

void store(Field field, double value, std::size_t grain, Draft::Target target, Draft& draft) {
  const char* why = objection(field, value);
  if (field >= Field::id &&
      !(value == std::floor(value) && std::abs(value) < (field == Field::id ? 0x1p53 : 0x1p31))) {
    why = "an id or type must be a whole number, and not huge";
  }
  if (why != nullptr) {
    refuse("grain {} has {} for '{}', but {}", draft.rows_seen + grain, value,
           excerpt(draft.columns.names[draft.columns.column_of(field)]), why);
  }
  if (field == Field::id) {
    draft.frame.ids[grain] = static_cast<std::int64_t>(value);
  } else if (field == Field::type) {
    draft.frame.types[grain] = static_cast<std::int32_t>(value);
  } else if (target.first != nullptr) {
    target.first[grain * target.stride] = value;
  }
}

} // namespace

std::optional<NumberType> vtk_number_type(std::string_view name) {
  static const std::map<std::string, NumberType, std::less<>> types{
      {"float32", {'f', 4}},     {"float", {'f', 4}}, {"float64", {'f', 8}},
      {"double", {'f', 8}},      {"int8", {'i', 1}},  {"char", {'i', 1}},
      {"signed_char", {'i', 1}}, {"int16", {'i', 2}}, {"short", {'i', 2}},
      {"int32", {'i', 4}},       {"int", {'i', 4}},   {"vtkidtype", {'i', 4}},
      {"int64", {'i', 8}},       {"long", {'i', 8}}};
  std::string plain = lowercase(name);
  plain.erase(0, plain.starts_with("vtktype") ? 7 : 0);
  const bool is_unsigned = plain.starts_with('u');
  plain.erase(0, plain.starts_with("unsigned_") ? 9 : is_unsigned ? 1 : 0);
  const auto found = types.find(plain);
  if (found == types.end()) {
    return std::nullopt;
  }
  return NumberType{is_unsigned ? 'u' : found->second.kind, found->second.bytes};
}

double number_at(const StoredNumbers& numbers, std::size_t at) {
  const char* const bytes = numbers.data.data() + at * numbers.type.bytes;
  if (numbers.type.kind == 'f') {
    return numbers.type.bytes == 4 ? load_bits<float>(bytes, numbers.big_endian)
                                   : load_bits<double>(bytes, numbers.big_endian);
  }
  switch (numbers.type.bytes) {
  case 1: return load_whole<std::int8_t>(bytes, numbers);
  case 2: return load_whole<std::int16_t>(bytes, numbers);
  case 4: return load_whole<std::int32_t>(bytes, numbers);
  default: return load_whole<std::int64_t>(bytes, numbers);
  }
}

void choose_vtk_columns(std::vector<NamedArray>& arrays, Draft& draft) {
  std::erase_if(arrays, [](const NamedArray& array) {
    return is_one_of(lowercase(array.name), {"x", "y", "z"});
  });
  std::vector<std::string> names{"x", "y", "z"};
  for (const NamedArray& array : std::span(arrays).subspan(1)) {
    add_array_names(array.name, array.components, names);
  }
  if (!draft.columns.names.empty() && names != draft.columns.names) {
    refuse("the pieces of the file hold different arrays");
  }
  draft.columns = choose_columns(std::move(names), draft.options.columns);
}

void add_grains_from(const std::vector<NamedArray>& arrays, std::size_t count, Draft& draft) {
  const std::size_t first_grain = draft.frame.size();
  std::span<const Field> later_fields = draft.columns.fields;
  Array<double> parsed;
  for (const NamedArray& array : arrays) {
    const auto fields = later_fields.first(array.components);
    later_fields = later_fields.subspan(array.components);
    if (count == 0 ||
        std::ranges::all_of(fields, [](Field field) { return field == Field::none; })) {
      continue;
    }
    StoredNumbers numbers = array.fetch();
    for (const Field field : fields) {
      if (field <= Field::size && numbers.type.kind == 'f' && numbers.type.bytes == 4) {
        draft.epsilons[index(field)] = 0x1p-23;
      }
    }
    const std::size_t total = count * array.components;
    if (numbers.text) {
      const bool measured = draft.options.slack && std::ranges::min(fields) <= Field::size;
      numbers = parse_text(array, numbers.data, total, measured ? &draft.digits : nullptr, parsed);
    }
    if (numbers.data.size() != total * numbers.type.bytes) {
      refuse("the array '{}' holds {} numbers than the {} that {} grains need. The file is cut "
             "short or damaged",
             excerpt(array.name),
             numbers.data.size() < total * numbers.type.bytes ? "fewer" : "more", total, count);
    }
    draft.resize(first_grain + count);
    parallel_ranges(
        draft.options.threads, count, 1U << 12, [&](std::size_t begin, std::size_t end) {
          for (std::size_t component = 0; component < fields.size(); ++component) {
            const Draft::Target target = draft.target(fields[component]);
            for (std::size_t row = begin; fields[component] != Field::none && row < end; ++row) {
              const std::size_t at =
                  array.by_component ? component * count + row : row * fields.size() + component;
              store(fields[component], number_at(numbers, at), first_grain + row, target, draft);
            }
          }
        });
  }
}

} // namespace graintouch::io
