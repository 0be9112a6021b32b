# weft_library(NAME FOLDER [PROTO file [IMPORTS library]] [PUBLIC libraries...] [PRIVATE libraries...])
#
# Builds every source of FOLDER as weft::NAME. Its headers are reachable, as "weft/NAME/x.hpp", only by
# the targets that link it, so a dependency against the architecture does not compile.
function(weft_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "PROTO;IMPORTS" "PUBLIC;PRIVATE")
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(weft_${name} STATIC ${sources})
  add_library(weft::${name} ALIAS weft_${name})

  set(headers ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${headers}/weft)
  file(CREATE_LINK ${folder} ${headers}/weft/${name} SYMBOLIC)
  target_include_directories(weft_${name} PUBLIC $<BUILD_INTERFACE:${headers}>)
  target_link_libraries(weft_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(arg_PROTO)
    weft_messages(weft_${name}_messages ${folder}/${arg_PROTO} "${arg_IMPORTS}")
    target_link_libraries(weft_${name} PUBLIC weft_${name}_messages)
  endif()
endfunction()

# Generated code is a target of its own, so that our warnings and linters pass over it.
function(weft_messages target proto imports)
  cmake_path(GET proto STEM stem)
  cmake_path(GET proto PARENT_PATH folder)
  set(out ${PROJECT_BINARY_DIR}/generated/${stem})
  file(MAKE_DIRECTORY ${out})
  if(imports)
    set(imported weft_${imports}_messages)
    get_target_property(imported_folder ${imported} PROTO_FOLDER)
    set(import_flag --proto_path=${imported_folder})
  endif()
  add_custom_command(
    OUTPUT ${out}/${stem}.pb.cc ${out}/${stem}.pb.h
    COMMAND protobuf::protoc --proto_path=${folder} ${import_flag} --cpp_out=${out} ${proto}
    DEPENDS ${proto} VERBATIM)
  add_library(${target} STATIC ${out}/${stem}.pb.cc)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF PROTO_FOLDER ${folder})
  target_compile_options(${target} PRIVATE -w)
  target_include_directories(${target} SYSTEM PUBLIC ${out})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf-lite ${imported})
endfunction()

# For find_package(weft).
function(weft_export)
  foreach(name ${ARGN})
    set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS weft_${name} EXPORT weftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endforeach()
endfunction()

function(weft_install_headers)
  foreach(header ${ARGN})
    cmake_path(GET header PARENT_PATH folder)
    install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/weft/${folder})
  endforeach()
endfunction()
