//! `main` prints an error by its `Debug`, so that must be fit for a person to read.

/// Makes a type's `Debug` the same as its `Display`, with any hints.
#[macro_export]
macro_rules! debug_as_display {
    ($type:ty) => {
        impl std::fmt::Debug for $type {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(formatter, "{self:#}")
            }
        }
    };
}
