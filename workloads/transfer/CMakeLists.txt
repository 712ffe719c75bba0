# No portable body: each backend's own copy call does the work.
