#include "dem/model_settings.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/vec3.hpp"
#include "io/problem.hpp"

namespace graintouch {
namespace dem {
namespace {

using io::not_negative;
using io::positive;
using io::Settings;

/// A contact names its coefficients with 16 bits.
constexpr std::size_t max_materials = 64;
constexpr std::size_t max_walls = 256;

bool is_cohesive(NormalLaw law) { return law == NormalLaw::dmt || law == NormalLaw::jkr; }

class ModelKeys {
public:
  explicit ModelKeys(Model& model) : model_(model), law_(model.contact.normal) {}

  void describe(Settings& top, const Settings::Describe& more_time) {
    top.table("contact", [&](Settings& table) { contact(table); });
    top.tables(
        "material", model_.materials, [&](Settings& table, Material& one) { material(table, one); },
        &Material::name);
    top.require(!model_.materials.empty() && model_.materials.size() <= max_materials, "material",
                fmt::format("needs 1 to {} tables, as in [material.glass]", max_materials));
    for (const MaterialPair& pair : model_.contact.pairs) {
      for (const std::string& name : pair.materials) {
        top.require(
            has_material(name), "contact",
            fmt::format("has a pair with '{}', which is not a material", io::excerpt(name)));
      }
    }
    top.table("gravity", [&](Settings& table) { table.key("acceleration", model_.gravity); });
    top.tables("wall", model_.walls, [&](Settings& table, Wall& one) { wall(table, one); });
    top.require(model_.walls.size() <= max_walls, "wall",
                fmt::format("has more than {} tables", max_walls));
    top.require(model_.walls.empty() || law_ != NormalLaw::none, "wall",
                "needs a contact law, but contact.normal is none");
    optional_table(top, "gas", model_.gas);
    optional_table(top, "attraction", model_.attraction);
    optional_table(top, "merging", model_.merging);
    optional_table(top, "breakup", model_.breakup);
    optional_table(top, "burning", model_.burning);
    top.require(!model_.merging || law_ != NormalLaw::none, "merging",
                "needs a contact law, but contact.normal is none");
    top.require(!model_.breakup || model_.gas, "breakup", "needs a [gas]");
    top.require(!is_cohesive(law_) || any_surface_energy_, "contact",
                "has a cohesive law, so it or a material needs a surface_energy");
    top.table("time", [&](Settings& table) {
      table.key("step", model_.time_step, positive);
      if (more_time) {
        more_time(table);
      }
    });
  }

private:
  [[nodiscard]] bool has_material(const std::string& name) const {
    return std::ranges::contains(model_.materials, name, &Material::name);
  }

  void surface(Settings& table, Surface& surface) {
    table.key("restitution", surface.restitution, {0, 1, "from 0 to 1"});
    table.key("friction", surface.friction, not_negative);
    table.key("tangential_damping", surface.tangential_damping, not_negative);
    table.key("rolling_friction", surface.rolling_friction, not_negative);
    table.key("rolling_stiffness", surface.rolling_stiffness, positive);
    table.key("rolling_damping", surface.rolling_damping, not_negative);
    table.key("twisting_friction", surface.twisting_friction, not_negative);
    const auto only_for = [&](const char* name, std::optional<double>& value,
                              const io::Range& range, bool applies, const char* laws) {
      table.require(!table.key(name, value, range) || *value == 0 || applies ||
                        law_ == NormalLaw::none,
                    name, fmt::format("has no effect unless contact.normal is {}", laws));
    };
    only_for("surface_energy", surface.surface_energy, not_negative, is_cohesive(law_),
             "jkr or dmt");
    only_for("stiffness", surface.stiffness, positive, law_ == NormalLaw::hooke, "hooke");
    only_for("tangential_stiffness", surface.tangential_stiffness, positive,
             law_ == NormalLaw::hooke, "hooke");
    any_surface_energy_ = any_surface_energy_ || surface.surface_energy;
  }

  void contact(Settings& table) {
    ContactModel& contact = model_.contact;
    table.choice("normal", contact.normal, {"none", "hooke", "hertz", "dmt", "jkr"});
    surface(table, contact.surface);
    table.key("clip_damping", contact.clip_damping);
    table.require(!contact.clip_damping || !is_cohesive(law_), "clip_damping",
                  "would cut off a cohesive law's tension");
    table.choice("neck_break", contact.neck_break, {"theory", "peak"});
    std::set<std::set<std::string>> seen;
    table.tables("pair", contact.pairs, [&](Settings& one, MaterialPair& pair) {
      one.needed("materials", pair.materials);
      one.require(pair.materials.size() == 2, "materials", "must be two names");
      one.require(seen.emplace(pair.materials.begin(), pair.materials.end()).second, "materials",
                  "are those of an earlier pair");
      surface(one, pair.surface);
    });
  }

  void material(Settings& table, Material& material) {
    table.needed("density", material.density, positive);
    table.key("youngs_modulus", material.youngs_modulus, positive);
    table.key("poisson_ratio", material.poisson_ratio, {-0.999, 0.5, "above -1 and at most 0.5"});
    table.key("types", material.types);
    table.key("fixed", material.fixed);
    surface(table, material.surface);
    const bool has_stiffness = law_ == NormalLaw::hooke &&
                               (model_.contact.surface.stiffness || material.surface.stiffness);
    table.require(material.youngs_modulus || law_ == NormalLaw::none || has_stiffness,
                  "youngs_modulus", "is missing");
    table.require(material.poisson_ratio || !material.youngs_modulus, "poisson_ratio",
                  "is missing");
    for (const std::string& type : material.types) {
      table.require(types_.insert(type).second, "types",
                    fmt::format("has {}, which is listed twice", io::excerpt(type)));
    }
  }

  void wall(Settings& table, Wall& wall) {
    table.choice("shape", wall.shape, {"plane", "cylinder"});
    const bool plane = wall.shape == Wall::Shape::plane;
    const char* const direction = plane ? "normal" : "axis";
    table.needed("point", wall.point);
    table.needed(direction, wall.direction);
    table.require(std::isnormal(dot(wall.direction, wall.direction)), direction,
                  "has no direction");
    if (!plane) {
      table.needed("radius", wall.radius, positive);
      table.key("outside", wall.outside);
      table.key("spin", wall.spin);
    }
    table.key("velocity", wall.velocity);
    table.key("material", wall.material);
    table.require(wall.material.empty() || has_material(wall.material), "material",
                  "names no [material] table");
    surface(table, wall.surface);
  }

  template <class Part>
  void optional_table(Settings& top, const char* name, std::optional<Part>& part) {
    if (top.is_reading() || part) {
      top.table(name, [&](Settings& table) { keys(table, part ? *part : part.emplace()); }, true);
    }
  }

  void materials(Settings& table, std::vector<std::string>& names) const {
    table.key("materials", names);
    for (const std::string& name : names) {
      const auto found = std::ranges::find(model_.materials, name, &Material::name);
      table.require(
          found != model_.materials.end() && !found->fixed, "materials",
          fmt::format("has '{}', which is fixed or is not a material", io::excerpt(name)));
    }
  }

  static void keys(Settings& table, Attraction& attraction) {
    table.choice("law", attraction.law, {"constant", "linear", "inverse_square"});
    table.needed("strength", attraction.strength, positive);
    table.key("softening", attraction.softening, not_negative);
    table.key("grain", attraction.grain);
    table.key("pinned", attraction.pinned);
  }

  void keys(Settings& table, Merging& merging) const {
    using Rule = Merging::Rule;
    const Settings::Words rules{"contact", "dwell", "overlap", "weber"};
    table.choice("rule", merging.rule, rules);
    for (const auto& [name, value, rule] :
         {std::tuple("dwell_time", &merging.dwell_time, Rule::dwell),
          {"overlap", &merging.overlap, Rule::overlap},
          {"weber", &merging.weber, Rule::weber},
          {"surface_tension", &merging.surface_tension, Rule::weber}}) {
      table.key(name, *value, not_negative);
      table.require((*value > 0) == (rule == merging.rule), name,
                    rule == merging.rule ? "must be given, and above 0"
                                         : "is only for the rule " + rules[int(rule)]);
    }
    materials(table, merging.materials);
  }

  void keys(Settings& table, Breakup& breakup) const {
    table.needed("surface_tension", breakup.surface_tension, positive);
    table.key("weber", breakup.weber, positive);
    table.key("fragments", breakup.fragments, {2, 1000, "from 2 to 1000"});
    table.key("min_diameter", breakup.min_diameter, positive);
    materials(table, breakup.materials);
  }

  void keys(Settings& table, Burning& burning) const {
    table.needed("flux", burning.flux, positive);
    table.key("exponent", burning.exponent, {-2, 1, "from -2 to 1"});
    table.key("reference_diameter", burning.reference_diameter, positive);
    table.require(burning.exponent == 0 || burning.reference_diameter, "reference_diameter",
                  "is needed with an exponent");
    table.key("oxide_share", burning.oxide_share, {0, 1, "from 0 to 1"});
    table.key("oxide_density", burning.oxide_density, positive);
    table.key("oxide_shell", burning.oxide_shell, not_negative);
    table.key("area_steps", burning.area_steps, positive);
    table.key("min_diameter", burning.min_diameter, positive);
    materials(table, burning.materials);
  }

  static void keys(Settings& table, Gas& gas) {
    table.needed("density", gas.density, not_negative);
    table.needed("viscosity", gas.viscosity, positive);
    table.key("velocity", gas.velocity);
    table.key("velocity_gradient", gas.velocity_gradient);
  }

  Model& model_;
  const NormalLaw& law_;
  std::set<std::string> types_;
  bool any_surface_energy_ = false;
};

} // namespace

void describe_model(Settings& top, Model& model, const Settings::Describe& more_time) {
  ModelKeys(model).describe(top, more_time);
}

std::string toml_of(Model model) {
  return Settings::write([&](Settings& top) { describe_model(top, model); });
}

Model checked(const Model& model) { return parse_model(toml_of(model)); }

} // namespace dem

Model parse_model(std::string_view toml) {
  Model model;
  io::Settings::read(toml, "", [&](io::Settings& top) { dem::describe_model(top, model); });
  return model;
}

} // namespace graintouch
