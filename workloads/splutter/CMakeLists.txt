bench4xpu_plain_kernel(splutter shared,dense,sparse)
