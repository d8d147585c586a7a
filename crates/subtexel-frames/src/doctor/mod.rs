//! Finding the mistakes of an integration in a sequence that it captured.
