//! What the C# compiler turns closures into: its classes, their fields and methods, and their names.
//!
//! [`convert`] gives the structure for one method, and [`lower`] adds the names, which depend on the
//! rest of the type. Where the source does not tell enough, the model takes the likelier way and
//! records a [`Doubt`]. Nothing here knows a rule or an output format.

mod classes;
mod environments;
mod expression_trees;
mod members;
mod method_names;
mod model;
mod names;
mod receivers;
mod rewrite;
mod scopes;
mod types;

pub use classes::{Class, Field, FieldRole, Generated};
pub use expression_trees::is_expression_tree;
pub use model::*;
pub use names::{Lowered, Method, lower};
pub use rewrite::Rewriter;

use caplint_semantic::Resolver;
use caplint_syntax::ast::FunctionId;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub build: Build,
    /// All iterations of a `foreach` share one variable, as before C# 5.
    pub legacy_foreach: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Build {
    #[default]
    Optimised,
    Debug,
}

/// Converts `root`, which is one of the roots of the resolver's tree.
pub fn convert(resolver: &Resolver, root: FunctionId, options: Options) -> Conversion {
    let mut conversion = scopes::build(resolver, root, options);
    environments::assign(&mut conversion, options.build, members::in_variant_interface(resolver));
    conversion
}
