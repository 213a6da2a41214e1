//! A plan step by step, folded from its trace.
