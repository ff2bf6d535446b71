//! The scopes that a client can ask for.

use std::fmt;

use crate::kernel::prelude::*;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Scopes(Vec<String>);

impl Scopes {
    pub const OFFLINE: &str = "offline_access";
    pub const SUPPORTED: [&str; 5] = [
        Scope::PlanRead.as_str(),
        Scope::PlanWrite.as_str(),
        Scope::BooksRead.as_str(),
        Scope::BooksWrite.as_str(),
        Self::OFFLINE,
    ];

    /// The supported ones among the names, in the usual order. Changing brings reading with it, since a change
    /// answers with its record.
    pub fn among<'a>(names: impl IntoIterator<Item = &'a str>) -> Self {
        let mut names: Vec<_> = names.into_iter().collect();
        for (write, read) in [(Scope::PlanWrite, Scope::PlanRead), (Scope::BooksWrite, Scope::BooksRead)] {
            names.extend(names.contains(&write.as_str()).then_some(read.as_str()));
        }
        Self(Self::SUPPORTED.into_iter().filter(|known| names.contains(known)).map(Into::into).collect())
    }

    /// `None` if the text names any that is not supported.
    pub fn parse(text: &str) -> Option<Self> {
        let names = text.split_whitespace();
        names.clone().all(|name| Self::SUPPORTED.contains(&name)).then(|| Self::among(names))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|known| known == name)
    }

    pub fn keeping(&self, keep: impl Fn(&str) -> bool) -> Self {
        Self::among(self.names().filter(|name| keep(name)))
    }

    /// What they let a caller do. Staying connected is not among it.
    pub fn powers(&self) -> Vec<Scope> {
        Scope::ALL.iter().copied().filter(|scope| self.has(scope.as_str())).collect()
    }
}

impl fmt::Display for Scopes {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.join(" "))
    }
}
