//! Copies between a type on disk and the working type that it stands for, field by field.

use std::collections::BTreeMap;

pub(in crate::run::store) trait Stored {
    type Working;

    fn store(working: Self::Working) -> Self;
    fn load(self) -> Self::Working;
}

/// Defines a type on disk, and its copying. It stops compiling when the working type changes.
macro_rules! stored {
    ($(#[$about:meta])* struct $name:ident for $working:ty {
        $($(#[$key:meta])* $field:ident: $kind:ty,)*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        $(#[$about])*
        pub(in crate::run::store) struct $name { $($(#[$key])* $field: $kind,)* }

        impl Stored for $name {
            type Working = $working;

            fn store(working: $working) -> Self {
                Self { $($field: Stored::store(working.$field),)* }
            }

            fn load(self) -> $working {
                Self::Working { $($field: self.$field.load(),)* }
            }
        }
    };
    ($(#[$about:meta])* enum $name:ident for $working:ty {
        $($variant:ident $(($inner:ident: $only:ty))? $({ $($(#[$key:meta])* $field:ident: $kind:ty,)* })?,)*
    }) => {
        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "kebab-case")]
        $(#[$about])*
        pub(in crate::run::store) enum $name { $($variant $(($only))? $({ $($(#[$key])* $field: $kind,)* })?,)* }

        impl Stored for $name {
            type Working = $working;

            fn store(working: $working) -> Self {
                match working {$(
                    Self::Working::$variant $(($inner))? $({ $($field),* })? =>
                        Self::$variant $((Stored::store($inner)))? $({ $($field: Stored::store($field)),* })?,
                )*}
            }

            fn load(self) -> $working {
                match self {$(
                    Self::$variant $(($inner))? $({ $($field),* })? =>
                        Self::Working::$variant $(($inner.load()))? $({ $($field: $field.load()),* })?,
                )*}
            }
        }
    };
}

/// Types that are stored as they are.
macro_rules! plain {
    ($($kind:ty),*) => {$(
        impl Stored for $kind {
            type Working = Self;

            fn store(working: Self) -> Self { working }
            fn load(self) -> Self { self }
        }
    )*};
}

/// Containers, each with the way to map its items.
macro_rules! container {
    ($([$($generics:tt)*] $stored:ty, $working:ty, |$all:ident, $each:ident| $map:expr;)*) => {$(
        impl<T: Stored, $($generics)*> Stored for $stored {
            type Working = $working;

            fn store($all: $working) -> Self { let $each = T::store; $map }
            fn load(self) -> $working { let ($all, $each) = (self, T::load); $map }
        }
    )*};
}

pub(super) use {plain, stored};

plain!(
    bool,
    u32,
    u64,
    i64,
    usize,
    f32,
    f64,
    String,
    serde_json::Value
);
container! {
    [] Option<T>, Option<T::Working>, |all, each| all.map(each);
    [] Vec<T>, Vec<T::Working>, |all, each| all.into_iter().map(each).collect();
    [const N: usize] [T; N], [T::Working; N], |all, each| all.map(each);
    [K: Ord] BTreeMap<K, T>, BTreeMap<K, T::Working>,
        |all, each| all.into_iter().map(|(key, item)| (key, each(item))).collect();
}
