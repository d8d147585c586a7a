//! Saving the frames of a running program as a sequence.
