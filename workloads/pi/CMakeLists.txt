bench4xpu_plain_kernel(pi cong,shr3,mwc,kiss int32,int64,fp32,fp64)
