#!/usr/bin/env bash
# examples_test.sh PROGRAM_FOLDER
# shellcheck source=tests/embedding/expect.sh
source "$(dirname "${BASH_SOURCE[0]}")/expect.sh"

# The wall is at 5 m, and the capsules' radius is 0.42.
expect "the C example" "$("$1/embed_c_example")" "$(printf 'stopped at x = %s, z = 4.58\n' -1.00 0.00 1.00)"
expect "equal hashes on the example's own threads" "$("$1/own_threads_example" | uniq -c | awk '{ print $1 }')" 3
expect "one hash from C++ and C" "$("$1/scenario_c")" "$("$1/scenario_cpp")"
