add_executable(nvidia-source tools/nvidia_source.c)
target_link_libraries(nvidia-source PRIVATE pt_base pt_kernels pt_runtime pt_table)
