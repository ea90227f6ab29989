# With ANIMSTEP_UNITY, compiles each folder of a target as one file, since reading the standard headers is most of a
# build. It asks that file-local names differ within a folder.
function(animstep_unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${ANIMSTEP_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "animstep/(lint)/" OR source MATCHES "([a-z_]+)/[a-z_]+\\.cpp$")
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${CMAKE_MATCH_1})
    endif()
  endforeach()
endfunction()
