#pragma once

#include "graintouch/contacts.hpp"
#include "graintouch/read.hpp"
#include "graintouch/write.hpp"
