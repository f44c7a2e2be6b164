//! LLVM machine IR.
