//! Values whose bounds are in their types, which yield both the check and the schema.

mod currency;
mod list;
mod number;
mod stored;
mod text;
mod time;

pub use currency::Currency;
pub use list::{List, distinct, fill_ids};
pub use number::{Number, Whole};
pub use stored::Stored;
pub use text::{
    FromText, Text, Trimmed, WebUrl, capitalized, cut, fold, length, marked_cut, text_visitor, unless_blank,
};
pub use time::{ClockTime, DAY, Day, DayArgument, HOUR, Instant, MINUTE, Millis, Zone, iso};

/// Gives a type a schema that is written in place, never as a `$ref`.
#[macro_export]
macro_rules! inline_schema {
    ([$($generics:tt)*] $type:ty, |$generator:pat_param| $schema:tt) => {
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

/// Makes a `FromText` type readable from JSON, with the given schema.
#[macro_export]
macro_rules! text_value {
    ([$($generics:tt)*] $type:ty, $schema:tt) => {
        impl<'de, $($generics)*> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                deserializer.deserialize_str($crate::kernel::values::text_visitor())
            }
        }

        $crate::inline_schema!([$($generics)*] $type, |_| $schema);
    };
    ($type:ty, $schema:tt) => {
        $crate::text_value!([] $type, $schema);
    };
}

/// An enum with one spelling of each value, for JSON, schemas and SQL alike.
#[macro_export]
macro_rules! named_enum {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident { $($(#[$mark:meta])* $variant:ident = $text:literal),+ $(,)? }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$attribute])*
        #[schemars(inline)]
        $visibility enum $name {
            $($(#[$mark])* #[serde(rename = $text)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text),+
                }
            }
        }
    };
}
