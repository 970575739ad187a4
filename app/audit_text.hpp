#pragma once

#include "summary.hpp"

namespace graintouch::app {

/// Puts an audit into words.
void describe_audit(const AuditOptions& options, const Audit& audit, Summary& summary);
void describe_damage(const Damage& damage, Summary& summary);

} // namespace graintouch::app
