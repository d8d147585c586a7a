//! The library's one error type.

/// A call that was refused. Nothing was recorded, and the history is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{input}: needed {needed}, got {got}")]
#[non_exhaustive]
pub struct Error {
    /// The field or argument at fault, as the API names it.
    pub input: &'static str,
    /// What would have been accepted.
    pub needed: String,
    /// What came.
    pub got: String,
}

impl Error {
    /// For a [`backend`](crate::backend) that has refusals of its own.
    pub fn new(input: &'static str, needed: impl ToString, got: impl ToString) -> Self {
        Self {
            input,
            needed: needed.to_string(),
            got: got.to_string(),
        }
    }
}

/// The value among `all` that has this name, in any case.
pub(crate) fn parse_name<T: Copy>(
    input: &'static str,
    all: &[T],
    name_of: fn(T) -> &'static str,
    name: &str,
) -> Result<T, Error> {
    let mut values = all.iter().copied();
    let found = values.find(|&value| name_of(value).eq_ignore_ascii_case(name));
    found.ok_or_else(|| {
        let names: Vec<_> = all.iter().copied().map(name_of).collect();
        Error::new(
            input,
            format!("one of {}", names.join(", ")),
            format!("{name:?}"),
        )
    })
}

/// Returns an [`Error`] unless the condition holds. Messages are only built on failure.
macro_rules! require {
    ($condition:expr, $input:expr, $needed:literal, $got:literal) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::new($input, format!($needed), format!($got)));
        }
    };
}
pub(crate) use require;
