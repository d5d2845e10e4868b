# The archives, so that a static program can link them.
set(ZLIB_USE_STATIC_LIBS ON)
find_package(ZLIB REQUIRED)
find_library(PNG_ARCHIVE NAMES libpng.a png REQUIRED)

dxkiln_library(execute PRECOMPILED base USES support dxil LINKS ${PNG_ARCHIVE} ${ZLIB_LIBRARIES})
