//! The tasks of a plan, laid on the cores.
