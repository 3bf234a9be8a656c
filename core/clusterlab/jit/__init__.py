"""The compiler's plumbing: the `@kernel` decorator, vector lanes, and their lowering to LLVM."""
