//! Why a copy is not the cure, and what to do instead.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Refusal {
    OnlyPossible,
    ClosureWrites,
    WrittenElsewhere,
    PartlyAssigned,
    NamedLikeType,
    AwaitsValue,
    InLoopHeader,
    WrittenInStatement,
    UsedAcrossWrite,
    LocalFunction,
    NullTested,
    Conditional,
    NoRoom,
}

impl Refusal {
    pub fn advice(self, name: &str) -> String {
        match self {
            Self::OnlyPossible => format!(
                "if the callee keeps the closure, give the closure a copy of `{name}`; if it does not, say so in `caplint.toml`"
            ),
            Self::ClosureWrites => format!(
                "the closure changes `{name}`, and a copy would hide that: give each closure a variable of its own, or return the new value"
            ),
            Self::WrittenElsewhere => format!(
                "`{name}` also changes through another closure or a reference: decide which value this closure should see, and copy that"
            ),
            Self::PartlyAssigned => format!(
                "`{name}` may be only partly assigned here: copy the fields that the closure reads, or initialise `{name}`"
            ),
            Self::NamedLikeType => format!(
                "`{name}` also names a type: rename the variable, and give the closure a copy of it"
            ),
            Self::AwaitsValue => format!(
                "the closure may be meant to see the value that `{name}` gets after it is made: declare a new variable for each such value"
            ),
            Self::InLoopHeader => format!(
                "move the closure from the loop's header into its body, and give it a copy of `{name}` there"
            ),
            Self::WrittenInStatement => format!(
                "this statement changes `{name}` before it makes the closure: split it, and copy `{name}` in between"
            ),
            Self::UsedAcrossWrite => format!(
                "the closure is also called by name after `{name}` changes: pass `{name}` to it as an argument"
            ),
            Self::LocalFunction => format!(
                "no one copy suits every use of the local function: make `{name}` a parameter of it, and pass a copy"
            ),
            Self::NullTested => {
                format!("copy `{name}` before this statement, and both test and capture the copy")
            }
            Self::Conditional => format!(
                "give the closure a copy of `{name}`, in a way that suits every branch of the `#if`"
            ),
            Self::NoRoom => format!(
                "move the closure into a block of its own, and give it a copy of `{name}` there"
            ),
        }
    }
}
