dxkiln_library(driver PRECOMPILED ir USES support dxil ir hlsl passes validate reflect execute LINKS LLVMCore)
set_source_files_properties(help.cpp PROPERTIES COMPILE_DEFINITIONS DXKILN_VERSION="${PROJECT_VERSION}")
