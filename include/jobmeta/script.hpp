#pragma once

// How do I ask this machine for resources: job scripts and their submission. Needs only jobmeta::core.
#include "jobmeta/jobs.hpp"
#include "jobmeta/script/computer.hpp"
#include "jobmeta/script/dialects/overruling.hpp"
#include "jobmeta/script/formula/operators.hpp"
#include "jobmeta/script/load_template.hpp"
#include "jobmeta/script/machine_file/io.hpp"
#include "jobmeta/script/resources/resource.hpp"
