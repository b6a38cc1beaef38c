embed_texts(stridescope_kernels kernelFile cl *.cu)
