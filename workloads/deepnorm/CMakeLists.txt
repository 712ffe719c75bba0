bench4xpu_plain_kernel(deepnorm fp32,fp16,bf16)
