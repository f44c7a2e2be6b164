//! What is said about a function, a parameter or an instruction beside its operands.

use std::sync::Arc;

use super::{Operand, Type};

/// The operand of an attribute.
#[derive(Clone, Debug, PartialEq)]
pub enum Attribute {
    /// The value of a string attribute, or the words in the brackets of another, such as `4` or `argmem read`. It is
    /// empty if there is none.
    Text(String),
    /// That of `byval`, `byref` or `sret`.
    Type(Type),
    /// The bounds of `range`.
    Range(Box<[Operand; 2]>),
}

/// Attributes by name. Linkages and calling conventions, which are written like attributes, are among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes(pub Vec<(String, Attribute)>);

impl Attributes {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, operand)| operand)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        if let Attribute::Text(text) = self.get(name)? { Some(text) } else { None }
    }

    pub fn number(&self, name: &str) -> Option<u64> {
        self.text(name)?.parse().ok()
    }

    pub fn ty(&self, name: &str) -> Option<&Type> {
        if let Attribute::Type(ty) = self.get(name)? { Some(ty) } else { None }
    }

    pub fn range(&self) -> Option<&[Operand; 2]> {
        if let Attribute::Range(bounds) = self.get("range")? { Some(bounds) } else { None }
    }
}

/// A node of metadata on a function or an instruction, such as `!range` or `!fpmath`.
#[derive(Clone, Debug, PartialEq)]
pub struct Attachment {
    pub kind: String,
    /// The constants and strings in the node. The nodes that it refers to are not followed.
    pub items: Arc<[Operand]>,
}

pub(super) fn attached<'a>(attachments: &'a [Attachment], kind: &str) -> Option<&'a [Operand]> {
    attachments.iter().find(|attachment| attachment.kind == kind).map(|attachment| &*attachment.items)
}
