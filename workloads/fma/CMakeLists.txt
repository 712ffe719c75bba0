bench4xpu_plain_kernel(fma fp32,fp64,int32,int64)
