#pragma once

#include "graintouch/analysis.hpp"
#include "graintouch/audit.hpp"
#include "graintouch/contacts.hpp"
#include "graintouch/cuda.hpp"
#include "graintouch/events.hpp"
#include "graintouch/pack.hpp"
#include "graintouch/read.hpp"
#include "graintouch/report.hpp"
#include "graintouch/run.hpp"
#include "graintouch/simulation.hpp"
#include "graintouch/survey.hpp"
#include "graintouch/write.hpp"
