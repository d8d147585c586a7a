cmake_minimum_required(VERSION 3.16)
project(installed CXX)
find_package(Subtexel ${WANTED_VERSION} REQUIRED)

# As C++, which most engines are.
set_source_files_properties(version.c PROPERTIES LANGUAGE CXX)
add_compile_options(-Wall -Wextra -Werror -pedantic)
add_executable(with_shared version.c)
target_link_libraries(with_shared Subtexel::Subtexel)
add_executable(with_static version.c)
target_link_libraries(with_static Subtexel::Static)
