# Manual pages, completion, examples and the plugins' source, and the Debian packages that cpack makes.
set(manual ${PROJECT_BINARY_DIR}/man/weft.1)
add_custom_command(
  OUTPUT ${manual}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/man
  COMMAND ${PROJECT_SOURCE_DIR}/docs/man/fill-in $<TARGET_FILE:weft> ${PROJECT_SOURCE_DIR}/docs/man/weft.1.in ${manual}
  DEPENDS weft docs/man/fill-in docs/man/weft.1.in
  VERBATIM)
add_custom_target(manual ALL DEPENDS ${manual})
add_dependencies(products manual)

install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT program)
install(FILES docs/man/weft.conf.5 DESTINATION ${CMAKE_INSTALL_MANDIR}/man5 COMPONENT program)
install(FILES contrib/completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME weft
        COMPONENT program)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(FILES CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR} COMPONENT program PATTERN man EXCLUDE)
install(FILES contrib/examples/scaling/pi.c DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/scaling COMPONENT program)
install(DIRECTORY contrib/examples/platforms DESTINATION ${CMAKE_INSTALL_DATADIR}/weft COMPONENT program)
foreach(example docking fallback solver)
  install(DIRECTORY contrib/examples/${example} DESTINATION ${CMAKE_INSTALL_DATADIR}/weft COMPONENT program
          FILES_MATCHING REGEX "(flow.yaml|box.txt|\\.awk|\\.csv)$" PATTERN weft-runs EXCLUDE PATTERN poses EXCLUDE)
endforeach()
set(mosaic contrib/examples/mosaic)
install(FILES ${mosaic}/README.md ${mosaic}/flow.yaml ${mosaic}/region.hdr ${mosaic}/sky.awk
        DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/mosaic COMPONENT program)
file(GLOB mosaic_scripts ${mosaic}/*.sh)
install(PROGRAMS ${mosaic_scripts} DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/mosaic COMPONENT program)
set(variants contrib/examples/variants)
install(FILES ${variants}/README.md ${variants}/flow.yaml ${variants}/samples.csv
        DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/variants COMPONENT program)
install(PROGRAMS ${variants}/serial.sh ${variants}/summarize.sh
        DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/variants COMPONENT program)

# A site builds the plugins from these, against its own Slurm.
install(DIRECTORY slurm_plugin DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/plugin-source COMPONENT program)
install(DIRECTORY slurm/syntax DESTINATION ${CMAKE_INSTALL_DATADIR}/weft/plugin-source/slurm COMPONENT program)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The weft project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Plans and runs workflows on Slurm clusters")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_COMPONENTS_ALL program)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME weft)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The weft program, for login and compute nodes.")

if(SLURM_INCLUDE_DIR)
  set(WEFT_SLURM_PACKAGE slurm-wlm-basic-plugins CACHE STRING "The Debian package whose version the plugins need")
  set(WEFT_SLURM_PLUGIN_DIR lib/${CMAKE_LIBRARY_ARCHITECTURE}/slurm-wlm CACHE STRING "Slurm's PluginDir, under /usr")
  file(STRINGS ${SLURM_INCLUDE_DIR}/slurm/slurm_version.h number REGEX "define SLURM_VERSION_NUMBER")
  string(REGEX MATCH "0x[0-9a-fA-F]+" number "${number}")
  math(EXPR major "${number} >> 16")
  math(EXPR minor "(${number} >> 8) & 255")
  math(EXPR patch "${number} & 255")
  math(EXPR next_patch "${patch} + 1")
  string(REGEX REPLACE "^(.)$" "0\\1" minor ${minor})

  # Only the package puts a file in Slurm's own folder.
  install(FILES $<TARGET_FILE:job_submit_weft> DESTINATION ${WEFT_SLURM_PLUGIN_DIR} COMPONENT in_slurm EXCLUDE_FROM_ALL)
  list(APPEND CPACK_COMPONENTS_ALL plugins in_slurm)
  set(CPACK_COMPONENT_PLUGINS_GROUP slurm)
  set(CPACK_COMPONENT_IN_SLURM_GROUP slurm)
  set(CPACK_DEBIAN_SLURM_PACKAGE_NAME weft-slurm-${major}.${minor}.${patch})
  set(CPACK_DEBIAN_SLURM_DESCRIPTION "The plugins that give sbatch --dag, for Slurm ${major}.${minor}.${patch}.")
  # slurmctld will not start with a job_submit plugin of another patch level.
  set(CPACK_DEBIAN_SLURM_PACKAGE_DEPENDS
      "weft (= ${PROJECT_VERSION}), ${WEFT_SLURM_PACKAGE} (>= ${major}.${minor}.${patch}), ${WEFT_SLURM_PACKAGE} (<< ${major}.${minor}.${next_patch})")
  foreach(relation PROVIDES CONFLICTS REPLACES)
    set(CPACK_DEBIAN_SLURM_PACKAGE_${relation} weft-slurm)
  endforeach()
endif()
include(CPack)
