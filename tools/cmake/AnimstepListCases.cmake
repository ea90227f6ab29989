# Run by ctest for animstep_add_tests(), with program, suite, prefix and cache set.
execute_process(COMMAND "${program}" test "${suite}" --list --json --cache "${cache}" OUTPUT_VARIABLE listing
                ERROR_QUIET)
string(JSON count ERROR_VARIABLE unreadable LENGTH "${listing}" cases)
if(unreadable OR count EQUAL 0)
  # The whole suite stands in, and fails with the reason.
  add_test("${prefix}suite" "${program}" test "${suite}" --cache "${cache}")
  return()
endif()
math(EXPR last "${count} - 1")
foreach(index RANGE ${last})
  string(JSON name GET "${listing}" cases ${index} name)
  add_test("${prefix}${name}" "${program}" test "${suite}" "--case=${name}" --cache "${cache}")
endforeach()
