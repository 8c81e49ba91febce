//! What compiled .NET libraries do with the closures that they are given. No runtime is needed.
//!
//! [`References`] are the assemblies that a project can see. A [`Callee`] is the methods that a
//! call in C# can mean, and their IL is lowered to the same flow graphs as source is. Nothing is
//! read until it is asked for, and a file that cannot be read only makes its methods unknown.

mod assembly;
mod callee;
mod definitions;
mod generated;
mod listing;
mod lookup;
mod lower;
pub mod read;
mod references;
mod summaries;
mod survey;

pub use assembly::Assembly;
pub use callee::{Callee, Overload};
pub use definitions::{MethodDef, Parameter, TypeDef};
pub use listing::{Line, Listing};
pub use lookup::TypeKey;
pub use references::{Catalog, References, Shelf, Trouble, is_described};
pub use summaries::Knowledge;
pub use survey::{Surveyed, survey};
