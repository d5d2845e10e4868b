dxkiln_library(validate PRECOMPILED base USES support dxil)
