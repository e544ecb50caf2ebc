#pragma once

// What became of my jobs: submitting job scripts, and asking about them. Needs only jobmeta::core.
#include "jobmeta/jobs/submit.hpp"
