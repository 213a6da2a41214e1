//! Pane 3: one step of a plan, as a picture.
