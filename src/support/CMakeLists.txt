dxkiln_library(support PRECOMPILED base LINKS LLVMSupport)
