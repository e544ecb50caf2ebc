#pragma once

// What became of my jobs: submitting job scripts, and asking about them. Needs only jobmeta::core.
#include "jobmeta/jobs/cancel.hpp"
#include "jobmeta/jobs/client.hpp"
#include "jobmeta/jobs/inspect.hpp"
#include "jobmeta/jobs/submit.hpp"
#include "jobmeta/jobs/summary.hpp"
#include "jobmeta/jobs/wait.hpp"
