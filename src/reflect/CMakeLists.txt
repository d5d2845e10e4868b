dxkiln_library(reflect PRECOMPILED base USES dxil support)
