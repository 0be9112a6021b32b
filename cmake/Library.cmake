# weft_library(NAME [FOLDERS folders...] [PROTO file] [IMPORTS libraries...] [PUBLIC libraries...]
#              [PRIVATE libraries...])
#
# Builds every source in the folders, or in NAME if none is given, as weft::NAME. contrib/check-layers says which
# libraries it may use.
function(weft_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PROTO" "IMPORTS;FOLDERS;PUBLIC;PRIVATE")
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS ${name})
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(weft_${name} STATIC ${sources})
  add_library(weft::${name} ALIAS weft_${name})
  target_link_libraries(weft_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  if(arg_PROTO)
    weft_messages(weft_${name}_messages ${CMAKE_CURRENT_SOURCE_DIR}/${arg_PROTO})
    target_link_libraries(weft_${name} PUBLIC weft_${name}_messages)
  endif()
  foreach(imported ${arg_IMPORTS})
    target_link_libraries(weft_${name}_messages PUBLIC weft_${imported}_messages)
  endforeach()
endfunction()

# Generated code is a target of its own, so that our warnings and linters pass over it.
function(weft_messages target proto)
  cmake_path(RELATIVE_PATH proto BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE stem)
  cmake_path(REMOVE_EXTENSION stem)
  add_custom_command(
    OUTPUT ${WEFT_GENERATED}/${stem}.pb.cc ${WEFT_GENERATED}/${stem}.pb.h
    COMMAND protobuf::protoc --proto_path=${PROJECT_SOURCE_DIR} --cpp_out=${WEFT_GENERATED} ${proto}
    DEPENDS ${proto} VERBATIM)
  add_library(${target} STATIC ${WEFT_GENERATED}/${stem}.pb.cc)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(${target} PRIVATE -w)
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf-lite)
endfunction()

# weft_embed(HEADER NAMESPACE CONSTANT=file[,file...]...)
#
# Writes a header with the text of files as constants, so that the program is one file wherever it is put.
function(weft_embed header namespace)
  set(constants "")
  foreach(entry ${ARGN})
    string(REGEX REPLACE "[=,]" ";" files ${entry})
    list(POP_FRONT files constant)
    string(APPEND constants "inline constexpr const char* ${constant} = R\"embedded(")
    foreach(file ${files})
      file(READ ${file} text)
      string(APPEND constants "${text}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    endforeach()
    string(APPEND constants ")embedded\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${WEFT_GENERATED}/${header} @ONLY
       CONTENT "#pragma once\n\nnamespace @namespace@ {\n@constants@}\n")
endfunction()

# Installs libraries for find_package(weft). The `products` target builds all that is installed.
function(weft_export)
  foreach(name ${ARGN})
    set_target_properties(weft_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS weft_${name} EXPORT weftTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    add_dependencies(products weft_${name})
  endforeach()
endfunction()
