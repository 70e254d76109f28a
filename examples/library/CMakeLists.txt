# A project of its own that uses inlay: an installed one, or with -DINLAY_REPOSITORY=URL one that it fetches.
cmake_minimum_required(VERSION 3.18)
project(inlay_examples LANGUAGES C)

if(INLAY_REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(inlay GIT_REPOSITORY ${INLAY_REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(inlay)
else()
  find_package(inlay 0.1 REQUIRED)
endif()

add_executable(pack_rects pack_rects.c)
target_link_libraries(pack_rects PRIVATE inlay::inlay)

add_executable(pack_images pack_images.c)
target_link_libraries(pack_images PRIVATE inlay::static)

find_package(Threads REQUIRED)
add_executable(pack_in_engine pack_in_engine.c)
target_link_libraries(pack_in_engine PRIVATE inlay::inlay Threads::Threads)
