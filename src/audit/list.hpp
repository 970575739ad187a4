#pragma once

#include "audit/damage.hpp"

namespace graintouch::audits {

/// Compares another code's list with the network's contacts, and adds what differs to `faults`.
ListVerdict compare_list(const Cloud& cloud, const Network& network, const AuditOptions& options,
                         std::vector<Fault>& faults);

} // namespace graintouch::audits
