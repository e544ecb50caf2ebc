#pragma once

// Reading, checking and porting the job scripts that people already have.
#include "jobmeta/script/import/check.hpp"
#include "jobmeta/script/import/import.hpp"
#include "jobmeta/script/import/port.hpp"
