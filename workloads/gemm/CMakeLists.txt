bench4xpu_plain_kernel(gemm fp64,fp32,fp16,bf16,int8)
