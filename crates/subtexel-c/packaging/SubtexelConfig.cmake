# Defines Subtexel::Subtexel, the shared library, and Subtexel::Static.

include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Vulkan)

if(NOT TARGET Subtexel::Subtexel)
  get_filename_component(_subtexel_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(Subtexel::Subtexel SHARED IMPORTED)
  add_library(Subtexel::Static STATIC IMPORTED)
  set_target_properties(Subtexel::Subtexel Subtexel::Static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_subtexel_prefix}/include;${Vulkan_INCLUDE_DIRS}")
  set_target_properties(Subtexel::Subtexel PROPERTIES
    IMPORTED_LOCATION "${_subtexel_prefix}/lib/${CMAKE_SHARED_LIBRARY_PREFIX}subtexel_c${CMAKE_SHARED_LIBRARY_SUFFIX}"
    IMPORTED_IMPLIB "${_subtexel_prefix}/lib/subtexel_c.dll.lib"
    IMPORTED_NO_SONAME TRUE)
  set_target_properties(Subtexel::Static PROPERTIES
    IMPORTED_LOCATION "${_subtexel_prefix}/lib/${CMAKE_STATIC_LIBRARY_PREFIX}subtexel_c${CMAKE_STATIC_LIBRARY_SUFFIX}"
    INTERFACE_LINK_LIBRARIES
      "Threads::Threads;${CMAKE_DL_LIBS};$<IF:$<PLATFORM_ID:Windows>,ntdll$<SEMICOLON>userenv$<SEMICOLON>ws2_32,m>")
  unset(_subtexel_prefix)
endif()
