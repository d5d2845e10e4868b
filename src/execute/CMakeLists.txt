# The archive, so that a static program can link it.
find_library(DXKILN_PNG libpng.a REQUIRED)

dxkiln_library(execute PRECOMPILED base USES support dxil LINKS ${DXKILN_PNG} ${DXKILN_ZLIB})
